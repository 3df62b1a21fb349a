"""Code point order for millions of strings: a radix sort, seven bytes at a time, on all cores."""

import numpy as np
from numba import uint64

from wordlab.features.intrinsics import bit_length, kernel, load8, prefetch, shift_right, swap_bytes
from wordlab.features.strings import Strings
from wordlab.runtime import workers

_FEW = 24  # a range this short is sorted by insertion
_DIGIT_BITS = 11
_WORTH_SHARING = 50_000
# A key is seven bytes of a string, then four bits for how many of them it has; _MORE when it has more.
_MORE = 8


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

    parts = 4 * workers.thread_count()
    left = sort(np.array([[0, count, -7]]), count // parts if count > _WORTH_SHARING else 0)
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
        shift = 0
        if differing == 0:
            if high - low < 2 or keys[low] & 15 != _MORE:
                continue
            depth += 7
            for i in range(low, high):
                if i + 16 < high:
                    prefetch(offsets, order[uint64(i + 16)])
                    prefetch(data, offsets[uint64(order[uint64(i + 8)])] + depth)
                number = order[uint64(i)]
                start = offsets[uint64(number)] + depth
                size = offsets[uint64(number + 1)] - start
                word = load8(data, start) & ((1 << 8 * min(size, 7)) - 1)
                keys[uint64(i)] = shift_right(swap_bytes(word), 4) | min(size, _MORE)
            stack[top, 2] = depth
            top += 1
            continue
        if high - low <= _FEW:
            for i in range(low + 1, high):
                key, number, j = keys[uint64(i)], order[uint64(i)], i
                while j > low and keys[uint64(j - 1)] > key:
                    keys[uint64(j)], order[uint64(j)] = keys[uint64(j - 1)], order[uint64(j - 1)]
                    j -= 1
                keys[uint64(j)], order[uint64(j)] = key, number
        else:
            bits = min(bit_length(high - low) + 1, _DIGIT_BITS)
            shift, mask = max(bit_length(differing) - bits, 0), (1 << bits) - 1
            for digit in range(mask + 1):
                ends[digit] = 0
            for i in range(low, high):
                spare_keys[uint64(i)], spare_order[uint64(i)] = keys[uint64(i)], order[uint64(i)]
                ends[uint64((keys[uint64(i)] >> shift) & mask)] += 1
            at = low
            for digit in range(mask + 1):
                ends[digit], at = at, at + ends[digit]
            for i in range(low, high):
                key = spare_keys[uint64(i)]
                at = ends[uint64((key >> shift) & mask)]
                ends[uint64((key >> shift) & mask)] = at + 1
                keys[uint64(at)], order[uint64(at)] = key, spare_order[uint64(i)]
        # Neighbours that agree in every bit sorted so far go back on the stack.
        for i in range(low + 1, high + 1):
            if i == high or (keys[uint64(i)] ^ keys[uint64(low)]) >> shift:
                if i - low > 1:
                    stack[top, 0], stack[top, 1], stack[top, 2] = low, i, depth
                    top += 1
                low = i
    return waiting
