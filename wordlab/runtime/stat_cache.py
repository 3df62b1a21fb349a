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


def _state(paths: Iterable[Path | str], context: str) -> tuple[str, int]:
    """A digest of the files' sizes, inodes and times, and the time of the latest change."""
    files = [file for path in paths for file in _statuses(str(path), set())]
    stamps = [(path, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns) for path, status in files]
    return hashlib.sha256(json.dumps([context, stamps]).encode()).hexdigest(), max((m[-1] for m in stamps), default=0)


def stamp(paths: Iterable[Path]) -> str:
    """A value that changes when one of these files does. Files that are too young to trust get a new one each time."""
    now = time.time_ns()
    state, changed = _state(paths, "")
    return state if changed < now - CLOCK_TICK_NS else f"{state} {now}"


def remembered(cache: Path, question: str, sources: list[Path], answer: Callable[[], T], context: str = "") -> T:
    """`answer()`, which must be JSON data, or what it gave when `sources` (files or folders) and `context` were as now.

    `answer` may append further files that it read to `sources`. Where `cache` cannot be written, nothing is remembered.
    """
    note = cache / "digests" / hashlib.sha256(os.fsencode(question)).hexdigest()[:32]
    with suppress(OSError, ValueError):  # a note that is missing or cut short is no note
        paths, state, value = json.loads(note.read_bytes())
        if _state(paths, context)[0] == state:
            return value
    started = time.time_ns()
    value = answer()
    with suppress(OSError):
        state, changed = _state(sources, context)
        if changed < started - CLOCK_TICK_NS:
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(json.dumps([list(map(str, sources)), state, value]), "ascii")
    return value
