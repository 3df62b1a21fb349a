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
    coef, level = sparse_ridge(X, y, 0.7, intercept)
    np.testing.assert_allclose([*coef, level], [*reference.coef_, reference.intercept_], atol=1e-7)
