"""Cutting a stream of texts into pieces that are worth one task and small enough for the cache."""

from collections.abc import Iterable, Iterator, Sized
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from wordlab.features.counting.packed_counts import MOST_ROWS
from wordlab.features.strings import Strings, arrow_buffers, offsets_of_lengths

T = TypeVar("T", bound=Sized)
Shard = Strings | list[Any]  # texts or, when there is no tokeniser, a list of tokens for each text

SHARD_SIZE = 600_000  # bytes or characters; a longer text is a shard of its own


def text_shards(texts: pa.Array | pa.ChunkedArray | list[str], size: int | None = None) -> Iterator[Shard]:
    size = size or SHARD_SIZE
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        whole = Strings(*arrow_buffers(texts))
        yield from (whole.slice(first, last) for first, last in _cuts(whole.offsets, size))
    elif len(texts) == 1:
        yield list(texts)
    else:
        for start in range(0, len(texts), MOST_ROWS):
            part = list(texts[start : start + MOST_ROWS])
            yield from (part[first:last] for first, last in _cuts(offsets_of_lengths(part), size))


def stream_shards(documents: Iterable[T]) -> Iterator[list[T]]:
    """Shard-sized lists, from a stream that is read only as far as needed."""
    shard: list[T] = []
    size = 0
    for document in documents:
        shard.append(document)
        size += len(document)
        if size >= SHARD_SIZE or len(shard) == MOST_ROWS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _cuts(offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    first, count = 0, len(offsets) - 1
    while first < count:
        last = min(int(offsets.searchsorted(offsets[first] + size)), first + MOST_ROWS, count)
        yield first, last
        first = last
