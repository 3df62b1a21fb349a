"""Vectors kept by the digest of their text and of the encoder's settings, so that no text is encoded twice.

SQLite makes each write whole or absent, whenever the process is killed, and lets several processes share the file.
"""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np

from wordlab.features.encoders.checkpoint import EncoderSettings
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import cache_folder
from wordlab.runtime.memo import size_limit

VERSION = 1  # raise it whenever an edit to this package changes any text's vector
_WAIT_FOR_OTHERS = 120  # seconds
_SETUP = """
PRAGMA page_size = 32768;
CREATE TABLE IF NOT EXISTS vectors (digest BLOB UNIQUE, vector BLOB);
"""


class VectorCache:
    def __init__(self, database: sqlite3.Connection, settings: EncoderSettings) -> None:
        self._database = database
        self._definition = f"{VERSION} {sorted(settings.model_dump().items())}\n".encode()

    def get(self, text: str) -> np.ndarray | None:
        row = self._database.execute("SELECT vector FROM vectors WHERE digest = ?", [self._digest(text)]).fetchone()
        return None if row is None else np.frombuffer(row[0], "<f4")

    def put(self, texts: Sequence[str], vectors: np.ndarray) -> None:
        """Once the file is full, the oldest vectors make room."""
        rows = [(self._digest(text), row.tobytes()) for text, row in zip(texts, vectors.astype("<f4"), strict=True)]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            while self._bytes_used() > size_limit():
                oldest = "SELECT rowid FROM vectors ORDER BY rowid LIMIT ?"
                if not self._database.execute(f"DELETE FROM vectors WHERE rowid IN ({oldest})", [len(rows)]).rowcount:
                    break

    def _digest(self, text: str) -> bytes:
        return hashlib.sha256(self._definition + text.encode("utf-8", "surrogatepass")).digest()[:16]

    def _bytes_used(self) -> int:
        pages, free, size = (
            self._database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)


@contextmanager
def open_cache(settings: EncoderSettings) -> Iterator[VectorCache]:
    path = cache_folder() / "vectors.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_FOR_OTHERS)) as database:
            database.executescript(_SETUP)
            yield VectorCache(database, settings)
    except sqlite3.Error as error:
        raise WordlabError(
            f"The cache of vectors cannot be used ({error}). Check the free disk space, or delete {path}, "
            "which loses only time."
        ) from None
