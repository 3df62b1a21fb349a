"""Ridge regression on sparse rows, by conjugate gradients.

It takes the steps of scikit-learn's `Ridge`, but makes no copies of the matrix to find its means, and needs no lock.
"""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator, cg

TOLERANCE = 1e-4


def sparse_ridge(X: csr_matrix, y: np.ndarray, alpha: float, intercept: bool) -> tuple[np.ndarray, float]:
    """A weight for each column, and the intercept."""
    (rows, columns), y = X.shape, y.astype(float)
    X = csr_matrix((X.data.astype(float), X.indices, X.indptr), X.shape)
    transposed = X.T
    # Centring X would fill it, so the means are taken off each product instead.
    means, level = (transposed @ np.full(rows, 1 / rows), y.mean()) if intercept else (np.zeros(columns), 0.0)

    def to_rows(weights: np.ndarray) -> np.ndarray:
        return X @ weights - means @ weights

    def to_columns(values: np.ndarray) -> np.ndarray:
        return transposed @ values - means * values.sum()

    if columns > rows:  # the dual problem is the smaller
        system = LinearOperator((rows, rows), lambda x: to_rows(to_columns(x)) + alpha * x, dtype=float)
        coef = to_columns(cg(system, y - level, rtol=TOLERANCE)[0])
    else:
        system = LinearOperator((columns, columns), lambda x: to_columns(to_rows(x)) + alpha * x, dtype=float)
        coef = cg(system, to_columns(y - level), rtol=TOLERANCE)[0]
    return coef, float(level - means @ coef)
