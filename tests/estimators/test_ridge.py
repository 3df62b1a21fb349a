import numpy as np
import pytest
from scipy.sparse import random as random_sparse
from sklearn.linear_model import Ridge

from wordlab.estimators.ridge import sparse_ridge


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(40, 200), (200, 40)])
def test_it_gives_scikit_learns_weights(shape, intercept):
    X, y = random_sparse(*shape, 0.2, "csr", random_state=0), np.random.default_rng(0).normal(50, 3, shape[0])
    reference = Ridge(0.7, fit_intercept=intercept).fit(X, y)
    ((coef, level),) = sparse_ridge(X, y, [0.7], intercept)
    np.testing.assert_allclose([*coef, level], [*reference.coef_, reference.intercept_], atol=1e-7)


@pytest.mark.parametrize("shape", [(60, 300), (300, 60)])
def test_an_alpha_gets_the_same_weights_alone_as_among_others(shape):
    X, y = random_sparse(*shape, 0.2, "csr", random_state=1), np.random.default_rng(1).normal(size=shape[0])
    alphas = [30, 0.01, 1]
    for alpha, (coef, level) in zip(alphas, sparse_ridge(X, y, alphas, True), strict=True):
        ((alone, own_level),) = sparse_ridge(X, y, [alpha], True)
        assert [*coef, level] == [*alone, own_level]
        exact = Ridge(alpha, solver="cholesky").fit(X.toarray(), y)
        np.testing.assert_allclose(X @ coef + level, exact.predict(X), atol=2e-3)


@pytest.mark.parametrize("columns", [2, 9])
def test_a_constant_target_and_empty_rows_give_the_mean(columns):
    ((coef, level),) = sparse_ridge(random_sparse(5, columns, 0.5, "csr", random_state=0), np.full(5, 7), [1], True)
    assert (coef.tolist(), level) == ([0] * columns, 7)
    ((coef, level),) = sparse_ridge(random_sparse(5, columns, 0, "csr"), np.arange(5), [1], True)
    assert (coef.tolist(), level) == ([0] * columns, 2)
