"""The little that wordlab asks of git."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from wordlab.runtime.errors import WordlabError

STAND_IN = {"user.name": "wordlab", "user.email": "wordlab@localhost"}


def require_git() -> None:
    if shutil.which("git") is None:
        raise WordlabError("git is not installed, and DVC needs it. Install git, then run this again.")


def _git(root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    require_git()
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, errors="replace")


def start_repository(root: Path, files: Sequence[str]) -> list[str]:
    """Commit these files and no others, and return the identity settings that had to be made up.

    DVC's experiments need a commit to start from, and a name and address to commit under.
    """

    def run(*arguments: str) -> None:
        if (done := _git(root, *arguments)).returncode:
            raise WordlabError(
                f"The project is in {root}, but git could not commit it. Mend the cause and commit it yourself.\n"
                + done.stderr.strip()
            )

    run("init", "--quiet")
    missing = [key for key in STAND_IN if not _git(root, "config", key).stdout.strip()]
    for key in missing:
        run("config", "--local", key, STAND_IN[key])
    run("add", "--force", "--", *files)
    run("commit", "--quiet", "--message", "Start a wordlab project", "--", *files)
    return missing


def is_tracked(root: Path, path: str) -> bool:
    return bool(_git(root, "--literal-pathspecs", "ls-files", "--", path).stdout)


def _append_pattern(file: Path, path: str) -> None:
    start = "" if not file.exists() or file.read_bytes().endswith(b"\n") else "\n"
    pattern = re.sub(r"[\\*?\[]| $", r"\\\g<0>", path)
    file.parent.mkdir(exist_ok=True)
    with file.open("a", encoding="utf-8", newline="\n") as stream:
        stream.write(f"{start}/{pattern}\n")


def ignore(root: Path, path: str) -> bool:
    """List a path of the project in .gitignore. False if git ignores it already."""
    if _git(root, "check-ignore", "--quiet", "--no-index", "--", f"./{path}").returncode == 0:
        return False
    _append_pattern(root / ".gitignore", path)
    # An earlier commit has an earlier .gitignore. This list holds whatever is checked out.
    if places := _git(root, "rev-parse", "--git-path", "info/exclude", "--show-prefix").stdout.splitlines():
        _append_pattern(root / places[0], "".join(places[1:]) + path)
    return True


def is_ignored(root: Path, path: str) -> bool:
    """By the patterns alone, even if the path is tracked. Outside a repository nothing can reach git, so True."""
    return _git(root, "check-ignore", "--quiet", "--no-index", "--", f"./{path}").returncode != 1


def keep_out(root: Path, path: str) -> list[str]:
    """Make git ignore a path of the project, and return what the user should be told."""
    if shutil.which("git") is None:
        return []
    remarks = [f"Added {path} to .gitignore."] if not is_ignored(root, path) and ignore(root, path) else []
    if is_tracked(root, path):
        remarks.append(f'Warning: git already tracks {path}. To stop that, run: git rm -r --cached "{path}"')
    return remarks
