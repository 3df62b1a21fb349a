"""The n-grams inside sorted longest n-grams. Walking them as a trie meets the terms in sorted order."""

import numpy as np
from numba import uint64

from wordlab.features.intrinsics import PADDING, bit_length, kernel, load8
from wordlab.features.strings import Spans, Strings
from wordlab.runtime import workers

_STRETCH = 1 << 14  # strings walked at a time, so that they stay in the cache
_ONES, _LOW_BITS = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F


def prefixes(
    longest: Strings, order: np.ndarray, ngrams: tuple[int, int], by_character: bool
) -> tuple[Strings, np.ndarray]:
    """The distinct prefixes of `ngrams` units, and for each string in `order` the numbers of its own (-1 for none)."""
    levels = ngrams[1] - ngrams[0] + 1
    columns = np.empty((len(order), levels), np.int32)
    # Room costs nothing until it is written.
    data, offsets = np.empty(levels * longest.offsets[-1] + PADDING, np.uint8), np.empty(columns.size + 1, np.int64)
    count = offsets[0] = 0
    firsts = range(0, len(order), _STRETCH)
    # Each stretch starts a string early, to learn which of its prefixes the one before has numbered.
    stretches = (order[max(first - 1, 0) : first + _STRETCH] for first in firsts)
    walks = workers.threads(_walk, stretches, longest, ngrams, by_character)
    for first, (found, own) in zip(firsts, walks, strict=True):
        known = columns[first - 1, own[0] >= 0] if first else columns[0, :0]
        start, end, total = found.offsets[len(known)], found.offsets[-1], count + len(found) - len(known)
        numbers = np.concatenate([known, np.arange(count, total), [-1]], dtype=np.int32)
        numbers.take(own[1 if first else 0 :], out=columns[first : first + _STRETCH], mode="wrap")
        offsets[count : total + 1] = found.offsets[len(known) :] + (offsets[count] - start)
        data[offsets[count] : offsets[total]] = found.data[start:end]
        count = total
    data.resize(offsets[count] + PADDING, refcheck=False)
    offsets.resize(count + 1, refcheck=False)
    data[-PADDING:] = 0
    return Strings(data, offsets), columns


def _walk(
    order: np.ndarray, strings: Strings, ngrams: tuple[int, int], by_character: bool
) -> tuple[Strings, np.ndarray]:
    longest = strings.spans(order).gather()
    columns = np.empty((len(longest), ngrams[1] - ngrams[0] + 1), np.int32)
    starts, sizes = np.empty(columns.size, np.int64), np.empty(columns.size, np.int64)
    mask, boundary = (0xC0, 0x80) if by_character else (0xFF, 32)
    ends = np.empty(ngrams[1], np.int64)
    layout = longest.data, longest.offsets, mask, boundary, by_character
    count = _prefixes(*layout, ngrams[0], ends, columns, starts, sizes)
    return Spans(longest.data, starts[:count], sizes[:count]).gather(), columns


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
        at = 1
        while at < size and units < len(ends) - 1:  # the last unit ends with the string
            word = (load8(data, start + at) & mask * _ONES) ^ boundary * _ONES
            others = (word | ((word & _LOW_BITS) + _LOW_BITS)) & ~_LOW_BITS  # a bit for each byte that is not 0
            marks = others if inverted else others ^ ~_LOW_BITS
            while marks and units < len(ends) - 1:
                end = at + ((bit_length(marks & -marks) - 1) >> 3)
                ends[uint64(units)] = end
                units += end < size
                marks &= marks - 1
            at += 8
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
