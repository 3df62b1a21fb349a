"""Counts on their way to a matrix. A cell is one number, row | term | count, so a plain sort orders them."""

from collections.abc import Callable

import numpy as np
from numba import uint64

from wordlab.features.intrinsics import choose, kernel, prefetch
from wordlab.features.strings import Spans
from wordlab.features.units import Units

_COUNT_BITS, _TERM_BITS = 17, 31
_ROW_SHIFT = _COUNT_BITS + _TERM_BITS
_COUNT_MASK, _TERM_MASK = (1 << _COUNT_BITS) - 1, (1 << _TERM_BITS) - 1
MOST_ROWS = 1 << (63 - _ROW_SHIFT)
SAME_COLUMNS = np.empty((0, 1), np.int32)  # as `columns`: each term's number is its column
_NOTHING, _NO_SIZES = np.empty(0, np.int32), np.empty(0, np.int64)


def tally(
    units: Units, ngrams: tuple[int, int], longest_only: bool, number: Callable[[Spans], np.ndarray]
) -> np.ndarray:
    """The cells of the n-grams that `number` knows, in no order. A row and term may have several."""
    most = len(units.units) * units.ngrams_per_unit(*ngrams, longest_only)
    typical = most // (int(units.rows[-1]) + 1) if most else 0
    recent = np.zeros(1 << min((4 * typical).bit_length(), 18), np.int64)
    cells, count = np.empty(most + 1, np.int64), 0
    for spans, rows in units.ngrams(*ngrams, longest_only):
        count = _tally(number(spans), rows, recent, cells, count)
    return np.concatenate([cells[:count], recent[recent != 0]])


def row_sizes(cells: np.ndarray, height: int, columns: np.ndarray) -> np.ndarray:
    """How many entries `write_rows` will make of each row."""
    sizes = np.zeros(height, np.int64)
    _to_rows(cells, columns, np.empty((3, columns.shape[1]), np.int64), sizes, _NOTHING, _NOTHING)
    return sizes


def write_rows(cells: np.ndarray, columns: np.ndarray, indices: np.ndarray, counts: np.ndarray) -> int:
    """Sorted cells as a sparse matrix's entries; returns how many. A cell counts for each `columns[term]` but -1."""
    return _to_rows(cells, columns, np.empty((3, columns.shape[1]), np.int64), _NO_SIZES, indices, counts)


@kernel
def renumber(cells: np.ndarray, numbers: np.ndarray) -> None:
    for i in range(len(cells)):
        term = (cells[i] >> _COUNT_BITS) & _TERM_MASK
        cells[i] += (numbers[uint64(term)] - term) << _COUNT_BITS


@kernel
def _tally(terms: np.ndarray, rows: np.ndarray, recent: np.ndarray, cells: np.ndarray, count: int) -> int:
    # `recent` is a cache of open cells. One is written out when another needs its place, or when it is full.
    for i in range(len(terms)):
        if terms[i] >= 0:
            place = uint64(terms[i] & (len(recent) - 1))
            old, new = recent[place], rows[i] << _ROW_SHIFT | np.int64(terms[i]) << _COUNT_BITS
            other = (old ^ new) >> (_COUNT_BITS - 1) != 0
            cells[uint64(count)] = old
            count += other & (old != 0)
            recent[place] = choose(other, new, old) + 1
    return count


@kernel
def _to_rows(
    cells: np.ndarray,
    columns: np.ndarray,
    latest: np.ndarray,
    sizes: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
) -> int:
    # Sorted terms that share a prefix are neighbours, so each level needs only its latest column, entry and total.
    levels, count, i = columns.shape[1], 0, 0
    while i < len(cells):
        row, first = cells[i] >> _ROW_SHIFT, count
        for level in range(levels):
            latest[0, level] = -1
        while i < len(cells) and cells[uint64(i)] >> _ROW_SHIFT == row:
            if i + 16 < len(cells):
                prefetch(columns, ((cells[uint64(i + 16)] >> _COUNT_BITS) & _TERM_MASK) * levels)
            term, amount = (cells[uint64(i)] >> _COUNT_BITS) & _TERM_MASK, cells[uint64(i)] & _COUNT_MASK
            for level in range(levels):
                column = np.int64(columns[uint64(term), level]) if len(columns) else term
                if column >= 0:
                    new = column != latest[0, level]
                    if len(indices):
                        entry, total = choose(new, count, latest[1, level]), choose(new, 0, latest[2, level]) + amount
                        indices[uint64(entry)], counts[uint64(entry)] = column, total
                        latest[1, level], latest[2, level] = entry, total
                    latest[0, level] = column
                    count += new
            i += 1
        if len(sizes):
            sizes[row] = count - first
    return count
