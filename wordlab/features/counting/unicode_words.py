"""The part of the `unicode` tokenisers that depends on a character's neighbours. features/words.py states the rule."""

import numpy as np
from numba import uint64

from wordlab.features.counting.packed_tokens import PackedTokens
from wordlab.features.counting.utf8 import APOSTROPHE_TAG, FIRST_TAG, MARK_TAG, SPACE, UNSPACED_TAG, character_size
from wordlab.features.strings import Strings
from wordlab.features.words import ELISIONS
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING, choose, first_bytes, load8, store8

_APOSTROPHE = ord("'")
_LOWER_CASE = 0x2020202020202020  # in each of eight bytes, the bit that tells a from A
_LONGEST_ELISION = max(map(len, ELISIONS))
_ELISION_KEYS = np.array([int.from_bytes(word.encode(), "little") for word in ELISIONS])
_MOST_GROWTH = 3  # an apostrophe gets a space on either side; a letter that is in two pairs grows less


def pack_words(tagged: Strings, everything: bool) -> PackedTokens:
    """The tokens of texts that an `Alphabet` has rewritten for `UnicodeRule(everything)`."""
    # Room costs nothing until it is written.
    out = np.empty(_MOST_GROWTH * len(tagged.data) + PADDING, np.uint8)
    starts, segments = np.empty(len(tagged.data) + 1, np.int64), np.empty(len(tagged) + 1, np.int64)
    count = _pack_words(tagged.data, tagged.offsets, everything, _ELISION_KEYS, out, starts, segments)
    return PackedTokens(Strings(out, starts[: count + 1]), 1, segments, np.arange(len(tagged)))


@kernel
def _pack_words(
    data: np.ndarray,
    offsets: np.ndarray,
    everything: bool,
    elisions: np.ndarray,
    out: np.ndarray,
    starts: np.ndarray,
    segments: np.ndarray,
) -> int:
    shortest = 1 if everything else 2  # bytes, so that only a lone ASCII character is too short
    count = size = start = 0  # the token being written is out[start:size]
    starts[0] = segments[0] = 0
    for row in range(len(offsets) - 1):
        at, end = offsets[row], offsets[row + 1]
        while at < end:
            byte = data[uint64(at)]
            at += 1
            if (byte < FIRST_TAG) | ((byte == MARK_TAG) & (size > start)):
                # Letters, their marks and spaces take no branch: the processor would guess wrong in every word.
                out[uint64(size)] = byte
                is_space = byte == SPACE
                ends_token = is_space & (size - start >= shortest)
                size += byte != MARK_TAG
                start = choose(ends_token, size, start)
                size = choose(is_space, start, size)
                count += ends_token
                starts[uint64(count)] = start
            elif byte == MARK_TAG:  # it has no letter to belong to
                at += character_size(data[uint64(at)])
            elif byte == APOSTROPHE_TAG:
                letter_follows = data[uint64(at)] != SPACE and data[uint64(at)] < FIRST_TAG
                if letter_follows and size > start and not _is_elision(out, start, size, elisions):
                    out[size] = _APOSTROPHE
                    size += 1
                else:
                    start, count = _end_token(out, start, size, shortest, starts, count)
                    out[start] = _APOSTROPHE  # a token of one byte, if those are kept
                    start, count = _end_token(out, start, start + 1, shortest, starts, count)
                    size = start
            else:  # a run of an unspaced script: each letter is a token, or starts a pair
                start, count = _end_token(out, start, size, shortest, starts, count)
                at -= 1
                while data[uint64(at)] == UNSPACED_TAG:
                    at, size = _copy_letter(data, at, out, start)
                    if not everything and data[uint64(at)] == UNSPACED_TAG:
                        after_pair, size = _copy_letter(data, at, out, size)
                        if data[uint64(after_pair)] != UNSPACED_TAG:  # the last letter starts no pair
                            at = after_pair
                    start, count = _end_token(out, start, size, shortest, starts, count)
                size = start
        segments[row + 1] = count
    return count


@kernel(inline="always")
def _end_token(
    out: np.ndarray, start: int, size: int, shortest: int, starts: np.ndarray, count: int
) -> tuple[int, int]:
    """Keep `out[start:size]` if it is long enough. Returns where the next token starts, and how many there are."""
    out[uint64(size)] = SPACE
    kept = size - start >= shortest
    next_start = choose(kept, size + 1, start)
    starts[uint64(count + kept)] = next_start
    return next_start, count + kept


@kernel(inline="always")
def _is_elision(out: np.ndarray, start: int, size: int, elisions: np.ndarray) -> bool:
    key = first_bytes(load8(out, start) | _LOWER_CASE, min(size - start, _LONGEST_ELISION + 1))
    known = False
    for i in range(len(elisions)):
        known |= key == elisions[i]
    return known


@kernel(inline="always")
def _copy_letter(data: np.ndarray, at: int, out: np.ndarray, size: int) -> tuple[int, int]:
    """Copy the tagged letter at `at` and its marks to `out[size:]`, without their tags. Returns where both end."""
    more = True
    while more:
        length = character_size(data[uint64(at + 1)])
        store8(out, size, load8(data, at + 1))
        at, size = at + 1 + length, size + length
        more = data[uint64(at)] == MARK_TAG
    return at, size
