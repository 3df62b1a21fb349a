"""Counts on their way to a matrix. Each is packed into one number, row | term | count, so a sort orders them."""

from collections.abc import Callable

import numpy as np
from numba import uint64

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.packed_tokens import PackedTokens
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import choose, prefetch

_COUNT_BITS, _TERM_BITS = 17, 31
_ROW_SHIFT = _COUNT_BITS + _TERM_BITS
_COUNT_MASK, _TERM_MASK = (1 << _COUNT_BITS) - 1, (1 << _TERM_BITS) - 1
MOST_ROWS = 1 << (63 - _ROW_SHIFT)
SAME_COLUMNS = np.empty((0, 1), np.int32)  # as `columns`: each term's number is its column
_NOTHING, _NO_SIZES = np.empty(0, np.int32), np.empty(0, np.int64)
_MOST_OPEN_BITS = 18  # a larger table of open counts would not stay in the cache
_AHEAD = 16  # counts between asking for a term's columns and reading them
_COLUMN, _ENTRY, _TOTAL = range(3)  # what `_to_rows` remembers for each size of n-gram


def tally(
    tokens: PackedTokens, ngrams: tuple[int, int], longest_only: bool, number: Callable[[Spans], np.ndarray]
) -> np.ndarray:
    """The packed counts of the n-grams that `number` knows, in no order. A row and term may have several."""
    most = len(tokens) * tokens.ngrams_per_token(*ngrams, longest_only)
    per_row = most // (int(tokens.rows[-1]) + 1) if most else 0
    open_counts = np.zeros(1 << min((4 * per_row).bit_length(), _MOST_OPEN_BITS), np.int64)
    packed, written = np.empty(most + 1, np.int64), 0
    for spans, rows in tokens.ngrams(*ngrams, longest_only):
        written = _tally(number(spans), rows, open_counts, packed, written)
    return np.concatenate([packed[:written], open_counts[open_counts != 0]])


def row_sizes(packed: np.ndarray, height: int, columns: np.ndarray) -> np.ndarray:
    """How many entries `write_rows` will make of each row."""
    sizes = np.zeros(height, np.int64)
    _to_rows(packed, columns, np.empty((3, columns.shape[1]), np.int64), sizes, _NOTHING, _NOTHING)
    return sizes


def write_rows(packed: np.ndarray, columns: np.ndarray, indices: np.ndarray, counts: np.ndarray) -> int:
    """Sorted counts as a sparse matrix's entries; returns how many. Each goes to every `columns[term]` but -1."""
    return _to_rows(packed, columns, np.empty((3, columns.shape[1]), np.int64), _NO_SIZES, indices, counts)


@kernel(inline="always")
def _term_of(packed: int) -> int:
    return (packed >> _COUNT_BITS) & _TERM_MASK


@kernel
def renumber(packed: np.ndarray, numbers: np.ndarray) -> None:
    for i in range(len(packed)):
        term = _term_of(packed[i])
        packed[i] += (numbers[uint64(term)] - term) << _COUNT_BITS


@kernel
def _tally(terms: np.ndarray, rows: np.ndarray, open_counts: np.ndarray, packed: np.ndarray, written: int) -> int:
    """A count stays open, and grows, until another needs its place or it reaches its top bit. Then it is written."""
    for i in range(len(terms)):
        if terms[i] >= 0:
            place = uint64(terms[i] & (len(open_counts) - 1))
            held = open_counts[place]
            fresh = rows[i] << _ROW_SHIFT | np.int64(terms[i]) << _COUNT_BITS  # this row and term, with a count of 0
            must_close = (held ^ fresh) >> (_COUNT_BITS - 1) != 0
            packed[uint64(written)] = held  # always, to spare a branch; it stays only if `written` moves on
            written += must_close & (held != 0)
            open_counts[place] = choose(must_close, fresh, held) + 1
    return written


@kernel
def _to_rows(
    packed: np.ndarray,
    columns: np.ndarray,
    latest: np.ndarray,
    sizes: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
) -> int:
    # A level is a size of n-gram. Sorted terms that share a prefix are neighbours, so a level needs only its latest.
    levels, entries, i = columns.shape[1], 0, 0
    while i < len(packed):
        row, first = packed[i] >> _ROW_SHIFT, entries
        for level in range(levels):
            latest[_COLUMN, level] = -1
        while i < len(packed) and packed[uint64(i)] >> _ROW_SHIFT == row:
            if i + _AHEAD < len(packed):
                prefetch(columns, _term_of(packed[uint64(i + _AHEAD)]) * levels)
            term, count = _term_of(packed[uint64(i)]), packed[uint64(i)] & _COUNT_MASK
            for level in range(levels):
                column = np.int64(columns[uint64(term), level]) if len(columns) else term
                if column >= 0:
                    is_new = column != latest[_COLUMN, level]
                    if len(indices):
                        entry = choose(is_new, entries, latest[_ENTRY, level])
                        total = choose(is_new, 0, latest[_TOTAL, level]) + count
                        indices[uint64(entry)], counts[uint64(entry)] = column, total
                        latest[_ENTRY, level], latest[_TOTAL, level] = entry, total
                    latest[_COLUMN, level] = column
                    entries += is_new
            i += 1
        if len(sizes):
            sizes[row] = entries - first
    return entries
