"""The pipeline's format: a number in the first stage's command, which tells when a project needs `wordlab upgrade`."""

import re
from pathlib import Path

from wordlab.runtime.errors import WordlabError

# Raise it, here and in dvc.yaml, when the stages no longer fit the dvc.yaml of older projects.
PIPELINE_FORMAT = 3
NEEDS_UPGRADE = "This project was made by an earlier release of wordlab. Run: wordlab upgrade"


def _first_stage(root: Path) -> re.Match[bytes] | None:
    file = root / "dvc.yaml"
    return re.search(rb"stages\.fingerprint(?: --pipeline (\d+))?\b", file.read_bytes() if file.is_file() else b"")


def has_pipeline(root: Path) -> bool:
    """False for a folder whose params.yaml is some other program's."""
    return _first_stage(root) is not None


def pipeline_format(root: Path) -> int:
    """The format of the project's dvc.yaml. One that has none of wordlab's stages has nothing to upgrade."""
    return int(stage[1] or 1) if (stage := _first_stage(root)) else PIPELINE_FORMAT


def check_not_newer(root: Path) -> None:
    if pipeline_format(root) > PIPELINE_FORMAT:
        raise WordlabError("This project was made by a later release of wordlab. Install that release.")


def require_current_format(root: Path) -> None:
    check_not_newer(root)
    if pipeline_format(root) < PIPELINE_FORMAT:
        raise WordlabError(NEEDS_UPGRADE)
