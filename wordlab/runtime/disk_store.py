"""The store's folder on disk. diskcache makes each write whole or absent, and lets several processes share it."""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import diskcache
from diskcache.core import DBNAME, MODE_BINARY, MODE_RAW

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.terminal import remark

_CHECKSUM_BYTES = 4
_LARGEST_SHARE = 0.2  # of the limit, for one entry: a larger one would push out too much else
_FAILURES = (OSError, sqlite3.Error, diskcache.Timeout)


class _BytesOnly(diskcache.Disk):
    """Never unpickles, so a cache folder that came with somebody else's project cannot run code."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        return super().fetch(mode, filename, value, read) if mode in (MODE_RAW, MODE_BINARY) else None


class DiskStore:
    """Checksummed entries in one folder. If the folder cannot be used, the work goes on without it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cache: diskcache.Cache | None = None
        self._failed = False
        self._lock = Lock()

    def get_many(self, keys: Sequence[str]) -> list[bytes | None]:
        with self._tolerant():
            if self.folder.exists():
                cache = self._open()
                return [_verified(key, cache.get(key)) for key in keys]
        return [None] * len(keys)

    def put_many(self, entries: Mapping[str, bytes], tag: str | None, limit: int) -> None:
        """Once the folder holds more than `limit` bytes, the oldest entries make room."""
        with self._tolerant():
            cache = self._open()
            with cache.transact():
                for key, content in entries.items():
                    if len(content) <= _LARGEST_SHARE * limit:
                        cache.set(key, _checksum(key, content) + content, tag=tag)
            if cache.volume() > limit:
                cache.reset("size_limit", limit)
                cache.cull()

    def wipe(self, tag: str) -> int:
        """Remove the entries with this tag, so that no file holds their bytes any more, and return their number."""
        if not self.folder.exists():
            return 0
        try:
            count = self._open().evict(tag)
            # This rewrites the database without its free pages, and deletes any file that a killed run left.
            self._open().check(fix=True)
            with closing(sqlite3.connect(self.folder / DBNAME, isolation_level=None)) as database:
                (busy, *_) = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()  # empties SQLite's log
        except _FAILURES as error:
            raise WordlabError(f"The cache could not be cleared ({error}). Delete {self.folder}.") from None
        if busy:
            raise WordlabError(f"Another program is using the cache. When it has finished, delete {self.folder}.")
        return int(count)

    def _open(self) -> diskcache.Cache:
        with self._lock:
            if self._cache is None or not (self.folder / DBNAME).exists():
                self._cache = diskcache.Cache(
                    self.folder,
                    disk=_BytesOnly,
                    cull_limit=0,  # `put_many` makes room, once for all of its entries
                    sqlite_mmap_size=0,
                    sqlite_cache_size=2**9,  # pages; each thread has its own
                )
            return self._cache

    @contextmanager
    def _tolerant(self) -> Iterator[None]:
        try:
            yield
        except _FAILURES as error:
            if not self._failed:
                remark(
                    f"The cache cannot be used ({error}), so work may be repeated. Check the free disk space and the "
                    f"permissions, or delete {self.folder}, which loses only time."
                )
            self._failed = True


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)


def _verified(key: str, stored: Any) -> bytes | None:
    if not isinstance(stored, bytes):
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if stored[:_CHECKSUM_BYTES] == _checksum(key, content) else None
