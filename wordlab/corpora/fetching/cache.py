"""The download cache. An entry exists only once it is whole and checked."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from wordlab.runtime.files import sha256_of
from wordlab.runtime.layout import cache_folder


def _folder(key: str) -> Path:
    return cache_folder() / "downloads" / hashlib.sha256(key.encode()).hexdigest()[:20]


def is_cached(key: str, name: str) -> bool:
    return (_folder(key) / name).exists()


def cached(key: str, name: str, fill: Callable[[Path], None], sha256: str | None = None) -> Path:
    """The entry for `key`. If it is missing or has decayed, `fill` writes it under a temporary name.

    What an interrupted `fill` wrote is still there for the next one. The lock is the system's, so it dies
    with its process.
    """
    folder = _folder(key)
    folder.mkdir(parents=True, exist_ok=True)
    entry, checksum = folder / name, folder / "sha256"
    with FileLock(folder / "lock"):
        recorded = sha256 or (checksum.read_text() if checksum.exists() else None)
        if not (entry.exists() and sha256_of(entry) == recorded):
            partial = folder / f"partial.{name}"
            fill(partial)
            checksum.write_text(sha256_of(partial))
            partial.replace(entry)
    return entry
