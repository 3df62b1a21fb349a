"""Texts as runs of tokens (words or characters), packed so that every n-gram is one stretch of bytes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import uint64

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.string_table import StringTable
from wordlab.features.counting.utf8 import SPACE, WHITE_SPACE_TAG, starts_character
from wordlab.features.strings import Strings, offsets_of_lengths
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING, choose

_BLOCK = 1 << 15  # n-grams handled at a time, so that they stay in the cache


@dataclass
class PackedTokens:
    """Each word is followed by one space (`gap` is 1); characters follow each other (`gap` is 0).

    N-grams stay within a segment, which is a text, or for `char_wb` a word.
    """

    tokens: Strings
    gap: int
    segments: np.ndarray  # the first token of each, then the number of tokens
    rows: np.ndarray  # the text that each segment belongs to
    keep_short: bool = False  # a segment too short for any n-gram counts as one

    def __len__(self) -> int:
        return len(self.tokens)

    @classmethod
    def of_lists(cls, documents: list[list[str]], joint: str = " ") -> Self:
        tokens = Strings.of([token + joint for document in documents for token in document])
        return cls(tokens, len(joint), offsets_of_lengths(documents), np.arange(len(documents)))

    @classmethod
    def between_spaces(cls, rewritten: Strings, shortest: int) -> Self:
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
        size = self.tokens.offsets[-1] + len(self.tokens)
        data, starts = np.empty(size + PADDING, np.uint8), np.empty(size + 1, np.int64)
        segments = np.empty(len(self.tokens) + 1, np.int64)
        count = _pad_tokens(self.tokens.data, self.tokens.offsets, data, starts, segments)
        rows = self.rows.repeat(self.segments[1:] - self.segments[:-1])
        return type(self)(Strings(data, starts[: count + 1]), 0, segments, rows, keep_short=True)

    def without(self, stop_words: StringTable) -> Self:
        tokens = Spans.of(self.tokens)
        kept = np.flatnonzero(stop_words.find(replace(tokens, sizes=tokens.sizes - self.gap)) < 0)
        return replace(self, tokens=tokens[kept].gather(), segments=kept.searchsorted(self.segments))

    def ngrams(self, low: int, high: int, longest_only: bool) -> Iterator[tuple[Spans, np.ndarray]]:
        """Blocks of n-grams, and the row of each. A block is overwritten by the next."""
        count, segment = len(self.tokens), 0
        each = self.ngrams_per_token(low, high, longest_only)
        step = max(min(_BLOCK // each, count), 1)
        starts, sizes, rows = np.empty((3, step * each), np.int64)
        layout = self.tokens.offsets, self.gap, self.segments, self.rows, self.keep_short
        for first in range(0, count, step):
            last = min(first + step, count)
            written, segment = _ngrams(*layout, low, high, longest_only, first, last, segment, starts, sizes, rows)
            yield Spans(self.tokens.data, starts[:written], sizes[:written]), rows[:written]

    def ngrams_per_token(self, low: int, high: int, longest_only: bool) -> int:
        """The most n-grams that can start at one token."""
        if longest_only or low == high:
            return 1
        if high - low > 8:  # a range so wide may be meant as "no limit"
            high = min(high, int(np.diff(self.segments).max(initial=0)))
        return max(high - low + 1, 1)


@kernel
def _pack_tokens(data: np.ndarray, offsets: np.ndarray, shortest: int, starts: np.ndarray, segments: np.ndarray) -> int:
    # No branch depends on the text: the processor would guess wrong at the end of nearly every word.
    count = size = token_start = length = 0
    starts[0] = segments[0] = 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            byte = data[uint64(at)]
            data[uint64(size)] = byte
            size += 1
            is_space = byte == SPACE
            ends_token = is_space & (length >= shortest)
            token_start = choose(ends_token, size, token_start)
            size = choose(is_space, token_start, size)  # goes back over a second space, or a token that is too short
            count += ends_token
            starts[uint64(count)] = token_start
            length = choose(is_space, 0, length + starts_character(byte))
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
            if byte == WHITE_SPACE_TAG:
                after, run = at, 0
                while data[uint64(after - 1)] == WHITE_SPACE_TAG:
                    run += 1
                    after += 2  # past the tag, and the first byte of its character
                    while not starts_character(data[uint64(after - 1)]):
                        after += 1
                if run == 1:  # it stays what it is
                    continue
                byte, at = np.uint8(SPACE), after - 1
            data[uint64(size)] = byte
            starts[uint64(count)] = size
            count += starts_character(byte)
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
            byte = tokens[uint64(at)] if at >= 0 else np.uint8(SPACE)  # the space before is the last token's
            data[uint64(size)] = byte
            starts[uint64(count)] = size
            count += starts_character(byte)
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
    token: int,
    last: int,
    segment: int,
    starts: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    written = 0
    while token < last:
        while segments[segment + 1] <= token:
            segment += 1
        end, row = segments[segment + 1], segment_rows[segment]
        shortest = min(low, end - segments[segment]) if keep_short else low
        stop = min(last, end - shortest + 1)
        for n in range(high if longest_only else shortest, high + 1):
            if n > end - token and not longest_only:
                break
            for first in range(token, stop if longest_only else min(stop, end - n + 1)):
                start = offsets[uint64(first)]
                starts[uint64(written)], rows[uint64(written)] = start, row
                sizes[uint64(written)] = offsets[uint64(min(first + n, end))] - gap - start
                written += 1
        token = min(end, last)
    return written, segment
