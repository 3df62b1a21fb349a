"""Many strings in one buffer, laid out as Arrow lays them out."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.intrinsics import PADDING


@dataclass
class Strings:
    """String `i` is `data[offsets[i] : offsets[i + 1]]`, in UTF-8 that may hold lone surrogates.

    Byte order is then code point order. PADDING spare bytes follow the last string.
    """

    data: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        parts = [text.encode("utf-8", "surrogatepass") for text in texts]
        data = bytearray().join([*parts, bytes(PADDING)])
        return cls(np.frombuffer(data, np.uint8), offsets_of_lengths(parts))

    @classmethod
    def from_arrow(cls, array: pa.Array) -> Self:
        """A copy of the array's values as text. A null is an empty string."""
        data, offsets = arrow_buffers(array)
        return cls(data, offsets).slice(0, len(array))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        data = [part.data[part.offsets[0] : part.offsets[-1]] for part in parts]
        offsets, count = np.zeros(sum(map(len, parts)) + 1, np.int64), 0
        for part in parts:
            np.add(part.offsets, offsets[count] - part.offsets[0], out=offsets[count : count + len(part) + 1])
            count += len(part)
        return cls(np.concatenate([*data, np.zeros(PADDING, np.uint8)]), offsets)

    def slice(self, first: int, last: int) -> Self:
        """A copy of strings `first` to `last`, which keeps no hold on the rest."""
        start, end = self.offsets[first], self.offsets[last]
        data = np.concatenate([self.data[start:end], np.zeros(PADDING, np.uint8)])
        return type(self)(data, self.offsets[first : last + 1] - start)

    def to_arrow(self) -> pa.LargeStringArray:
        return pa.LargeStringArray.from_buffers(len(self), pa.py_buffer(self.offsets), pa.py_buffer(self.data))

    def to_list(self) -> list[str]:
        try:
            return self.to_arrow().to_pylist()
        except UnicodeDecodeError:
            data = self.data.tobytes()
            return [_decode(data[a:b]) for a, b in pairwise(self.offsets.tolist())]


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # Arrow does not always check that its text is UTF-8
        return data.decode("utf-8", "replace")


def offsets_of(sizes: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=offsets[1:], dtype=np.int64)
    return offsets


def offsets_of_lengths(items: Sequence[Sized]) -> np.ndarray:
    return offsets_of(np.fromiter(map(len, items), np.int64, len(items)))


def arrow_buffers(array: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes and offsets of an array's values as text, not copied where they are text already."""
    if array.type != pa.large_string():
        try:
            array = array.cast(pa.large_string())
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            raise WordlabError(f"A column of {array.type} cannot be read as text. Name a text column.") from None
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if array.null_count:
        array = array.fill_null("")
    if len(array) == 0:
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    _, offsets, data = array.buffers()
    return np.frombuffer(data or b"", np.uint8), np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
