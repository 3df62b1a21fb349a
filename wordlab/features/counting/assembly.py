"""Fills a sparse matrix from the shards' packed counts, each thread writing its rows straight into place."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_matrix

from wordlab.features.counting.memory import WORTH_RETURNING, give_back
from wordlab.features.counting.packed_counts import write_rows
from wordlab.features.strings import offsets_of
from wordlab.runtime import workers

_COMPILED = np.int32, np.int64, np.float32, np.float64  # other types are cast afterwards


@dataclass
class Rows:
    packed: np.ndarray  # sorted
    sizes: np.ndarray  # the entries in each row


def assemble(parts: list[Rows], columns: np.ndarray, width: int, dtype: DTypeLike) -> csr_matrix:
    """Empties `parts`, so that their counts make way for the matrix."""
    indptr = offsets_of(np.concatenate([np.empty(0, np.int64), *(part.sizes for part in parts)]))
    give_back(8 * indptr[-1])
    indices = np.empty(indptr[-1], np.int32)
    data = np.empty(indptr[-1], dtype if np.dtype(dtype) in _COMPILED else np.int32)

    def write(task: tuple[np.ndarray, slice]) -> None:
        packed, place = task
        write_rows(packed, columns, indices[place], data[place])

    list(workers.threads(write, _handed_over(parts, indptr)))
    arrays = data.astype(dtype, copy=False), indices, indptr.astype(np.int32 if len(data) < 2**31 else np.int64)
    matrix = csr_matrix(arrays, shape=(len(indptr) - 1, width))
    matrix.has_canonical_format = True
    return matrix


def _handed_over(parts: list[Rows], indptr: np.ndarray) -> Iterator[tuple[np.ndarray, slice]]:
    row = freed = 0
    parts.reverse()
    while parts:
        part = parts.pop()
        first, row, freed = row, row + len(part.sizes), freed + part.packed.nbytes
        yield part.packed, slice(indptr[first], indptr[row])
        if freed >= WORTH_RETURNING:
            give_back(freed)
            freed = 0
