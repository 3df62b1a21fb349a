"""Opening a saved model of any task. Its folder holds model.json and plain arrays, and neither can hold code."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordlab.model.model_code import check_code_unchanged
from wordlab.model.model_files import FORMAT
from wordlab.runtime.deferred import Deferred
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.registry import Registry
from wordlab.runtime.user_code import TEXT_KEYS, named_code

# What reading a damaged file can raise.
_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, EOFError, OSError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error, pa.ArrowException),
)


@dataclass(frozen=True)
class ModelReader:
    """Opens the saved models of one task."""

    name: str  # of the task
    read: Callable[[Path, dict[str, Any]], Any]  # from the model's folder and the content of model.json


def _built_in() -> Iterator[ModelReader]:
    for task in ("classify", "regress"):
        yield ModelReader(task, Deferred("wordlab.model.store:read"))
    for task in ("topics", "clusters"):
        yield ModelReader(task, Deferred("wordlab.model.group_model:read"))


MODEL_READERS = Registry[ModelReader]("task", "wordlab.model_readers", _built_in)


def load(path: str | Path, allow_code: bool = False) -> Any:
    """Open the model in a folder such as `data/models/NAME`.

    A model that was trained with your own cleaning step or tokeniser needs that code again. It is imported only if
    `allow_code` is true, and refused if it has been edited since.
    """
    folder = Path(path)
    if not (folder / "model.json").is_file():
        raise WordlabError(f"There is no model in {folder}. Name a folder that holds model.json, or run: dvc repro")
    try:
        description = read_json(folder / "model.json")
        _check_usable(description, folder, allow_code)
        model = MODEL_READERS[description["task"]].read(folder, description)
        if allow_code:
            check_code_unchanged(description, folder)
        return model
    except WordlabError:
        raise
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise WordlabError(f"The model in {folder} is damaged ({cause}). Copy it again, or train it again.") from None


def _check_usable(description: dict[str, Any], folder: Path, allow_code: bool) -> None:
    if description["format"] > FORMAT:
        raise WordlabError(
            f"The model in {folder} has format {description['format']}; this wordlab reads up to {FORMAT}. "
            "Upgrade wordlab."
        )
    if not allow_code and (names := sorted(set(named_code(description, TEXT_KEYS)))):
        raise WordlabError(
            f"The model in {folder} would import and run {', '.join(names)}. If you trust that code, "
            "pass --allow-code, or in Python allow_code=True."
        )
