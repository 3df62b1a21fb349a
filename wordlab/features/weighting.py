"""Chooses and weighs the columns of a count matrix, from training rows alone."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from wordlab.features.counts import Counts
from wordlab.features.pruning import keep_columns
from wordlab.features.view_kinds import Arrays
from wordlab.params.features import View, Weighting
from wordlab.runtime.compiled import kernel
from wordlab.runtime.errors import WordlabError

# Compiled code takes the settings as numbers.
_COUNT, _LOG, _BINARY = range(3)
_NO_NORM, _L1, _L2 = range(3)
_TF = {"count": _COUNT, "log": _LOG, "binary": _BINARY}
_NORM = {"none": _NO_NORM, "l1": _L1, "l2": _L2}
_LOG_TF = np.array([0.0] + [1 + math.log(count) for count in range(1, 1024)])


@dataclass
class TermWeighter:
    params: Weighting
    width: int  # of the count matrix
    columns: np.ndarray
    idf: np.ndarray

    @classmethod
    def fit(
        cls,
        counts: Counts,
        rows: np.ndarray | None,
        params: Weighting,
        groups: np.ndarray | None = None,
        view: View | None = None,
    ) -> Self:
        """`groups`, a number for every row of `counts`, is needed by `min_groups`, and `view` to spell stop words."""
        matrix = counts.matrix
        rows = _row_numbers(matrix, rows)
        df, totals = frequencies(matrix, rows)
        allowed = df * _allowed(counts.terms, params, view)
        if params.min_groups > 1:
            allowed *= group_frequencies(matrix, rows, groups) >= params.min_groups
        preferred = np.flatnonzero(_among(counts.terms, params.keep_at_tie)) if params.keep_at_tie else None
        columns = keep_columns(
            allowed, totals, params.min_df, params.max_df * len(rows), params.max_features, preferred
        )
        if not len(columns):
            raise EmptyVocabulary(
                f"No term of view '{params.view}' is left in {len(rows):,} training texts. Check that they hold "
                "words; then lower min_df or min_groups, raise max_df, or count characters (tokens: char_wb)."
            )
        return cls(params, matrix.shape[1], columns, inverse_frequency(df[columns], len(rows), params.idf))

    @classmethod
    def load(cls, params: Weighting, arrays: Arrays, width: int) -> Self:
        columns, idf = arrays["columns"], arrays["idf"]
        if columns.shape != idf.shape or columns.min() < 0 or columns.max() >= width:
            raise ValueError("its columns do not match its terms")
        return cls(params, width, columns, idf)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"columns": self.columns.astype(np.int32), "idf": self.idf}

    @property
    def size(self) -> int:
        return len(self.columns)

    def slopes(self, row: csr_matrix, coef: np.ndarray) -> tuple[np.ndarray, float]:
        """For each column of counts, what one occurrence adds to this row's score."""
        weighted, slopes = self.transform(row), np.zeros(self.width)
        slopes[self.columns[weighted.indices]] = weighted.data * coef[weighted.indices]
        slopes[row.indices] /= row.data
        return slopes, 0.0

    @cached_property
    def _lookup(self) -> np.ndarray:
        # Place and weight side by side, so that a term costs one cache miss.
        lookup = np.zeros(self.width, [("place", np.int32), ("idf", np.float32)])
        lookup["place"] = -1
        lookup["place"][self.columns] = np.arange(len(self.columns))
        lookup["idf"][self.columns] = self.idf
        return lookup

    def transform(self, matrix: csr_matrix, rows: np.ndarray | None = None) -> csr_matrix:
        if matrix.shape[1] != self.width:
            raise ValueError(f"Expected {self.width} columns of counts; got {matrix.shape[1]}.")
        rows = _row_numbers(matrix, rows)
        indptr, indices, data = _arrays(matrix)
        room = int((indptr[rows + 1] - indptr[rows]).sum()) + 1
        values, places, starts = (
            np.empty(room, np.float32),
            np.empty(room, np.int32),
            np.zeros(len(rows) + 1, int),
        )
        tf, norm = _TF[self.params.tf], _NORM[self.params.norm]
        _weigh(indptr, indices, data, rows, self._lookup, tf, norm, values, places.view(np.uint32), starts)
        used = starts[-1]
        ends = starts.astype(np.int32) if used < 2**31 else starts
        return csr_matrix((values[:used], places[:used], ends), shape=(len(rows), len(self.columns)))


