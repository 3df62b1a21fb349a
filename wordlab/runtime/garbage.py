"""A short program spends a fifth of its time looking for garbage among the objects that its imports have just made."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    """For the rest of this process. A stage calls it before its imports."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def rare_collections() -> Iterator[None]:
    """For the body of a stage or a command."""
    usual = gc.get_threshold()
    collect_rarely()
    atexit.register(gc.freeze)  # Python's last collections would free what the system is about to take back anyway
    try:
        yield
    finally:
        gc.set_threshold(*usual)
