"""Returning freed memory to the system between the steps of a large count."""

import ctypes
import sys

WORTH_RETURNING = 24_000_000  # bytes; less is not worth the page faults that follow
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def give_back(size: int) -> None:
    """Call when `size` bytes have been freed or will be needed.

    glibc keeps what a thread frees for that thread, where a larger array cannot reuse it.
    """
    if _trim is not None and size >= WORTH_RETURNING:
        _trim(0)
