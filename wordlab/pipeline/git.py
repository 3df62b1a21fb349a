"""The little that wordlab asks of git."""

import os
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


def commit_new_project(root: Path, files: Sequence[str]) -> list[str]:
    """Commit these files and no others, and return what the user should be told.

    DVC's experiments need a commit to start from, and a name and address to commit under.
    """

    def run(*arguments: str) -> None:
        if (done := _git(root, *arguments)).returncode:
            raise WordlabError(
                f"The project is in {root}, but git could not commit it. Mend the cause and commit it yourself.\n"
                + done.stderr.strip()
            )

    notes = []
    if repository := _enclosing_repository(root):
        notes.append(f"The project uses the git repository at {repository}. Only its own files were committed.")
        notes.append("DVC's experiments save and restore the whole repository, so commit your other work before one.")
        if tracked_files(root, "."):
            notes.append(
                f"git already tracks files in {root}, and goes on tracking them. But it now ignores any new file there "
                "that .gitignore does not list, since it may hold your texts. To track one, add a line: !/its/path"
            )
    else:
        run("init", "--quiet")
    if _git(root, "rev-parse", "--verify", "--quiet", "HEAD").returncode:
        for key in give_stand_in_identity(root):
            notes.append(f"git had no {key}, so this project has a stand-in. To change it there: git config {key} ...")
    # In a repository with a history, a lasting stand-in would go on to sign the user's own commits.
    for_this_commit = []
    for key in _missing_identity(root):
        for_this_commit += ["-c", f"{key}={STAND_IN[key]}"]
        notes.append(f"git has no {key}, which DVC's experiments need. Set it: git config {key} ...")
    run("add", "--force", "--", *files)
    run(*for_this_commit, "commit", "--quiet", "--message", "Start a wordlab project", "--", *files)
    return notes


def give_stand_in_identity(root: Path) -> list[str]:
    """Set a name and an address in this repository if git has none, and return the keys that were set."""
    for key in (missing := _missing_identity(root)):
        _git(root, "config", "--local", key, STAND_IN[key])
    return missing


def _missing_identity(root: Path) -> list[str]:
    return [key for key in STAND_IN if not _git(root, "config", key).stdout.strip()]


def _enclosing_repository(folder: Path) -> str | None:
    """The git repository that holds the folder. One that ignores the folder wants no part in it."""
    found = _git(folder, "rev-parse", "--show-toplevel", "--show-prefix")
    if found.returncode:
        return None
    top, prefix = found.stdout.splitlines()
    ignored = prefix and _git(Path(top), "check-ignore", "--quiet", "--", f"./{prefix.rstrip('/')}").returncode == 0
    return None if ignored else top


def tracked_files(root: Path, path: str) -> set[str]:
    """Those at or under `path`."""
    return set(_git(root, "--literal-pathspecs", "ls-files", "-z", "--", path).stdout.split("\0")) - {""}


def start_tracking(root: Path, path: Path) -> None:
    """Stage a file that git does not know yet. Where git is missing or ignores the file, nothing happens."""
    if shutil.which("git") and not tracked_files(root, path.as_posix()):
        _git(root, "--literal-pathspecs", "add", "--", path.as_posix())


def restorable_files(root: Path, path: str) -> set[str]:
    """The files at or under `path` that git could bring back, because the last commit has them just as they are."""
    changed = _git(root, "--literal-pathspecs", "diff", "--name-only", "--relative", "-z", "HEAD", "--", path)
    return set() if changed.returncode else tracked_files(root, path) - set(changed.stdout.split("\0"))


def committed_text(root: Path, path: str) -> str:
    """A file of the last commit; empty if there is none."""
    return _git(root, "show", f"HEAD:./{path}").stdout


def _append_pattern(file: Path, path: str) -> None:
    content = file.read_bytes() if file.exists() else b"\n"
    pattern = "/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", path)
    file.parent.mkdir(exist_ok=True)
    with file.open("ab") as stream:
        stream.write((b"" if content.endswith(b"\n") else b"\n") + os.fsencode(pattern) + b"\n")


def _is_exposed(root: Path, path: str) -> bool:
    """Whether no pattern ignores the path, tracked or not. Outside a repository nothing is exposed."""
    return _git(root, "check-ignore", "--quiet", "--no-index", "--", f"./{path}").returncode == 1


def keep_out(project: Path, file: Path, at_any_commit: bool = False) -> list[str]:
    """Make git ignore a file or folder, given by its absolute path, and return what the user should be told."""
    if shutil.which("git") is None:
        return []
    root = project
    if not file.is_relative_to(project) and not (project / ".git").exists():
        root = Path(_enclosing_repository(project) or project)  # the project may be one folder of a larger repository
    if not file.is_relative_to(root):
        return []
    path = file.relative_to(root).as_posix()
    remarks = []
    if exposed := _is_exposed(root, path):
        _append_pattern(root / ".gitignore", path)
        remarks.append(f"Added {path} to .gitignore.")
    # An earlier commit has an earlier .gitignore. The repository's own list holds whatever is checked out.
    if exposed or at_any_commit:
        places = _git(root, "rev-parse", "--git-path", "info/exclude", "--show-prefix").stdout.splitlines()
        if places:
            _append_pattern(root / places[0], "".join(places[1:]) + path)
    if tracked_files(root, path):
        remarks.append(f'Warning: git already tracks {path}. To stop that, run: git rm -r --cached "{path}"')
    return remarks
