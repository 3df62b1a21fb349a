"""How every benchmark is measured and printed."""

import ctypes
import gc
import os
import platform
import re
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.workers import thread_count

T = TypeVar("T")

HEADER = """\
| Work | Size | Peer | Ours | Peer's | Ratio | Our peak | Peer's peak | Check |
| --- | --- | --- | --: | --: | --: | --: | --: | --- |"""


@dataclass(frozen=True)
class Settings:
    mirror: str
    rounds: int = 3
    whole: bool = False  # use whole corpora, also where a slow peer usually gets a slice
    parts: tuple[str, ...] = ()  # of a benchmark that can be run in parts; none means all

    def chosen(self, parts: Mapping[str, T]) -> list[T]:
        """Those of a benchmark's parts that were asked for."""
        if unknown := [name for name in self.parts if name not in parts]:
            raise WordlabError(f"This benchmark has no part named {unknown[0]}. {choices(unknown[0], parts)}")
        return [part for name, part in parts.items() if name in self.parts or not self.parts]


@dataclass
class Peer:
    name: str
    run: Callable[[], Any]
    # Given our result and the peer's: raises unless they agree, else says in a few words how they do.
    check: Callable[[Any, Any], str]
    in_process: bool = True  # False if it works in other processes, whose memory is not seen
    slow: bool = False  # takes minutes: its checked run is also its only timed one


def race(work: str, size: str, ours: Callable[[], Any], peers: Sequence[Peer], rounds: int) -> Iterator[str]:
    """A table row for each peer. A first run of each checks results and memory; then they take turns."""
    ours()  # loads compiled code, which is neither work nor its memory
    our_result, _, our_peak = _first_run(ours)
    firsts = []
    for peer in peers:
        result, seconds, peak = _first_run(peer.run)
        firsts.append((peer.check(our_result, result), seconds, peak if peer.in_process else None))
        del result
    del our_result

    our_times: list[float] = []
    peer_times: list[list[float]] = [[] for _ in peers]
    for _ in range(rounds):
        our_times.append(_seconds(ours))
        for peer, times, (_, first, _) in zip(peers, peer_times, firsts, strict=True):
            times.append(first if peer.slow else _seconds(peer.run))

    for peer, times, (agreement, _, peak) in zip(peers, peer_times, firsts, strict=True):
        ratio = statistics.median(theirs / own for theirs, own in zip(times, our_times, strict=True))
        name = peer.name + (" (one run)" if peer.slow else "")
        durations = _duration(statistics.median(our_times)), _duration(statistics.median(times))
        cells = (
            work,
            size,
            name,
            *durations,
            f"{ratio:.{1 if ratio > 1 else 2}f}x",
            _bytes(our_peak),
            _bytes(peak),
            agreement,
        )
        yield f"| {' | '.join(cells)} |"


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists() and (name := re.search(r"model name\s*: (.*)", info.read_text())):
        processor = name[1]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{processor}, {thread_count()} cores, {memory:.0f} GiB, {system}"


def _seconds(run: Callable[[], Any]) -> float:
    gc.collect()
    start = time.perf_counter()
    result = run()  # noqa: F841 - held, so that freeing it is not timed
    return time.perf_counter() - start


def _first_run(run: Callable[[], Any]) -> tuple[Any, float, int | None]:
    """The result, the seconds, and how far resident memory rose above its start (Linux with glibc only)."""
    gc.collect()
    if measured := platform.libc_ver()[0] == "glibc":
        pa.default_memory_pool().release_unused()
        ctypes.CDLL(None).malloc_trim(0)  # or the run would reuse freed memory unseen
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = _peak()
    start = time.perf_counter()
    result = run()
    return result, time.perf_counter() - start, _peak() - before if measured else None


def _peak() -> int:
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"


def _bytes(size: int | None) -> str:
    return "" if size is None else f"{size / 1e6:,.0f} MB"
