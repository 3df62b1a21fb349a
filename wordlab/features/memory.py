"""Returning freed memory to the system between the steps of a large count."""

import ctypes
import sys

WORTH_RETURNING = 24_000_000  # bytes; less is not worth the page faults that follow
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def give_back(freed: int) -> None:
    """glibc keeps what a thread frees for that thread, where the matrix cannot reuse it."""
    if _trim is not None and freed >= WORTH_RETURNING:
        _trim(0)
