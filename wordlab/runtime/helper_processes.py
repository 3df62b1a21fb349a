"""Processes that get ready for some work while this one is still busy, on cores that would otherwise be idle."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from wordlab.runtime.workers import thread_count

MOST_HELPERS = 4
NICENESS = 10
Map = Callable[..., Iterator[Any]]  # like the built-in `map`


@contextmanager
def helper_processes(prepare: Callable[[], object]) -> Iterator[Map]:
    """Yield a `map` that runs in copies of this process, each of which starts on `prepare` at once.

    Enter it before any thread is started. Only on Linux is copying a process safe; elsewhere this yields `map` itself.
    """
    if sys.platform != "linux" or thread_count() == 1:
        yield map
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        pool = ProcessPoolExecutor(min(thread_count(), MOST_HELPERS), get_context("fork"), _start, (prepare,))
    except OSError:  # some containers have no shared memory for its locks
        yield map
        return
    try:
        pool.submit(int)  # the first task starts every process
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _start(prepare: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interruption
    Thread(target=_end_with_parent, daemon=True).start()
    os.nice(NICENESS)  # getting ready must not slow the parent down
    prepare()


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its helpers to stop."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
