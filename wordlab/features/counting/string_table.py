"""A hash table that numbers strings, built to miss the cache once for each look-up and not wait for it."""

import numpy as np
from numba import uint64

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.memory import give_back
from wordlab.features.strings import Strings
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING, bit_length, copy_bytes, first_bytes, load8, prefetch, shift_right

_MIX = -0x61C8864680B583EB  # 2**64 over the golden ratio
_AHEAD = 16  # look-ups between asking for a slot and reading it
_SIZE_SHIFT = 56  # a short string's key has its size + 1 in the top byte, so no key is `_FREE`
_HASHED = -1 << 63  # the sign bit, set in the keys of longer strings
_FREE = 0
_SAMPLED = 64


class StringTable:
    """Strings get the numbers 0, 1, 2... as they are first added.

    A slot is a key and a number. Up to seven bytes are their own key; a longer string's key is a negative
    hash, and a match is confirmed byte by byte.
    """

    def __init__(self, spans: Spans | None = None, fullest: float = 0.5) -> None:
        """`fullest` is the share of slots that may be in use: more saves memory, and slows a search that fails."""
        self._fullest = fullest
        self._count = 0
        self._slots = np.zeros(8, np.int64)
        self._data = np.zeros(PADDING, np.uint8)
        self._offsets = np.zeros(1, np.int64)
        if spans is not None:
            self.add(spans)

    def __len__(self) -> int:
        return self._count

    def strings(self) -> Strings:
        return Strings(self._data, self._offsets[: self._count + 1])

    def sample(self) -> np.ndarray:
        """The keys of about one string in 64. They are chosen by key, so every table chooses the same ones."""
        keys = self._slots[: len(self._slots) // _SAMPLED : 2]
        return keys[keys != _FREE]

    def add(self, spans: Spans) -> np.ndarray:
        """Each string's number, new if need be."""
        self._reserve(self._count + len(spans), self._offsets[self._count] + spans.sizes.sum())
        numbers, self._count = self._probe(spans, True)
        return numbers

    def find(self, spans: Spans) -> np.ndarray:
        """Each string's number, or -1. Safe from many threads at once."""
        return self._probe(spans, False)[0]

    def _probe(self, spans: Spans, adding: bool) -> tuple[np.ndarray, int]:
        keys, numbers = np.empty(len(spans) + _AHEAD, np.int64), np.empty(len(spans), np.int32)
        _fill_keys(spans.data, spans.starts, spans.sizes, keys)
        table = self._slots, self._data, self._offsets, self._count
        return numbers, _probe(*table, spans.data, spans.starts, spans.sizes, keys, numbers, adding)

    def _reserve(self, count: int, size: int) -> None:
        if count >= len(self._offsets):
            self._offsets = _grown(self._offsets[: self._count + 1], 2 * count)
        if size + PADDING > len(self._data):
            self._data = _grown(self._data[: self._offsets[self._count]], 2 * size + PADDING)
        if (needed := int(2 * count / self._fullest)) > len(self._slots):  # two numbers a slot
            length = 1 << (needed - 1).bit_length()
            give_back(8 * length)
            # Not `zeros`: its untouched pages fault twice, when a slot is read and again when it is written.
            slots = np.full(length, _FREE, np.int64)
            _rehash(self._slots, slots)
            self._slots = slots


def _grown(array: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel(inline="always")
def _stir(key: int, word: int) -> int:
    return (key ^ shift_right(key, 29) ^ word) * _MIX


@kernel(inline="always")
def _home(key: int, mask: int) -> int:
    """The first slot to try: the top bits of the mixed key. `mask` keeps a place even and within the table."""
    return shift_right(key * _MIX, 64 - bit_length(mask)) & mask


@kernel
def _fill_keys(text: np.ndarray, starts: np.ndarray, sizes: np.ndarray, keys: np.ndarray) -> None:
    for i in range(len(starts)):
        start, size = starts[i], sizes[i]
        word = load8(text, start)
        if size < 8:
            keys[i] = first_bytes(word, size) | ((size + 1) << _SIZE_SHIFT)
            continue
        key, last = (word + size) * _MIX, start + size - 8
        start += 8
        while start < last:
            key = _stir(key, load8(text, start))
            start += 8
        key = _stir(key, load8(text, last))  # the last eight bytes, which may overlap those before
        keys[i] = (key ^ shift_right(key, 32)) | _HASHED


@kernel
def _probe(
    slots: np.ndarray,
    data: np.ndarray,
    offsets: np.ndarray,
    count: int,
    text: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    keys: np.ndarray,
    numbers: np.ndarray,
    adding: bool,
) -> int:
    mask = len(slots) - 2
    for i in range(len(starts)):
        prefetch(slots, _home(keys[i + _AHEAD], mask))
        key = keys[i]
        slot = _home(key, mask)
        while True:
            slot_key = slots[uint64(slot)]
            if slot_key == key:
                number = slots[uint64(slot + 1)]
                if key > 0:  # the key is the string itself
                    break
                start, size, held = starts[i], sizes[i], offsets[uint64(number)]
                if offsets[uint64(number + 1)] - held == size:
                    difference = load8(text, start) ^ load8(data, held)
                    at = size - 8
                    while at > 0:
                        difference |= load8(text, start + at) ^ load8(data, held + at)
                        at -= 8
                    if difference == 0:
                        break
            elif slot_key == _FREE:
                number = -1
                if adding:
                    start, size, held = starts[i], sizes[i], offsets[uint64(count)]
                    copy_bytes(text, start, size, data, held)
                    number = count
                    count += 1
                    slots[uint64(slot)], slots[uint64(slot + 1)] = key, number
                    offsets[uint64(count)] = held + size
                break
            slot = (slot + 2) & mask
        numbers[i] = number
    return count


@kernel
def _rehash(old: np.ndarray, slots: np.ndarray) -> None:
    # A slot is the top bits of the mixed key, so both tables are walked in order.
    mask = len(slots) - 2
    for i in range(len(old) // 2):
        key = old[2 * i]
        if key != _FREE:
            slot = _home(key, mask)
            while slots[uint64(slot)] != _FREE:
                slot = (slot + 2) & mask
            slots[uint64(slot)], slots[uint64(slot + 1)] = key, old[2 * i + 1]
