"""Cosine neighbours of sparse or dense rows, without ever holding every pair."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse, vstack

from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.compiled import kernel
from wordlab.runtime.workers import threads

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
        columns, step = documents.T, min(max(DENSE_CELLS // len(documents), 1), QUERY_ROWS)
    batches = (queries[start : start + step] for start in range(0, queries.shape[0], step))
    with one_blas_thread():
        cosines = vstack(list(threads(_largest_products, batches, columns, kept)), "csr")
    if skip is not None:
        cosines.data[cosines.indices == np.repeat(skip, np.diff(cosines.indptr))] = 0
    return largest_in_rows(cosines, count)


def neighbour_links(X: Any, rows: np.ndarray, most: int) -> csr_matrix:
    """Links from each of `rows` to its nearest other rows of X: `most` of them, or a quarter of a small corpus.

    A link's weight falls with its rank and ignores the cosine, whose scale differs from one encoder to the next.
    """
    if issparse(X):
        X = largest_in_rows(X, GRAPH_TERMS)
    links = nearest(X[rows], X, min(max(X.shape[0] // 4, 2), most), skip=rows)
    ranks = np.arange(links.nnz) - np.repeat(links.indptr[:-1], np.diff(links.indptr))
    links.data = (1 / (ranks + 3)).astype(np.float32)
    return links


def largest_in_rows(matrix: csr_matrix, count: int) -> csr_matrix:
    """Keeps the `count` largest positive values of each row, largest first; the lower column wins a tie."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    kept = order[(np.arange(len(rows)) - matrix.indptr[rows] < count) & (matrix.data[order] > 0)]
    starts = np.searchsorted(rows[kept], np.arange(matrix.shape[0] + 1))
    return csr_matrix((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)


def _largest_products(queries: Any, by_term: Any, count: int) -> csr_matrix:
    """The `count` largest positive values in each row of `queries @ by_term`."""
    shape = (queries.shape[0], by_term.shape[1])
    values = np.zeros((shape[0], count), np.result_type(queries.dtype, by_term.dtype))
    columns = np.zeros((shape[0], count), np.int32)
    if issparse(queries):
        _fill_largest(_arrays(queries, values.dtype), _arrays(by_term, values.dtype), shape[1], values, columns)
    else:
        _keep_largest(queries @ by_term, values, columns)
    filled = values > 0
    return csr_matrix((values[filled], columns[filled], np.append(0, filled.sum(axis=1).cumsum())), shape)


def _arrays(matrix: csr_matrix, dtype: np.dtype) -> CsrArrays:
    # Unsigned, so that the compiled loop need not test each index for being negative.
    starts, columns = (array.view(f"u{array.itemsize}") for array in (matrix.indptr, matrix.indices))
    return starts, columns, matrix.data.astype(dtype, copy=False)


@kernel
def _keep_largest(products: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
    for query in range(len(products)):
        best, best_columns = values[query], columns[query]
        for document, product in enumerate(products[query]):
            if product > best[-1]:
                _insert(best, best_columns, product, document)


@kernel
def _fill_largest(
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


@kernel
def _insert(values: np.ndarray, columns: np.ndarray, value: float, column: int) -> None:
    """Put an entry in its place in a ranking, whose last entry falls out."""
    place = len(values) - 1
    while place > 0 and _outranks(value, column, values[place - 1], columns[place - 1]):
        values[place], columns[place] = values[place - 1], columns[place - 1]
        place -= 1
    values[place], columns[place] = value, column
