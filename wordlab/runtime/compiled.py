"""The one way in which functions are compiled with numba.

Machine code is kept on disk. numba alone would notice only an edit to the function's own file, and would refuse to run
where no folder can be written.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function to run without Python's lock. Use as `@kernel`, or with `njit`'s options: `@kernel(...)`.

    Import the compiled helpers and constants that it uses by name (`from x import y`), so that edits to them are seen.
    """
    if function is None:
        return partial(kernel, **options)
    compiled: Any = njit(function, **{"nogil": True, **options})
    with suppress(RuntimeError):  # no folder can be written, so every process compiles for itself
        compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        fingerprint = sha256(b"\0".join(_ingredients(self._py_func, set()))).hexdigest()
        return *super()._index_key(signature, codegen), fingerprint

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that compiling needs, which takes longer than a small study's fits."""
        rtsys.initialize(context)  # the memory manager is all that finished machine code calls
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk is no reason to fail
            super().save_overload(signature, compiled)


def _ingredients(function: Any, seen: set[Any]) -> Iterator[bytes]:
    """What numba builds into a function's machine code: the numbers that it names, and its helpers' source files."""
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        helper = getattr(value, "__wrapped__", None)  # the Python function behind a kernel or an intrinsic
        if isinstance(value, int | float):
            yield repr(value).encode()
        elif inspect.isfunction(helper) and helper not in seen:
            seen.add(helper)
            with suppress(OSError):  # the source may be in an archive
                yield Path(inspect.getfile(helper)).read_bytes()
            yield from _ingredients(helper, seen)
