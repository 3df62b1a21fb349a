"""Code point order for millions of strings: a radix sort, seven bytes at a time, on all cores."""

import numpy as np
from numba import uint64

from wordlab.features.strings import Strings
from wordlab.runtime import workers
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import bit_length, first_bytes, load8, prefetch, shift_right, swap_bytes

_FEW = 24  # a range this short is sorted by insertion
_DIGIT_BITS = 11
_WORTH_SHARING = 50_000
# A key is seven bytes of a string, then four bits for how many of them it has; _MORE when it has more.
_KEY_BYTES, _SIZE_BITS, _MORE = 7, 4, 8
_SIZE_MASK = (1 << _SIZE_BITS) - 1
_AHEAD = 8  # strings between asking for one's bytes and reading them


def sorted_order(strings: Strings) -> np.ndarray:
    """The strings' numbers, in the order of their bytes."""
    count = len(strings)
    order = np.arange(count, dtype=np.int32)
    state = (order, np.full(count, _MORE, np.int64), np.empty(count, np.int32), np.empty(count, np.int64))

    def sort(ranges: np.ndarray, leave: int = 0) -> np.ndarray:
        # Waiting ranges are disjoint and hold two strings or more, which bounds their number.
        most = (ranges[:, 1] - ranges[:, 0]).sum() // 2 + 1
        stack, left = np.empty((most, 3), np.int64), np.empty((most if leave else 0, 3), np.int64)
        stack[: len(ranges)] = ranges
        ends = np.empty(1 << _DIGIT_BITS, np.int64)
        return left[: _sort(strings.data, strings.offsets, *state, ends, stack, len(ranges), left, leave)]

    parts = 4 * workers.thread_count() if count > _WORTH_SHARING else 1
    left = sort(np.array([[0, count, -_KEY_BYTES]]), count // parts if parts > 1 else 0)
    if len(left):
        done = np.cumsum(left[:, 1] - left[:, 0])
        list(workers.threads(sort, np.split(left, np.searchsorted(done, np.arange(1, parts) * done[-1] // parts))))
    return order


@kernel
def _sort(
    data: np.ndarray,
    offsets: np.ndarray,
    order: np.ndarray,
    keys: np.ndarray,
    spare_order: np.ndarray,
    spare_keys: np.ndarray,
    ends: np.ndarray,
    stack: np.ndarray,
    top: int,
    left: np.ndarray,
    leave: int,
) -> int:
    """Sort the stack's ranges (low, high, depth of their keys); those shorter than `leave` go to `left`."""
    waiting = 0
    while top > 0:
        top -= 1
        low, high, depth = stack[top, 0], stack[top, 1], stack[top, 2]
        if high - low < leave:
            left[waiting, 0], left[waiting, 1], left[waiting, 2] = low, high, depth
            waiting += 1
            continue
        differing = 0
        for i in range(low + 1, high):
            differing |= keys[uint64(i)] ^ keys[uint64(low)]
        if differing == 0:
            if high - low > 1 and keys[low] & _SIZE_MASK == _MORE:  # alike so far: try again with their next bytes
                stack[top, 2] = depth + _KEY_BYTES
                top += 1
                _load_keys(data, offsets, order, keys, low, high, depth + _KEY_BYTES)
            continue
        shift = 0
        if high - low <= _FEW:
            _insertion_sort(order, keys, low, high)
        else:
            bits = min(bit_length(high - low) + 1, _DIGIT_BITS)
            shift = max(bit_length(differing) - bits, 0)  # the digit is the highest bits in which keys differ
            _counting_sort(order, keys, spare_order, spare_keys, ends, low, high, shift, (1 << bits) - 1)
        # Neighbours that agree in every bit sorted so far go back on the stack.
        for i in range(low + 1, high + 1):
            if i == high or (keys[uint64(i)] ^ keys[uint64(low)]) >> shift:
                if i - low > 1:
                    stack[top, 0], stack[top, 1], stack[top, 2] = low, i, depth
                    top += 1
                low = i
    return waiting


@kernel(inline="always")
def _load_keys(
    data: np.ndarray, offsets: np.ndarray, order: np.ndarray, keys: np.ndarray, low: int, high: int, depth: int
) -> None:
    for i in range(low, high):
        if i + 2 * _AHEAD < high:
            prefetch(offsets, order[uint64(i + 2 * _AHEAD)])
            prefetch(data, offsets[uint64(order[uint64(i + _AHEAD)])] + depth)
        number = order[uint64(i)]
        start = offsets[uint64(number)] + depth
        size = offsets[uint64(number + 1)] - start
        first_byte_highest = swap_bytes(first_bytes(load8(data, start), min(size, _KEY_BYTES)))
        keys[uint64(i)] = shift_right(first_byte_highest, 8 - _SIZE_BITS) | min(size, _MORE)


@kernel(inline="always")
def _insertion_sort(order: np.ndarray, keys: np.ndarray, low: int, high: int) -> None:
    for i in range(low + 1, high):
        key, number, j = keys[uint64(i)], order[uint64(i)], i
        while j > low and keys[uint64(j - 1)] > key:
            keys[uint64(j)], order[uint64(j)] = keys[uint64(j - 1)], order[uint64(j - 1)]
            j -= 1
        keys[uint64(j)], order[uint64(j)] = key, number


@kernel(inline="always")
def _counting_sort(
    order: np.ndarray,
    keys: np.ndarray,
    spare_order: np.ndarray,
    spare_keys: np.ndarray,
    ends: np.ndarray,
    low: int,
    high: int,
    shift: int,
    mask: int,
) -> None:
    """Order a range by one digit of its keys."""
    for digit in range(mask + 1):
        ends[digit] = 0
    for i in range(low, high):
        spare_keys[uint64(i)], spare_order[uint64(i)] = keys[uint64(i)], order[uint64(i)]
        ends[uint64((keys[uint64(i)] >> shift) & mask)] += 1
    at = low
    for digit in range(mask + 1):  # from how many have each digit to where they start
        ends[digit], at = at, at + ends[digit]
    for i in range(low, high):
        key = spare_keys[uint64(i)]
        at = ends[uint64((key >> shift) & mask)]
        ends[uint64((key >> shift) & mask)] = at + 1
        keys[uint64(at)], order[uint64(at)] = key, spare_order[uint64(i)]
