"""Answers that stay true until some files change, kept on disk so that the next process need not work them out."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# A file written twice within one tick of its file system's clock looks unchanged, so young files are not trusted.
CLOCK_TICK_NS = 2_000_000_000


def _statuses(path: str, visited: set[tuple[int, int]]) -> Iterator[tuple[str, os.stat_result]]:
    status = os.stat(path)  # noqa: PTH116  several times faster than pathlib, over thousands of files
    if not os.path.isdir(path):  # noqa: PTH112
        yield path, status
    elif (status.st_dev, status.st_ino) not in visited:  # links can form a circle
        visited.add((status.st_dev, status.st_ino))
        for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
            if entry.name != "__pycache__":
                yield from _statuses(entry.path, visited)


def remembered(cache: Path, question: str, sources: Iterable[Path], answer: Callable[[], T], context: str = "") -> T:
    """`answer()`, which must be JSON data, or what it gave when `sources` (files or folders) and `context` were as now.

    Files are compared by size, inode and times. Where `cache` cannot be written, the answer is worked out each time.
    """
    try:
        files = [file for source in sources for file in _statuses(str(source), set())]
    except OSError:
        return answer()
    marks = [(path, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns) for path, status in files]
    state = hashlib.sha256(json.dumps([context, marks]).encode()).hexdigest()
    settled = all(time.time_ns() - status.st_ctime_ns > CLOCK_TICK_NS for _, status in files)
    note = cache / "digests" / hashlib.sha256(os.fsencode(question)).hexdigest()[:32]
    with suppress(OSError, ValueError):  # a note that is missing or cut short is no note
        noted_state, value = json.loads(note.read_bytes())
        if noted_state == state:
            return value
    value = answer()
    if settled:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(json.dumps([state, value]), "ascii")
    return value
