"""Texts as runs of units (tokens or characters), packed so that every n-gram is one stretch of bytes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import uint64

from wordlab.features.alphabet import WHITE_SPACE
from wordlab.features.intrinsics import PADDING, choose, kernel
from wordlab.features.string_table import StringTable
from wordlab.features.strings import Spans, Strings, offsets_of_lengths

_BLOCK = 1 << 15  # n-grams handled at a time, so that they stay in the cache


@dataclass
class Units:
    """Each token is followed by one space (`gap` is 1); characters follow each other (`gap` is 0).

    N-grams stay within a segment, which is a text, or for `char_wb` a word.
    """

    units: Strings
    gap: int
    segments: np.ndarray  # the first unit of each, then the number of units
    rows: np.ndarray  # the text that each segment belongs to
    keep_short: bool = False  # a segment too short for any n-gram counts as one

    @classmethod
    def of_tokens(cls, documents: list[list[str]]) -> Self:
        tokens = Strings.of([token + " " for document in documents for token in document])
        return cls(tokens, 1, offsets_of_lengths(documents), np.arange(len(documents)))

    @classmethod
    def tokens(cls, rewritten: Strings, shortest: int) -> Self:
        """The tokens of `shortest` characters or more. Packs `rewritten` in place."""
        starts = np.empty(len(rewritten.data) // 2 + 2, np.int64)
        segments = np.empty(len(rewritten) + 1, np.int64)
        count = _pack_tokens(rewritten.data, rewritten.offsets, shortest, starts, segments)
        return cls(Strings(rewritten.data, starts[: count + 1]), 1, segments, np.arange(len(rewritten)))

    @classmethod
    def characters(cls, rewritten: Strings) -> Self:
        """Each character, a run of white space being one space. Packs `rewritten` in place."""
        starts = np.empty(len(rewritten.data), np.int64)
        segments = np.empty(len(rewritten) + 1, np.int64)
        count = _pack_characters(rewritten.data, rewritten.offsets, starts, segments)
        return cls(Strings(rewritten.data, starts[: count + 1]), 0, segments, np.arange(len(rewritten)))

    def padded_characters(self) -> Self:
        """The characters of each token, with a space on either side."""
        size = self.units.offsets[-1] + len(self.units)
        data, starts = np.empty(size + PADDING, np.uint8), np.empty(size + 1, np.int64)
        segments = np.empty(len(self.units) + 1, np.int64)
        count = _pad_tokens(self.units.data, self.units.offsets, data, starts, segments)
        rows = self.rows.repeat(self.segments[1:] - self.segments[:-1])
        return type(self)(Strings(data, starts[: count + 1]), 0, segments, rows, keep_short=True)

    def without(self, stop_words: StringTable) -> Self:
        tokens = self.units.spans()
        kept = np.flatnonzero(stop_words.find(replace(tokens, sizes=tokens.sizes - self.gap)) < 0)
        return replace(self, units=tokens[kept].gather(), segments=kept.searchsorted(self.segments))

    def ngrams(self, low: int, high: int, longest_only: bool) -> Iterator[tuple[Spans, np.ndarray]]:
        """Blocks of n-grams, and the row of each. A block is overwritten by the next."""
        count, segment = len(self.units), 0
        each = self.ngrams_per_unit(low, high, longest_only)
        step = max(min(_BLOCK // each, count), 1)
        starts, sizes, rows = np.empty((3, step * each), np.int64)
        layout = self.units.offsets, self.gap, self.segments, self.rows, self.keep_short
        for first in range(0, count, step):
            last = min(first + step, count)
            found, segment = _ngrams(*layout, low, high, longest_only, first, last, segment, starts, sizes, rows)
            yield Spans(self.units.data, starts[:found], sizes[:found]), rows[:found]

    def ngrams_per_unit(self, low: int, high: int, longest_only: bool) -> int:
        """The most n-grams that can start at one unit."""
        if longest_only or low == high:
            return 1
        if high - low > 8:  # a range so wide may be meant as "no limit"
            high = min(high, int(np.diff(self.segments).max(initial=0)))
        return max(high - low + 1, 1)


@kernel
def _pack_tokens(data: np.ndarray, offsets: np.ndarray, shortest: int, starts: np.ndarray, segments: np.ndarray) -> int:
    # No branch depends on the text: the processor would guess wrong at the end of nearly every word.
    count = size = start = characters = 0
    starts[0] = segments[0] = 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            byte = data[uint64(at)]
            data[uint64(size)] = byte
            size += 1
            space = byte == 32
            kept = space & (characters >= shortest)
            start = choose(kept, size, start)
            size = choose(space, start, size)
            count += kept
            starts[uint64(count)] = start
            characters = choose(space, 0, characters + (byte & 0xC0 != 0x80))
        segments[row + 1] = count
    return count


@kernel
def _pack_characters(data: np.ndarray, offsets: np.ndarray, starts: np.ndarray, segments: np.ndarray) -> int:
    count = size = 0
    segments[0] = 0
    for row in range(len(offsets) - 1):
        at, end = offsets[row], offsets[row + 1] - 1
        while at < end:
            byte = data[uint64(at)]
            at += 1
            if byte == WHITE_SPACE:
                after, run = at, 0
                while data[uint64(after - 1)] == WHITE_SPACE:
                    run += 1
                    after += 2
                    while data[uint64(after - 1)] & 0xC0 == 0x80:
                        after += 1
                if run == 1:
                    continue
                byte, at = np.uint8(32), after - 1
            data[uint64(size)] = byte
            starts[uint64(count)] = size
            count += byte & 0xC0 != 0x80
            size += 1
        segments[row + 1] = count
    starts[count] = size
    return count


@kernel
def _pad_tokens(
    tokens: np.ndarray, offsets: np.ndarray, data: np.ndarray, starts: np.ndarray, segments: np.ndarray
) -> int:
    count = size = 0
    segments[0] = 0
    for token in range(len(offsets) - 1):
        for at in range(offsets[token] - 1, offsets[token + 1]):
            byte = tokens[uint64(at)] if at >= 0 else np.uint8(32)  # the space before is the last token's
            data[uint64(size)] = byte
            starts[uint64(count)] = size
            count += byte & 0xC0 != 0x80
            size += 1
        segments[token + 1] = count
    starts[count] = size
    return count


@kernel
def _ngrams(
    offsets: np.ndarray,
    gap: int,
    segments: np.ndarray,
    segment_rows: np.ndarray,
    keep_short: bool,
    low: int,
    high: int,
    longest_only: bool,
    unit: int,
    last: int,
    segment: int,
    starts: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    found = 0
    while unit < last:
        while segments[segment + 1] <= unit:
            segment += 1
        end, row = segments[segment + 1], segment_rows[segment]
        shortest = min(low, end - segments[segment]) if keep_short else low
        stop = min(last, end - shortest + 1)
        for n in range(high if longest_only else shortest, high + 1):
            if n > end - unit and not longest_only:
                break
            for first in range(unit, stop if longest_only else min(stop, end - n + 1)):
                start = offsets[uint64(first)]
                starts[uint64(found)], rows[uint64(found)] = start, row
                sizes[uint64(found)] = offsets[uint64(min(first + n, end))] - gap - start
                found += 1
        unit = min(end, last)
    return found, segment