class EmptyVocabulary(WordlabError):
    """No term survives a weighting's filters."""


def inverse_frequency(df: np.ndarray, documents: int, kind: str) -> np.ndarray:
    if kind == "none":
        return np.ones(len(df), np.float32)
    smoothing = kind == "smooth"
    return (np.log((documents + smoothing) / (df + smoothing)) + (kind != "textbook")).astype(np.float32)


def frequencies(matrix: csr_matrix, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column, how many of these rows hold it, and how often in all."""
    sums = np.zeros((matrix.shape[1], 2), np.int64)
    _tally(*_arrays(matrix), _row_numbers(matrix, rows), sums)
    return sums[:, 0], sums[:, 1]


def group_frequencies(matrix: csr_matrix, rows: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """For each column, how many groups hold it. Without groups, each row is its own."""
    if groups is None:
        return frequencies(matrix, rows)[0]
    _, codes = np.unique(groups[rows], return_inverse=True)
    membership = csr_matrix((np.ones(len(rows), np.int32), (codes, rows)), (codes.max() + 1, matrix.shape[0]))
    return np.bincount((membership @ matrix).indices, minlength=matrix.shape[1])


def _allowed(terms: pa.Array, params: Weighting, view: View | None) -> np.ndarray:
    allowed = np.ones(len(terms), bool)
    if params.stop_words or params.extra_stop_words:
        from wordlab.features.stop_words import spelled_as_tokens, stop_list

        extra = spelled_as_tokens(params.extra_stop_words, view) if view else params.extra_stop_words
        allowed &= ~_among(terms, [*stop_list(params.stop_words, view), *extra])
    if params.max_ngram:
        import pyarrow.compute as pc

        allowed &= pc.count_substring(terms, " ").to_numpy() < params.max_ngram
    return allowed


def _among(terms: pa.Array, words: list[str] | tuple[str, ...]) -> np.ndarray:
    import pyarrow.compute as pc

    return pc.is_in(terms, pa.array(words, terms.type)).to_numpy(zero_copy_only=False)


def _row_numbers(matrix: csr_matrix, rows: np.ndarray | None) -> np.ndarray:
    return np.arange(matrix.shape[0]) if rows is None else np.ascontiguousarray(rows, np.int64)


def _arrays(matrix: csr_matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # One set of types, so that each loop is compiled once; unsigned indices skip numba's wraparound test.
    indices = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return matrix.indptr.astype(np.int64), indices, matrix.data.astype(np.int32, copy=False)


@kernel
def _tally(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, rows: np.ndarray, sums: np.ndarray) -> None:
    for row in rows:
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            sums[indices[at], 0] += 1
            sums[indices[at], 1] += data[at]


@kernel(error_model="numpy")
def _weigh(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    rows: np.ndarray,
    lookup: np.ndarray,
    tf: int,
    norm: int,
    values: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
) -> None:
    end = np.uint64(0)
    for number in range(len(rows)):
        row, start, size = rows[number], end, 0.0
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            term, count = lookup[indices[at]], np.uint32(data[at])
            if tf == _LOG:
                value = _LOG_TF[count] if count < len(_LOG_TF) else 1 + math.log(count)
            else:
                value = 1.0 if tf == _BINARY else float(count)
            # A dropped term weighs 0 and is written over by the next: no branch to mispredict.
            value *= term.idf
            values[end], places[end] = value, term.place
            end += np.uint64(term.place >= 0)
            size += value * value if norm == _L2 else value
        if norm != _NO_NORM and size > 0:
            factor = np.float32(1 / (math.sqrt(size) if norm == _L2 else size))
            for at in range(start, end):
                values[at] *= factor
        starts[number + 1] = end
