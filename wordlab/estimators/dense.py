"""Linear classifiers for dense vectors, such as an encoder's: centred, of unit length, and a few hundred wide.

Each takes `X` as (rows, features) and `Y` as (rows, classes) of booleans, and returns `coef` as (features, classes)
and `intercept`. `shrinkage` adds that many times the mean variance to every feature's: the more, the less the model
trusts the correlations between features.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

Fitted = tuple[np.ndarray, np.ndarray]

_TINY = 1e-12
_ROUNDING = 1e-6  # keeps a covariance from sums in float32 positive definite
_LEAST_VARIANCE = 0.01  # with one row in each class there is none
_COSINE_TO_LOGIT = 25.0
_NAME_ROWS = 5.0  # how many rows a name is worth, if names point exactly where their classes lie
_UNLABELLED_ROW = 0.5  # what one is worth beside a labelled row
_UNLABELLED_TOTAL = 2.0  # the most that they are all worth, beside all labelled rows
_SELF_TRAINING_ROUNDS = 3
_MAX_ITERATIONS = 40
_CONSTANT_FEATURE = 0.25  # about as large as the rows' widest spread, which L-BFGS needs to converge quickly


def discriminant(X: np.ndarray, Y: np.ndarray, shrinkage: float, exclusive: bool) -> Fitted:
    """Linear discriminant analysis. Unless classes are `exclusive`, each is set against the rows without it."""
    sums, counts = _sums(X, Y)
    means = sums / np.maximum(counts, 1)
    if exclusive:
        coef = _Covariance(X, sums, counts, shrinkage).solve(means)
        return coef, _log_counts(counts) - (coef * means).sum(axis=0) / 2
    total, others = X.sum(axis=0, dtype=np.float64)[:, None], len(X) - counts
    other_means = (total - sums) / np.maximum(others, 1)
    coef = _Covariance(X, total, np.array([len(X)]), shrinkage).solve(means - other_means)
    coef *= (counts > 0) & (others > 0)
    return coef, _log_counts(counts) - _log_counts(others) - (coef * (means + other_means)).sum(axis=0) / 2


def prototypes(
    X: np.ndarray,
    Y: np.ndarray,
    shrinkage: float,
    names: np.ndarray | None = None,
    unlabelled: np.ndarray | None = None,
) -> Fitted:
    """Scores a row by its angle to each class's mean, after whitening by the variation within classes.

    The mean of a few rows is long from noise alone. `discriminant` holds that against the class, and an angle does not.
    `names` has the vector of each class's name, which counts as a few more rows. `unlabelled` rows join the classes
    that they seem to be of.
    """
    sums, counts = _sums(X, Y)
    covariance, intercept = _Covariance(X, sums, counts, shrinkage), _log_counts(counts) / 2

    def directions(class_sums: np.ndarray) -> np.ndarray:
        whitened = covariance.solve(class_sums)
        lengths = np.sqrt(np.maximum((whitened * class_sums).sum(axis=0), _TINY))
        return _COSINE_TO_LOGIT * whitened / lengths * np.sqrt(covariance.added)

    if names is not None:
        sums = sums + _names_as_rows(names.T, sums)
    coef = directions(sums)
    if unlabelled is not None and len(unlabelled):
        worth = min(_UNLABELLED_ROW, _UNLABELLED_TOTAL * len(X) / len(unlabelled))
        for _ in range(_SELF_TRAINING_ROUNDS):
            guesses = softmax(unlabelled @ coef.astype(np.float32) + intercept.astype(np.float32), axis=1)
            coef = directions(sums + worth * (unlabelled.T @ guesses))
    return coef, intercept


def logistic(X: np.ndarray, Y: np.ndarray, C: float, exclusive: bool) -> Fitted:
    """Logistic regression, multinomial if classes are `exclusive`, with scikit-learn's meaning of `C`.

    The intercept is one more weight, drawn towards the classes' log frequencies, so a class without rows stays finite.
    """
    counts = Y.sum(axis=0)
    base_rates = (_log_counts(counts) - (0 if exclusive else _log_counts(len(X) - counts))).astype(np.float32)
    X = np.hstack([X, np.full((len(X), 1), _CONSTANT_FEATURE)], dtype=np.float32)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(X.shape[1], -1).astype(np.float32)
        logits = X @ weights + base_rates
        if exclusive:
            log_fitted = log_softmax(logits, axis=1)
            loss, fitted = -log_fitted[Y].sum(dtype=np.float64), np.exp(log_fitted)
        else:
            loss, fitted = np.logaddexp(0, np.where(Y, -logits, logits)).sum(dtype=np.float64), expit(logits)
        return loss + flat @ flat / (2 * C), (X.T @ (fitted - Y)).ravel() + flat / C

    options = {"maxiter": _MAX_ITERATIONS, "maxcor": 5, "ftol": 1e-4}
    solution = minimize(loss_and_gradient, np.zeros(X.shape[1] * Y.shape[1]), (), "L-BFGS-B", True, options=options)
    weights = solution.x.reshape(X.shape[1], -1)
    return weights[:-1], weights[-1] * _CONSTANT_FEATURE + base_rates


def _sums(X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each class's sum of rows, as (features, classes), and its number of rows."""
    return (X.T @ Y.astype(X.dtype)).astype(np.float64), Y.sum(axis=0)


def _log_counts(counts: np.ndarray) -> np.ndarray:
    return np.log(counts + 0.5)


class _Covariance:
    """Of the rows around their classes' means, shrunk."""

    def __init__(self, X: np.ndarray, sums: np.ndarray, counts: np.ndarray, shrinkage: float) -> None:
        covariance = (X.T @ X - sums / np.maximum(counts, 1) @ sums.T) / len(X)
        self.added = shrinkage * max(np.trace(covariance), _LEAST_VARIANCE) / len(covariance)
        covariance[np.diag_indices_from(covariance)] += self.added + _ROUNDING
        self._factor = cho_factor(covariance, overwrite_a=True, check_finite=False)

    def solve(self, columns: np.ndarray) -> np.ndarray:
        return cho_solve(self._factor, columns, check_finite=False)


def _names_as_rows(names: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Names count by how well they agree with their classes' rows, so codes such as A, B and C count for nothing."""
    names = _unit_columns(names - names.mean(axis=1, keepdims=True))  # what all names share is only that they are names
    agreement = (names * _unit_columns(sums)).sum(axis=0).mean()
    return _NAME_ROWS * max(agreement, 0) * names


def _unit_columns(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.maximum(np.linalg.norm(matrix, axis=0), _TINY)
