"""The files that a new project starts from. They are the repository's own, which the wheel carries."""

import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_PACKED = PACKAGE / "project/seed"

IGNORE_LIST = re.compile(r"^# wordlab's list.*?^# The end of wordlab's list\.\n", re.MULTILINE | re.DOTALL)


def seed(name: str) -> Path:
    """Packed names end in .in, or DVC would run the dvc.yaml of an environment inside a project."""
    return _PACKED / f"{name.lstrip('.').replace('/', '-')}.in" if _PACKED.is_dir() else PACKAGE.parent / name


def ignore_list() -> str:
    """The part of the repository's .gitignore that every project gets."""
    return IGNORE_LIST.findall(seed(".gitignore").read_text("utf-8"))[0]
