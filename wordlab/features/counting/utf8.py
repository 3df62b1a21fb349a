"""Reading UTF-8, and the bytes that can never be part of it."""

import numpy as np
from numba import int64, uint64

from wordlab.features.strings import Strings, offsets_of_lengths
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import load8

CODE_POINTS = 0x110000
SPACE = ord(" ")
# A byte goes on with a character, rather than starting one, if its top two bits are 10.
TOP_BITS, CONTINUATION = 0xC0, 0x80
_PAYLOAD = 0x3F  # its other six

# UTF-8 never holds these bytes, so one can stand before a character to say what role it has (tokenizers/rules.py).
FIRST_TAG = APOSTROPHE_TAG = 0xFC
UNSPACED_TAG, MARK_TAG, WHITE_SPACE_TAG = 0xFD, 0xFE, 0xFF


def characters_of(texts: Strings | list[str]) -> tuple[np.ndarray, np.ndarray]:
    """An array for `read_character`, and where each text starts in it."""
    if isinstance(texts, Strings):
        return texts.data, texts.offsets
    # Python has to hold its lock to encode, and UTF-32 takes a quarter of UTF-8's time on Korean.
    return np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32), offsets_of_lengths(texts)


@kernel(inline="always")
def starts_character(byte: int) -> bool:
    return byte & TOP_BITS != CONTINUATION


@kernel(inline="always")
def character_size(first_byte: int) -> int:
    return 1 + (first_byte >= 0xC0) + (first_byte >= 0xE0) + (first_byte >= 0xF0)


@kernel(inline="always")
def read_character(data: np.ndarray, at: int) -> tuple[int, int]:
    """The code point at `at`, in UTF-8 bytes or in whole code points, and where the next one starts."""
    code, length = int64(data[uint64(at)]), 1
    if code >= 0x80 and data.itemsize == 1:
        word = load8(data, at)
        second, third, fourth = (word >> 8) & _PAYLOAD, (word >> 16) & _PAYLOAD, (word >> 24) & _PAYLOAD
        if code < 0xE0:  # 110xxxxx
            code, length = (code & 0x1F) << 6 | second, 2
        elif code < 0xF0:  # 1110xxxx
            code, length = (code & 0x0F) << 12 | second << 6 | third, 3
        else:  # 11110xxx
            code, length = min((code & 0x07) << 18 | second << 12 | third << 6 | fourth, CODE_POINTS - 1), 4
    return code, at + length
