"""Commands and commits in the project runs/full."""

import os
import subprocess
import sys
from pathlib import Path

from wordlab.pipeline.git import give_stand_in_identity
from wordlab.runtime.errors import WordlabError

PROJECT = Path("runs/full")
WRITTEN_BY_A_RUN = ("dvc.lock", "metrics", "plots")


def run(*command: str) -> None:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])  # DVC's stages start `python`
    sys.stdout.flush()
    if subprocess.run(command, cwd=PROJECT, env=os.environ | {"PATH": path}).returncode:
        raise WordlabError(f"`{' '.join(command[:2])}` failed in {PROJECT}. Mend the fault above and run again.")


def git_output(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=PROJECT, capture_output=True, text=True, errors="replace").stdout


def has_uncommitted_edits() -> bool:
    """Whether someone has changed a setting, some code or any other file that a run does not write."""
    return bool(git_output("status", "--porcelain", "--", ".", *(f":!{name}" for name in WRITTEN_BY_A_RUN)))


def commit(message: str) -> None:
    """Commit whatever has changed, if anything has."""
    run("git", "add", "--all")
    if git_output("status", "--porcelain"):
        give_stand_in_identity(PROJECT)
        run("git", "commit", "--quiet", "--message", message)
