"""Writing a model into a folder that the user names, which may already hold a model or other files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json, replace_parts
from wordlab.runtime.layout import MODEL_PARTS


@contextmanager
def replacing_model(folder: Path) -> Iterator[Path]:
    """Yield an empty folder to write a model into. If that ends well, the model takes its place in `folder`."""
    if folder.exists() and not folder.is_dir():
        raise WordlabError(f"{folder} is a file, and a model is a folder. Choose another name.")
    if (taken := [part for part in MODEL_PARTS if (folder / part).exists()]) and not _holds_model(folder):
        raise WordlabError(f"{folder / taken[0]} is not part of a wordlab model, and would be lost. Save elsewhere.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".partial.") as name:
        yield Path(name)
        replace_parts(folder, Path(name), MODEL_PARTS)


def _holds_model(folder: Path) -> bool:
    try:
        description = read_json(folder / "model.json")
    except (OSError, ValueError):
        return False
    return isinstance(description, dict) and {"format", "task"} <= description.keys()
