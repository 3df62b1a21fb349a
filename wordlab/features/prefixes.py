"""The n-grams inside sorted longest n-grams. Walking them as a trie meets the terms in sorted order."""

import numpy as np
from numba import uint64

from wordlab.features.intrinsics import bit_length, kernel, load8
from wordlab.features.strings import Spans, Strings


def prefixes(longest: Strings, ngrams: tuple[int, int], by_character: bool) -> tuple[Spans, np.ndarray]:
    """The distinct prefixes of `ngrams` units, and for each string the numbers of its own (-1 for none)."""
    levels = ngrams[1] - ngrams[0] + 1
    columns = np.empty((len(longest), levels), np.int32)
    starts, sizes = np.empty(columns.size, np.int64), np.empty(columns.size, np.int64)
    mask, boundary = (0xC0, 0x80) if by_character else (0xFF, 32)
    ends = np.empty(ngrams[1] + 1, np.int64)
    layout = longest.data, longest.offsets, mask, boundary, by_character
    count = _prefixes(*layout, ngrams[0], ends, columns, starts, sizes)
    return Spans(longest.data, starts[:count], sizes[:count]), columns


@kernel
def _prefixes(
    data: np.ndarray,
    offsets: np.ndarray,
    mask: int,
    boundary: int,
    inverted: bool,
    low: int,
    ends: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
) -> int:
    count = 0
    for i in range(len(columns)):
        start, size = offsets[i], offsets[i + 1] - offsets[i]
        shared = 0
        if i > 0:
            before = offsets[i - 1]
            limit = min(size, start - before)
            while shared < limit:  # eight bytes at a time; the lowest differing bit names the first differing byte
                differing = load8(data, before + shared) ^ load8(data, start + shared)
                if differing:
                    shared += (bit_length(differing & -differing) - 1) >> 3
                    break
                shared += 8
            shared = min(shared, limit)
        units = 0
        for at in range(1, size):
            ends[uint64(units)] = at
            units += (data[uint64(start + at)] & mask == boundary) != inverted
            units = min(units, len(ends) - 1)
        ends[units] = size
        units += 1
        for level in range(columns.shape[1]):
            # Level 0 also takes a string with too few units: the short word of `char_wb`.
            column = -1
            if level == 0 or low + level <= units:
                end = ends[min(low + level, units) - 1]
                column = columns[i - 1, level] if end <= shared else -1
                if column < 0 or sizes[column] != end:
                    column = count
                    starts[count], sizes[count] = start, end
                    count += 1
            columns[i, level] = column
    return count
