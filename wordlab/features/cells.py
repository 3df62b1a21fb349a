"""Counts on their way to a matrix. A cell is one number, row | term | count, so a plain sort orders them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numba import uint64
from numpy.typing import DTypeLike
from scipy.sparse import csr_matrix

from wordlab.features.intrinsics import choose, kernel, prefetch
from wordlab.features.strings import Spans, offsets_of
from wordlab.features.units import Units

_COUNT_BITS, _TERM_BITS = 17, 31
_ROW_SHIFT = _COUNT_BITS + _TERM_BITS
_COUNT_MASK, _TERM_MASK = (1 << _COUNT_BITS) - 1, (1 << _TERM_BITS) - 1
MOST_ROWS = 1 << (63 - _ROW_SHIFT)
SAME_COLUMNS = np.empty((0, 1), np.int32)  # for `to_rows`: each term's number is its column


@dataclass
class Rows:
    """Some rows of a sparse matrix."""

    sizes: np.ndarray
    columns: np.ndarray
    counts: np.ndarray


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


def to_rows(cells: np.ndarray, height: int, columns: np.ndarray) -> Rows:
    """Rows from sorted cells. A cell counts towards each of `columns[term]` that is not -1."""
    most = len(cells) * columns.shape[1] + 1
    sizes, (indices, counts) = np.zeros(height, np.int64), np.empty((2, most), np.int32)
    count = _to_rows(cells, columns, np.empty((2, columns.shape[1]), np.int64), sizes, indices, counts)
    return Rows(sizes, indices[:count], counts[:count])


def stack(parts: Iterable[Rows], most: int, width: int, dtype: DTypeLike) -> csr_matrix:
    """One matrix, filled as the parts arrive. Room for `most` entries costs nothing until it is written."""
    indices, data = np.empty(most, np.int32), np.empty(most, dtype)
    sizes, count = [np.empty(0, np.int64)], 0
    for part in parts:
        end = count + len(part.columns)
        indices[count:end], data[count:end], count = part.columns, part.counts, end
        sizes.append(part.sizes)
    indices.resize(count, refcheck=False)
    data.resize(count, refcheck=False)
    indptr = offsets_of(np.concatenate(sizes)).astype(np.int32 if count < 2**31 else np.int64)
    matrix = csr_matrix((data, indices, indptr), shape=(len(indptr) - 1, width))
    matrix.has_canonical_format = True
    return matrix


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
    # Sorted terms that share a prefix are neighbours, so each level needs only its latest column and entry.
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
                    entry = choose(new, count, latest[1, level])
                    indices[uint64(count)], counts[uint64(count)] = column, 0
                    counts[uint64(entry)] += amount
                    latest[0, level], latest[1, level] = column, entry
                    count += new
            i += 1
        sizes[row] = count - first
    return count
