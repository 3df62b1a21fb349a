"""The n-grams inside sorted longest n-grams. Walking them as a trie meets the terms in sorted order."""

import numpy as np
from numba import uint64

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.utf8 import CONTINUATION, SPACE, TOP_BITS
from wordlab.features.strings import Strings
from wordlab.runtime import workers
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING, first_nonzero_byte, load8

_STRETCH = 1 << 14  # strings walked at a time, so that they stay in the cache
_EACH_BYTE = 0x0101010101010101  # times a byte: that byte, eight times over
_LOW_BITS = 0x7F * _EACH_BYTE
_HIGH_BITS = ~_LOW_BITS


def prefixes(
    longest: Strings, order: np.ndarray, ngrams: tuple[int, int], by_character: bool
) -> tuple[Strings, np.ndarray]:
    """The distinct prefixes of `ngrams` tokens, and for each string in `order` the numbers of its own (-1 for none)."""
    levels = ngrams[1] - ngrams[0] + 1
    columns = np.empty((len(order), levels), np.int32)
    # Room costs nothing until it is written.
    data, offsets = np.empty(levels * longest.offsets[-1] + PADDING, np.uint8), np.empty(columns.size + 1, np.int64)
    count = offsets[0] = 0
    firsts = range(0, len(order), _STRETCH)
    # Each stretch starts a string early, to learn which of its prefixes the one before has numbered.
    stretches = (order[max(first - 1, 0) : first + _STRETCH] for first in firsts)
    walks = workers.threads(_walk, stretches, longest, ngrams, by_character)
    for first, (terms, own) in zip(firsts, walks, strict=True):
        known = columns[first - 1, own[0] >= 0] if first else columns[0, :0]
        start, end, total = terms.offsets[len(known)], terms.offsets[-1], count + len(terms) - len(known)
        numbers = np.concatenate([known, np.arange(count, total), [-1]], dtype=np.int32)
        numbers.take(own[1 if first else 0 :], out=columns[first : first + _STRETCH], mode="wrap")
        offsets[count : total + 1] = terms.offsets[len(known) :] + (offsets[count] - start)
        data[offsets[count] : offsets[total]] = terms.data[start:end]
        count = total
    data.resize(offsets[count] + PADDING, refcheck=False)
    offsets.resize(count + 1, refcheck=False)
    data[-PADDING:] = 0
    return Strings(data, offsets), columns


def _walk(
    order: np.ndarray, strings: Strings, ngrams: tuple[int, int], by_character: bool
) -> tuple[Strings, np.ndarray]:
    longest = Spans.of(strings, order).gather()
    columns = np.empty((len(longest), ngrams[1] - ngrams[0] + 1), np.int32)
    starts, sizes = np.empty(columns.size, np.int64), np.empty(columns.size, np.int64)
    ends = np.empty(ngrams[1], np.int64)
    count = _prefixes(longest.data, longest.offsets, by_character, ngrams[0], ends, columns, starts, sizes)
    return Spans(longest.data, starts[:count], sizes[:count]).gather(), columns


@kernel(inline="always")
def _shared_bytes(data: np.ndarray, one: int, other: int, limit: int) -> int:
    """How many bytes, up to `limit`, are the same from these two places on."""
    shared = differing = 0
    while shared < limit and differing == 0:
        differing = load8(data, one + shared) ^ load8(data, other + shared)
        shared += first_nonzero_byte(differing) if differing else 8
    return min(shared, limit)


@kernel(inline="always")
def _nonzero_bytes(word: int) -> int:
    """The high bit of each byte that is not 0. Adding 0x7F to its low bits carries into the high bit if any is set."""
    return (word | ((word & _LOW_BITS) + _LOW_BITS)) & _HIGH_BITS


@kernel(inline="always")
def _find_token_ends(data: np.ndarray, start: int, size: int, by_character: bool, ends: np.ndarray) -> int:
    """Fill `ends` with where each token of an n-gram ends, looking at eight bytes at a time. Returns how many."""
    tokens, at = 0, 1
    while at < size and tokens < len(ends) - 1:  # the last token ends with the string
        word = load8(data, start + at)
        character_starts = _nonzero_bytes((word & TOP_BITS * _EACH_BYTE) ^ CONTINUATION * _EACH_BYTE)
        spaces = _nonzero_bytes(word ^ SPACE * _EACH_BYTE) ^ _HIGH_BITS
        boundaries = character_starts if by_character else spaces
        while boundaries and tokens < len(ends) - 1:
            end = at + first_nonzero_byte(boundaries)
            ends[uint64(tokens)] = end
            tokens += end < size
            boundaries &= boundaries - 1  # clears the lowest bit
        at += 8
    ends[tokens] = size
    return tokens + 1


@kernel
def _prefixes(
    data: np.ndarray,
    offsets: np.ndarray,
    by_character: bool,
    low: int,
    ends: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
) -> int:
    count = 0
    for i in range(len(columns)):
        start, size = offsets[i], offsets[i + 1] - offsets[i]
        shared = _shared_bytes(data, offsets[i - 1], start, min(size, start - offsets[i - 1])) if i > 0 else 0
        tokens = _find_token_ends(data, start, size, by_character, ends)
        for level in range(columns.shape[1]):
            # Level 0 also takes a string with too few tokens: the short word of `char_wb`.
            column = -1
            if level == 0 or low + level <= tokens:
                end = ends[min(low + level, tokens) - 1]
                column = columns[i - 1, level] if end <= shared else -1
                if column < 0 or sizes[column] != end:
                    column = count
                    starts[count], sizes[count] = start, end
                    count += 1
            columns[i, level] = column
    return count
