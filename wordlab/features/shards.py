"""Cutting a stream of texts into pieces that are worth one task and small enough for the cache."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import TypeVar

import numpy as np
import pyarrow as pa

from wordlab.features.cells import MOST_ROWS
from wordlab.features.strings import Strings, arrow_buffers, offsets_of

T = TypeVar("T", bound=Sized)

SHARD_SIZE = 1_000_000  # bytes or characters; a longer text is a shard of its own


def text_shards(texts: pa.Array | pa.ChunkedArray | Sequence[str], size: int | None = None) -> Iterator[Strings]:
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        whole = Strings(*arrow_buffers(texts))
        return (whole.slice(first, last) for first, last in _cuts(whole.offsets, size or SHARD_SIZE))
    if len(texts) == 1:
        return iter([Strings.of(texts)])
    offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    return (Strings.of(texts[first:last]) for first, last in _cuts(offsets, size or SHARD_SIZE))


def groups(documents: Iterable[T]) -> Iterator[list[T]]:
    """Shard-sized lists, from a stream that is read only as far as needed."""
    group: list[T] = []
    size = 0
    for document in documents:
        group.append(document)
        size += len(document)
        if size >= SHARD_SIZE or len(group) == MOST_ROWS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _cuts(offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    first, count = 0, len(offsets) - 1
    while first < count:
        last = min(int(offsets.searchsorted(offsets[first] + size)), first + MOST_ROWS, count)
        yield first, last
        first = last
