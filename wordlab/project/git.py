"""The little that wordlab asks of git."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from wordlab.runtime.errors import WordlabError


def require_git() -> None:
    if shutil.which("git") is None:
        raise WordlabError("git is not installed, and DVC needs it. Install git, then run this again.")


def _git(root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    require_git()
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, errors="replace")


def start_repository(root: Path, files: Sequence[str]) -> None:
    """Commit these files and no others. Experiments need a commit to start from."""
    steps = [["init", "--quiet"], ["add", "--force", "--", *files]]
    identity = []
    for key, stand_in in (("user.name", "wordlab"), ("user.email", "wordlab@localhost")):
        if not _git(root, "config", key).stdout.strip():
            identity += ["-c", f"{key}={stand_in}"]
    steps.append([*identity, "commit", "--quiet", "--message", "Start a wordlab project", "--", *files])
    for step in steps:
        if (done := _git(root, *step)).returncode:
            raise WordlabError(
                f"The project is in {root}, but git could not commit it. Mend the cause and commit it yourself.\n"
                + done.stderr.strip()
            )


def is_tracked(root: Path, path: str) -> bool:
    return bool(_git(root, "--literal-pathspecs", "ls-files", "--", path).stdout)


def ignore(root: Path, path: str) -> bool:
    """List a path of the project in .gitignore. False if git ignores it already."""
    if _git(root, "check-ignore", "--quiet", "--no-index", "--", f"./{path}").returncode == 0:
        return False
    file = root / ".gitignore"
    start = "" if not file.exists() or file.read_bytes().endswith(b"\n") else "\n"
    pattern = re.sub(r"[\\*?\[]| $", r"\\\g<0>", path)
    with file.open("a", encoding="utf-8", newline="\n") as stream:
        stream.write(f"{start}/{pattern}\n")
    return True
