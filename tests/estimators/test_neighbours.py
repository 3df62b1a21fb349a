import numpy as np
import pytest
from scipy.sparse import csr_matrix, random_array
from sklearn.preprocessing import normalize

from wordlab.estimators import neighbours as similarity
from wordlab.estimators.neighbours import largest_in_rows, nearest, nearest_others


@pytest.mark.slow
@pytest.mark.parametrize("queries", [1, 40])
def test_neighbours_equal_those_of_the_full_matrix(queries, monkeypatch):
    monkeypatch.setattr(similarity, "QUERY_ROWS", 7)
    X = normalize(csr_matrix(random_array((40, 30), density=0.3, rng=0)))
    cosines = (X @ X.T).toarray()
    np.fill_diagonal(cosines, 0)
    neighbours = nearest(X[:queries], X, 4, skip=np.arange(queries))
    expected = np.argsort(-cosines)[:queries, :4]
    assert neighbours.indices.tolist() == expected.ravel().tolist()
    np.testing.assert_allclose(neighbours.data, np.take_along_axis(cosines[:queries], expected, 1).ravel())


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("density", [0.01, 0.4])
def test_ties_and_short_rows_are_as_in_the_full_product(density, dtype):
    X = (csr_matrix(random_array((200, 60), density=density, rng=1)) > 0).astype(dtype)  # whole numbers tie exactly
    neighbours, expected = nearest(X, X, 5), largest_in_rows(X @ X.T, 5)
    assert neighbours.dtype == dtype
    for part in ("indptr", "indices", "data"):
        assert getattr(neighbours, part).tolist() == getattr(expected, part).tolist()


def test_documents_that_share_no_term_are_not_neighbours():
    X = csr_matrix([[1.0, 0], [1, 0], [0, 1], [0, 0]])
    neighbours = nearest(X, X, 10, skip=np.arange(4))
    assert neighbours.toarray().tolist() == [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]
    assert neighbours.nnz == 2


def test_the_lower_column_wins_a_tie():
    kept = largest_in_rows(csr_matrix([[2.0, 5, 2, 2], [0, 0, 0, 0], [0, 0, 1, 0]]), 2)
    assert (kept.indices.tolist(), kept.indptr.tolist()) == ([1, 0, 2], [0, 2, 2, 3])


def test_dense_rows_are_ranked_as_sparse_ones_are():
    values = np.random.default_rng(0).integers(-2, 4, (30, 12)).astype(float)
    expected = [[column for column in np.argsort(-row, kind="stable")[:5] if row[column] > 0] for row in values]
    for matrix in (values, np.asfortranarray(values), csr_matrix(values)):
        kept = largest_in_rows(matrix, 5)
        assert [columns.tolist() for columns in np.split(kept.indices, kept.indptr[1:-1])] == expected


@pytest.mark.parametrize("thread_count", [1, 2, 3])
@pytest.mark.parametrize("rows", [2, 7, 50])
def test_half_the_products_give_the_neighbours_of_the_whole(rows, thread_count, monkeypatch):
    monkeypatch.setattr(similarity, "QUERY_ROWS", 7)
    monkeypatch.setenv("WORDLAB_THREADS", str(thread_count))
    X = np.random.default_rng(0).integers(-1, 3, (rows, 6)).astype(np.float32)  # whole numbers tie exactly
    products = X @ X.T
    np.fill_diagonal(products, 0)
    neighbours, expected = nearest_others(X, 4), largest_in_rows(products, 4)
    for part in ("indptr", "indices", "data"):
        assert getattr(neighbours, part).tolist() == getattr(expected, part).tolist()
