"""A note of the files that stages wrote into each output, by which a file of the user's there can be told from them."""

import json
import os
from fnmatch import fnmatch
from pathlib import Path

from wordlab.runtime.layout import PIPELINE_FOLDERS

NOTES = Path(".dvc/tmp/wordlab/outputs")
# What file managers and editors leave behind. The same patterns are in .dvcignore.
LITTER = (".partial.*", ".DS_Store", "._*", "Thumbs.db", "desktop.ini", ".~lock.*#", "~$*")


def names_in(output: Path) -> list[str]:
    """The files of an output, relative to it. An output that is one file has the one name ""."""
    if not output.is_dir():
        return [""] if output.exists() else []
    names = []
    for parent, folders, files in os.walk(output):
        folders[:] = [name for name in folders if not is_litter(name)]
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(output).parts)
        names += [prefix + name for name in files if not is_litter(name)]
    return names


def is_litter(name: str) -> bool:
    return name == "__pycache__" or any(fnmatch(name, pattern) for pattern in LITTER)


def note(output: Path, content: Path) -> None:
    """Call this before `content` becomes `output`.

    It does nothing unless `output` is a stage's, named from the project's root, where stages run.
    """
    is_output = any(map(output.is_relative_to, PIPELINE_FOLDERS)) and not any(map(is_litter, output.parts))
    if is_output and Path(".dvc").is_dir():
        NOTES.mkdir(parents=True, exist_ok=True)
        note_file(output).write_text(json.dumps(names_in(content)), "ascii")


def noted(output: Path, root: Path) -> set[str]:
    """The files that a stage last wrote into this output."""
    try:
        return set(json.loads((root / note_file(output)).read_bytes()))
    except (OSError, ValueError):
        return set()


def note_file(output: Path) -> Path:
    return NOTES / "+".join(output.parts)
