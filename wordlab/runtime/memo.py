"""Finished work, such as a fit or a figure, made once and kept under a digest of everything that made it.

`cached(key, make)` is the usual way in. `store` says where entries live, and which of them are `public`.
"""

import hashlib
from collections.abc import Callable, Mapping
from io import BytesIO
from typing import TYPE_CHECKING, Any

from wordlab.runtime import store
from wordlab.runtime.fingerprints import loaded_fingerprint
from wordlab.runtime.user_code import is_users_module

if TYPE_CHECKING:
    import numpy as np

    Arrays = dict[str, np.ndarray]


def key(*parts: Any) -> str:
    """A digest of bytes, arrays of numbers, and values whose `repr` says all about them."""
    digest = hashlib.sha256()
    for part in parts:
        if hasattr(part, "dtype"):
            digest.update(f"{part.dtype}{part.shape}".encode())
            content = part.ravel().data
        else:
            content = part if isinstance(part, bytes | memoryview) else repr(part).encode()
        digest.update(b"%d:" % len(content))
        digest.update(content)
    return digest.hexdigest()


def code(module: str, public: bool = False) -> str:
    """The part of a key that stands for all the code that `module` can run.

    Entries in memory end with the process that made them, so for those only the user's code, which may be reloaded, is
    read.
    """
    return loaded_fingerprint(module) if store.outlives_process(public) or is_users_module(module) else module


def cached(name: str, make: Callable[[], bytes], public: bool = False) -> bytes:
    """What `make` gives, which is called only if nothing is kept under this key."""
    if (content := get(name, public)) is None:
        put(name, content := make(), public)
    return content


def get(name: str, public: bool = False) -> bytes | None:
    """What was `put` under this key, if it is still there and whole. For work that is done in batches."""
    return store.get_many([name], public)[0]


def put(name: str, content: bytes, public: bool = False) -> None:
    store.put_many({name: content}, public)


def get_arrays(name: str) -> "Arrays | None":
    return None if (content := get(name)) is None else _as_arrays(content)


def put_arrays(name: str, arrays: "Mapping[str, np.ndarray]") -> None:
    put(name, _as_bytes(arrays))


def kept_arrays(module: str, inputs: tuple[Any, ...], make: "Callable[[], Arrays]", public: bool = False) -> "Arrays":
    """What `make` gives, made only once for these inputs and for all the code that `module` can run."""
    if not store.size_limit():
        return make()
    return _as_arrays(cached(key(code(module, public), module, *inputs), lambda: _as_bytes(make()), public))


def _as_bytes(arrays: "Mapping[str, np.ndarray]") -> bytes:
    import numpy as np

    stream = BytesIO()
    for array in (np.array(list(arrays), str), *arrays.values()):  # end to end: a zip file takes five times as long
        np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def _as_arrays(content: bytes) -> "Arrays":
    import numpy as np

    stream = BytesIO(content)
    return {str(label): np.load(stream) for label in np.load(stream)}
