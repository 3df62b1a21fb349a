"""The two files of any saved model: model.json, which describes it, and arrays.npz, which holds its numbers."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from wordlab.features.view_kinds import Arrays
from wordlab.model.model_code import code_record
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import write_json

FORMAT = 4


class UnsavedModel(WordlabError):
    """The study was evaluated, but its estimator cannot be stored without pickle."""


def write_model(folder: Path, description: dict[str, Any], arrays: Arrays) -> None:
    description = description | code_record(description)
    write_json(folder / "model.json", description)
    np.savez(folder / "arrays.npz", allow_pickle=False, **arrays, checksum=np.array(_checksum(description)))


def read_arrays(folder: Path, description: dict[str, Any]) -> dict[str, np.ndarray]:
    with np.load(folder / "arrays.npz", allow_pickle=False) as file:
        arrays = dict(file)
    if arrays["checksum"] != _checksum(description):
        raise ValueError("model.json does not belong with arrays.npz")
    return arrays


def _checksum(description: dict[str, Any]) -> int:
    """Ties the two files together; the zip format checks the arrays themselves."""
    return zlib.crc32(json.dumps(description, sort_keys=True).encode())


def prefixed(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """A part's arrays, under names that tell them from other parts'."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """The arrays that `prefixed` named."""
    start = f"{prefix}."
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}
