"""The one store of finished work (fits, vectors, weights and figures), as bytes under a key.

Most of that work is derived from somebody's texts, so where it is kept matters. Inside `for_corpus` it goes into the
project's cache folder, tagged with the corpus's name, so that `forget` can find it again. Otherwise it stays in this
process's memory, unless WORDLAB_CACHE names a folder. Only `public` entries, which hold nothing of any text, always go
to disk, in the user's own cache folder.

An entry may be absent but is never wrong: each has a checksum, and the folder may be deleted at any time.
"""

import os
import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Literal, get_args

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import cache_folder, user_cache_folder

if TYPE_CHECKING:
    from wordlab.runtime.disk_store import DiskStore

# Each kind of entry has its own room, so that cheap fits cannot push costly vectors out.
Kind = Literal["results", "vectors"]
DEFAULT_MEGABYTES = 2000
MEMORY_BYTES = 250 * 10**6


@dataclass(frozen=True)
class _Owner:
    corpus: str
    folder: Path


class MemoryStore:
    """Entries in this process's memory. When it is full, the longest unused ones go."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, bytes] = OrderedDict()
        self._size = 0

    def get(self, key: str) -> bytes | None:
        if key in self._entries:
            self._entries.move_to_end(key)
        return self._entries.get(key)

    def put(self, key: str, content: bytes, limit: int) -> None:
        if len(content) > limit:
            return
        self._size += len(content) - len(self._entries.pop(key, b""))
        self._entries[key] = content
        while self._size > limit:
            self._size -= len(self._entries.popitem(last=False)[1])


_owner: _Owner | None = None  # for the whole process, so that worker threads see it too
_memory: defaultdict[str, MemoryStore] = defaultdict(MemoryStore)
_disks: dict[Path, "DiskStore"] = {}
_lock = Lock()


@contextmanager
def for_corpus(name: str, root: Path | None = None) -> Iterator[None]:
    """Keep this block's work on disk, as belonging to a corpus of the project at `root` (by default, this project)."""
    global _owner
    outer, _owner = _owner, _Owner(name, cache_folder(root))
    try:
        yield
    finally:
        _owner = outer


def forget(corpus: str, root: Path | None = None) -> int:
    """Wipe from disk all that was kept for a corpus, and return the number of entries."""
    folder = cache_folder(root)
    _remove_untagged_caches(folder)
    return sum(_disk(folder, kind).wipe(corpus) for kind in get_args(Kind))


def get_many(keys: Sequence[str], public: bool = False, kind: Kind = "results") -> list[bytes | None]:
    """What was put under each key, or None if that is no longer there and whole."""
    if not size_limit():
        return [None] * len(keys)
    if folder := _folder(public):
        return _disk(folder, kind).get_many(keys)
    with _lock:
        return [_memory[kind].get(key) for key in keys]


def put_many(entries: Mapping[str, bytes], public: bool = False, kind: Kind = "results") -> None:
    """Keep the entries. Other threads and processes may write the same keys at the same time."""
    if not (limit := size_limit()):
        return
    if folder := _folder(public):
        _disk(folder, kind).put_many(entries, _owner.corpus if _owner and not public else None, limit)
        return
    with _lock:
        for key, content in entries.items():
            _memory[kind].put(key, content, min(limit, MEMORY_BYTES))


def outlives_process(public: bool = False) -> bool:
    """Whether an entry that is put now goes to disk, where a later version of the code could find it."""
    return bool(size_limit() and _folder(public))


def clear_memory() -> None:
    """Drop the entries that this process keeps in memory."""
    with _lock:
        _memory.clear()


def size_limit() -> int:
    """The most bytes that each kind of entry may take."""
    megabytes = os.environ.get("WORDLAB_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise WordlabError(f"WORDLAB_CACHE_MB is '{megabytes}'. Give a whole number of megabytes, or 0 for no cache.")
    return int(megabytes) * 10**6


def _folder(public: bool) -> Path | None:
    if _owner and not public:
        return _owner.folder
    return user_cache_folder() if public or os.environ.get("WORDLAB_CACHE") else None


def _disk(folder: Path, kind: Kind) -> "DiskStore":
    from wordlab.runtime.disk_store import DiskStore

    folder = folder.absolute() / f"{kind}.store"
    with _lock:
        return _disks.setdefault(folder, DiskStore(folder))


def _remove_untagged_caches(folder: Path) -> None:
    """Releases up to 0.3.0 kept work in these files, without saying of which corpus."""
    results = [path for path in folder.glob("results/*") if re.fullmatch("[0-9a-f]{40}", path.name)]
    for path in (*results, *folder.glob("vectors.sqlite*")):
        path.unlink(missing_ok=True)
