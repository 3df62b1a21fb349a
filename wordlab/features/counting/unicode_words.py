"""The part of the `unicode` tokenisers that depends on a character's neighbours. features/words.py states the rule."""

import numpy as np
from numba import uint64

from wordlab.features.counting.utf8 import APOSTROPHE_TAG, FIRST_TAG, MARK_TAG, SPACE, UNSPACED_TAG, starts_character
from wordlab.features.strings import Strings
from wordlab.features.words import ELISIONS
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING

_APOSTROPHE = ord("'")
_LOWER_CASE = 0x20  # the bit that tells a from A
_LONGEST_ELISION = max(map(len, ELISIONS))
_ELISION_KEYS = np.array([int.from_bytes(word.encode(), "little") for word in ELISIONS])
_MOST_GROWTH = 3  # an apostrophe gets a space on either side; a letter that is in two pairs grows less


def resolve_tags(tagged: Strings, everything: bool) -> Strings:
    """The texts of an `Alphabet` without tags, so that spaces alone part their tokens."""
    out = np.empty(_MOST_GROWTH * len(tagged.data) + PADDING, np.uint8)
    out_offsets = np.ones(len(tagged) + 1, np.int64)
    out[0] = SPACE  # so that the first word has a start to look back to
    _resolve(tagged.data, tagged.offsets, everything, _ELISION_KEYS, out, out_offsets)
    return Strings(out[: out_offsets[-1] + PADDING], out_offsets)


@kernel
def _resolve(
    data: np.ndarray,
    offsets: np.ndarray,
    everything: bool,
    elisions: np.ndarray,
    out: np.ndarray,
    out_offsets: np.ndarray,
) -> None:
    size = out_offsets[0]
    for row in range(len(offsets) - 1):
        at, end = offsets[row], offsets[row + 1]
        while at < end:
            byte = data[uint64(at)]
            if byte < FIRST_TAG:
                out[uint64(size)] = byte
                at, size = at + 1, size + 1
            elif byte == MARK_TAG:
                at += 1
                if out[uint64(size - 1)] == SPACE:  # it has no letter to belong to
                    at = _end_of_character(data, at)
            elif byte == APOSTROPHE_TAG:
                at += 1
                letter_follows = data[uint64(at)] != SPACE and data[uint64(at)] < FIRST_TAG
                if letter_follows and out[uint64(size - 1)] != SPACE and not _ends_in_elision(out, size, elisions):
                    out[size] = _APOSTROPHE
                    size += 1
                else:
                    out[size], out[size + 1], out[size + 2] = SPACE, _APOSTROPHE, SPACE
                    size += 3 if everything else 1
            else:
                at, size = _write_unspaced_run(data, at, not everything, out, size)
        out_offsets[row + 1] = size


@kernel(inline="always")
def _end_of_character(data: np.ndarray, at: int) -> int:
    at += 1
    while not starts_character(data[uint64(at)]):
        at += 1
    return at


@kernel(inline="always")
def _ends_in_elision(out: np.ndarray, size: int, elisions: np.ndarray) -> bool:
    """Whether the word written last is one of them. It is read backwards into one number, as they are."""
    key = length = 0
    while length <= _LONGEST_ELISION and out[uint64(size - 1 - length)] != SPACE:
        key = key << 8 | out[uint64(size - 1 - length)] | _LOWER_CASE
        length += 1
    known = False
    for i in range(len(elisions)):
        known |= key == elisions[i]
    return known


@kernel(inline="always")
def _write_unspaced_run(data: np.ndarray, at: int, pairs: bool, out: np.ndarray, size: int) -> tuple[int, int]:
    """Write each letter with its marks as a token, or each two neighbours. Returns the new `at` and `size`."""
    out[uint64(size)] = SPACE
    size += 1
    is_first = more = True
    while more:
        letter_start, tag = size, MARK_TAG
        while tag == MARK_TAG:
            for source in range(at + 1, _end_of_character(data, at + 1)):
                out[uint64(size)] = data[uint64(source)]
                at, size = source + 1, size + 1
            tag = data[uint64(at)]
        letter_end, more = size, tag == UNSPACED_TAG
        if not (pairs and is_first and more):  # the first letter waits for its partner
            out[uint64(size)] = SPACE
            size += 1
        if pairs and more and not is_first:  # a middle letter also starts the next pair
            for source in range(letter_start, letter_end):
                out[uint64(size)] = out[uint64(source)]
                size += 1
        is_first = False
    return at, size
