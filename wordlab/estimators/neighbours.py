"""Cosine neighbours of sparse rows, without ever holding every pair."""

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sparse_dot_topn import sp_matmul_topn

from wordlab.runtime.workers import threads

QUERY_ROWS = 500


def nearest(queries: csr_matrix, documents: csr_matrix, count: int, skip: np.ndarray | None = None) -> csr_matrix:
    """A row for each query with the cosines of its `count` nearest documents, nearest first.

    Rows must have length 1. `skip` names a document to leave out for each query, usually itself.
    Documents that share no term with a query are not its neighbours, so a row may hold fewer.
    """
    if queries.shape[0] == 1:  # one pass costs far less than an index by term
        found = csr_matrix(documents @ queries.toarray()[0])
    else:
        by_term, wanted = documents.T.tocsr(), min(count + 1, documents.shape[0])
        batches = (queries[start : start + QUERY_ROWS] for start in range(0, queries.shape[0], QUERY_ROWS))
        found = vstack(list(threads(sp_matmul_topn, batches, by_term, wanted)), "csr")
    if skip is not None:
        found.data[found.indices == np.repeat(skip, np.diff(found.indptr))] = 0
    return largest_in_rows(found, count)


def largest_in_rows(matrix: csr_matrix, count: int) -> csr_matrix:
    """Keeps the `count` largest positive values of each row, largest first; the lower column wins a tie."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    kept = order[(np.arange(len(rows)) - matrix.indptr[rows] < count) & (matrix.data[order] > 0)]
    starts = np.searchsorted(rows[kept], np.arange(matrix.shape[0] + 1))
    return csr_matrix((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)
