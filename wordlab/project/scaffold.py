"""The files that a new project starts from. They are the repository's own, which the wheel carries."""

import re
from pathlib import Path

from wordlab.runtime.errors import WordlabError

PACKAGE = Path(__file__).resolve().parents[1]
_PACKED = PACKAGE / "project/seed"

# The number in the first stage's command. Raise it, here and in dvc.yaml, when older projects need `wordlab upgrade`.
PIPELINE_FORMAT = 2
NEEDS_UPGRADE = "This project was made by an earlier release of wordlab. Run: wordlab upgrade"
IGNORE_LIST = re.compile(r"^# wordlab's list.*?^# The end of wordlab's list\.\n", re.MULTILINE | re.DOTALL)


def seed(name: str) -> Path:
    """Packed names end in .in, or DVC would run the dvc.yaml of an environment inside a project."""
    return _PACKED / f"{name.lstrip('.').replace('/', '-')}.in" if _PACKED.is_dir() else PACKAGE.parent / name


def ignore_list() -> str:
    """The part of the repository's .gitignore that every project gets."""
    return IGNORE_LIST.findall(seed(".gitignore").read_text("utf-8"))[0]


def _first_stage(root: Path) -> re.Match[bytes] | None:
    file = root / "dvc.yaml"
    return re.search(rb"stages\.fingerprint(?: --pipeline (\d+))?\b", file.read_bytes() if file.is_file() else b"")


def has_pipeline(root: Path) -> bool:
    """False for a folder whose params.yaml is some other program's."""
    return _first_stage(root) is not None


def pipeline_format(root: Path) -> int:
    """That of the project's dvc.yaml. One that has none of wordlab's stages has nothing to upgrade."""
    return int(stage[1] or 1) if (stage := _first_stage(root)) else PIPELINE_FORMAT


def check_not_newer(root: Path) -> None:
    if pipeline_format(root) > PIPELINE_FORMAT:
        raise WordlabError("This project was made by a later release of wordlab. Install that release.")
