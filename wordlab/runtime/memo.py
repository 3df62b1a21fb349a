"""Finished work, such as a fit or a figure, kept under a digest of everything that made it.

An entry is never wrong, only absent, so the folder may be deleted at any time. The longest unused entries go first.
"""

import hashlib
import os
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.fingerprints import loaded_fingerprint
from wordlab.runtime.layout import cache_folder

if TYPE_CHECKING:
    import numpy as np

    Arrays = dict[str, np.ndarray]

DEFAULT_MEGABYTES = 2000
# Listing the folder costs more than a small fit, so it is pruned about once for each such share of the limit written.
PRUNE_EVERY = 0.02
PRUNE_TO = 0.8
_DIGEST_BYTES = hashlib.sha256().digest_size


def key(*parts: Any) -> str:
    """A digest of bytes, arrays of numbers, and values whose `repr` says all about them."""
    digest = hashlib.sha256()
    for part in parts:
        if hasattr(part, "dtype"):
            digest.update(f"{part.dtype}{part.shape}".encode())
            content = part.ravel().data
        else:
            content = part if isinstance(part, bytes | memoryview) else repr(part).encode()
        digest.update(b"%d:" % len(content))
        digest.update(content)
    return digest.hexdigest()


def get(name: str) -> bytes | None:
    """What was `put` under this key, if it is still there and whole."""
    if not size_limit():
        return None
    try:
        stored = _path(name).read_bytes()
        os.utime(_path(name))
    except OSError:
        return None
    checksum, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def put(name: str, content: bytes) -> None:
    """Safe beside other threads and processes that write the same key."""
    limit = size_limit()
    if len(content) > (1 - PRUNE_TO) * limit:
        return
    path = _path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial.{uuid.uuid4().hex}")
    try:
        partial.write_bytes(hashlib.sha256(content).digest() + content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    chance = int(name[:8], 16) / 16**8  # a digest is as good as a random number, and needs no state
    if chance < len(content) / (PRUNE_EVERY * limit):
        _prune(path.parent, int(PRUNE_TO * limit))


def get_arrays(name: str) -> "Arrays | None":
    import numpy as np

    if (content := get(name)) is None:
        return None
    stream = BytesIO(content)
    return {str(label): np.load(stream) for label in np.load(stream)}


def put_arrays(name: str, arrays: "Mapping[str, np.ndarray]") -> None:
    import numpy as np

    stream = BytesIO()
    for array in (np.array(list(arrays), str), *arrays.values()):  # end to end: a zip file takes five times as long
        np.save(stream, array, allow_pickle=False)
    put(name, stream.getvalue())


def kept_arrays(module: str, inputs: tuple[Any, ...], make: "Callable[[], Arrays]") -> "Arrays":
    """What `make` gives, made only once for these inputs and for all the code that `module` can run."""
    if not size_limit():
        return make()
    name = key(loaded_fingerprint(module), module, *inputs)
    if (arrays := get_arrays(name)) is None:
        put_arrays(name, arrays := make())
    return arrays


def _path(name: str) -> Path:
    return cache_folder() / "results" / name[:40]


def size_limit() -> int:
    """In bytes."""
    megabytes = os.environ.get("WORDLAB_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise WordlabError(f"WORDLAB_CACHE_MB is '{megabytes}'. Give a whole number of megabytes, or 0 for no cache.")
    return int(megabytes) * 10**6


def _prune(folder: Path, room: int) -> None:
    entries = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # another process may be pruning too
            entries.append((path.stat(), path))
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        room -= status.st_size
        if room < 0:
            path.unlink(missing_ok=True)
