"""Cosine neighbours of sparse or dense rows, without ever holding every pair."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse, vstack

from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.compiled import kernel
from wordlab.runtime.workers import thread_count, threads

QUERY_ROWS = 500
DENSE_CELLS = 10_000_000  # cosines held at a time
# A document finds its neighbours by this many of its terms, which bounds the cost when documents are long.
GRAPH_TERMS = 100
CsrArrays = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, indices and data


def nearest(queries: Any, documents: Any, count: int, skip: np.ndarray | None = None) -> csr_matrix:
    """A row for each query with the cosines of its `count` nearest documents, nearest first.

    Rows must have length 1. `skip` names a document to leave out for each query, usually itself.
    Documents that share no term with a query are not its neighbours, so a row may hold fewer.
    """
    kept = min(count + 1, documents.shape[0])
    if issparse(queries):
        columns, step = documents.T.tocsr(), QUERY_ROWS
    else:
        columns, step = documents.T, _dense_batch(len(documents))
    batches = (queries[start : start + step] for start in range(0, queries.shape[0], step))
    with one_blas_thread():
        cosines = vstack(list(threads(_largest_products, batches, columns, kept)), "csr")
    if skip is not None:
        cosines.data[cosines.indices == np.repeat(skip, np.diff(cosines.indptr))] = 0
    return largest_in_rows(cosines, count)


def nearest_others(X: Any, count: int) -> csr_matrix:
    """What `nearest` gives for every row of X among the other rows. Dense rows take half the arithmetic this way."""
    if issparse(X):
        return nearest(X, X, count, skip=np.arange(X.shape[0]))
    starts, parts = range(0, len(X), _dense_batch(len(X))), thread_count()

    def rank_part(part: int) -> csr_matrix:
        """Each batch is multiplied only with the rows from there on, and a cosine counts for both of its rows."""
        values, columns = _empty_rankings(len(X), count, X.dtype)
        for start in starts[part::parts]:
            _rank_both_ways(X[start : start + starts.step] @ X[start:].T, start, values, columns)
        return _as_matrix(values, columns, len(X))

    with one_blas_thread():
        return largest_in_rows(sum(threads(rank_part, range(min(parts, len(starts))))), count)


def neighbour_links(X: Any, most: int, rows: np.ndarray | None = None) -> csr_matrix:
    """Links from each row of X, or each of `rows`, to its nearest others: `most`, or a quarter of a small corpus.

    A link's weight falls with its rank and ignores the cosine, whose scale differs from one encoder to the next.
    """
    if issparse(X):
        X = largest_in_rows(X, GRAPH_TERMS)
    count = min(max(X.shape[0] // 4, 2), most)
    links = nearest_others(X, count) if rows is None else nearest(X[rows], X, count, skip=rows)
    ranks = np.arange(links.nnz) - np.repeat(links.indptr[:-1], np.diff(links.indptr))
    links.data = (1 / (ranks + 3)).astype(np.float32)
    return links


def largest_in_rows(matrix: Any, count: int) -> csr_matrix:
    """Keeps the `count` largest positive values of each row, largest first; the lower column wins a tie."""
    values, columns = _empty_rankings(matrix.shape[0], count, matrix.dtype)
    if issparse(matrix):
        _rank_sparse(_arrays(matrix, values.dtype), values, columns)
    else:
        _rank_dense(np.ascontiguousarray(matrix), values, columns)
    return _as_matrix(values, columns, matrix.shape[1])


def _dense_batch(documents: int) -> int:
    return min(max(DENSE_CELLS // documents, 1), QUERY_ROWS)


def _largest_products(queries: Any, by_term: Any, count: int) -> csr_matrix:
    """The `count` largest positive values in each row of `queries @ by_term`."""
    if not issparse(queries):
        return largest_in_rows(queries @ by_term, count)
    dtype, documents = np.result_type(queries.dtype, by_term.dtype), by_term.shape[1]
    values, columns = _empty_rankings(queries.shape[0], count, dtype)
    _rank_products(_arrays(queries, dtype), _arrays(by_term, dtype), documents, values, columns)
    return _as_matrix(values, columns, documents)


def _empty_rankings(rows: int, count: int, dtype: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """Values and their columns. The values start at 0, so only a positive one can enter."""
    return np.zeros((rows, count), dtype), np.zeros((rows, count), np.int32)


def _as_matrix(values: np.ndarray, columns: np.ndarray, width: int) -> csr_matrix:
    filled = values > 0
    starts = np.append(0, filled.sum(axis=1).cumsum())
    return csr_matrix((values[filled], columns[filled], starts), (len(values), width))


def _arrays(matrix: csr_matrix, dtype: np.dtype) -> CsrArrays:
    # Unsigned, so that the compiled loop need not test each index for being negative.
    starts, columns = (array.view(f"u{array.itemsize}") for array in (matrix.indptr, matrix.indices))
    return starts, columns, matrix.data.astype(dtype, copy=False)


@kernel
def _rank_dense(matrix: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
    for row in range(len(matrix)):
        best, best_columns = values[row], columns[row]
        least = best[-1]
        for column in range(matrix.shape[1]):
            if matrix[row, column] > least:
                _insert(best, best_columns, matrix[row, column], column)
                least = best[-1]


@kernel
def _rank_both_ways(products: np.ndarray, first: int, values: np.ndarray, columns: np.ndarray) -> None:
    """`products` is the part of a symmetric matrix that starts at row and column `first`."""
    values, columns = values[first:], columns[first:]
    least = values[:, -1].copy()  # side by side in memory, since nearly every product only fails this test
    for row in range(len(products)):
        for other in range(row + 1, products.shape[1]):
            product = products[row, other]
            if product > least[row]:
                _insert(values[row], columns[row], product, first + other)
                least[row] = values[row, -1]
            if product > least[other]:
                _insert(values[other], columns[other], product, first + row)
                least[other] = values[other, -1]


@kernel
def _rank_sparse(matrix: CsrArrays, values: np.ndarray, columns: np.ndarray) -> None:
    starts, indices, data = matrix
    for row in range(len(values)):
        best, best_columns = values[row], columns[row]
        for at in range(starts[row], starts[row + 1]):
            if _outranks(data[at], indices[at], best[-1], best_columns[-1]):
                _insert(best, best_columns, data[at], indices[at])


@kernel
def _rank_products(
    queries: CsrArrays, by_term: CsrArrays, document_count: int, values: np.ndarray, columns: np.ndarray
) -> None:
    query_starts, query_terms, query_weights = queries
    term_starts, documents, weights = by_term
    sums = np.zeros(document_count, values.dtype)
    for query in range(len(values)):
        entries = range(query_starts[query], query_starts[query + 1])
        additions = 0
        for entry in entries:
            term, weight = query_terms[entry], query_weights[entry]
            additions += term_starts[term + 1] - term_starts[term]
            for place in range(term_starts[term], term_starts[term + 1]):
                sums[documents[place]] += weight * weights[place]
        # Read and clear the sums, by whichever way is shorter: over all documents, or over those added to.
        best, best_columns = values[query], columns[query]
        if additions >= document_count:
            for document in range(document_count):
                if sums[document] > best[-1]:
                    _insert(best, best_columns, sums[document], document)
            sums[:] = 0
            continue
        for entry in entries:
            term = query_terms[entry]
            for place in range(term_starts[term], term_starts[term + 1]):
                document = documents[place]
                if _outranks(sums[document], document, best[-1], best_columns[-1]):
                    _insert(best, best_columns, sums[document], document)
                sums[document] = 0


@kernel(inline="always")
def _outranks(value: float, column: int, other_value: float, other_column: int) -> bool:
    return value > other_value or (value == other_value and column < other_column)


@kernel(inline="always")
def _insert(values: np.ndarray, columns: np.ndarray, value: float, column: int) -> None:
    """Put an entry in its place in a ranking, whose last entry falls out."""
    place = len(values) - 1
    while place > 0 and _outranks(value, column, values[place - 1], columns[place - 1]):
        values[place], columns[place] = values[place - 1], columns[place - 1]
        place -= 1
    values[place], columns[place] = value, column
