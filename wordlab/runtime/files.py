"""Whole files: their digests, and writes that either finish or leave nothing that a later run would read."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wordlab.runtime import written


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` when the block ends well. One writer at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial.{path.name}")
    remove(partial)
    try:
        yield partial
        written.note(path, partial)
        if path.is_dir():
            shutil.rmtree(path)
        partial.replace(path)
    finally:
        remove(partial)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    with atomic(path) as partial:
        partial.mkdir()
        yield partial


def replace_parts(folder: Path, new: Path, parts: Sequence[str]) -> None:
    """Move the `parts` of the folder `new` into `folder`, whose other files stay.

    All the old parts go first, so that a kill cannot leave old and new side by side. The first part is the first to go
    and the last to come, so it is there only while the set is whole.
    """
    for part in parts:
        remove(folder / part)
    for part in reversed(parts):
        if (new / part).exists():
            (new / part).replace(folder / part)


def write_json(path: Path, value: Any) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", "utf-8", newline="\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
