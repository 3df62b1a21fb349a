"""Finished parts of a search, kept until it ends so that an interrupted one can go on."""

import hashlib
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock

from wordlab.runtime.layout import cache_folder

_CODE = ("features", "models", "selection")


@contextmanager
def checkpoints(settings: str, arrays: Iterable[np.ndarray]) -> Iterator[Path]:
    """A folder that only a search with the same settings, data and code will find. Success removes it."""
    digest = hashlib.sha256(settings.encode())
    for array in arrays:
        digest.update(f"{array.shape}{zlib.crc32(np.ascontiguousarray(array).data)}".encode())
    for layer in _CODE:
        for source in sorted((Path(__file__).parents[1] / layer).rglob("*.py")):
            digest.update(source.read_bytes())
    folder = cache_folder() / "searches" / digest.hexdigest()[:32]
    with FileLock(folder.with_suffix(".lock"), is_singleton=True):
        folder.mkdir(exist_ok=True)
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
