"""SVMs and logistic regressions for many labels at once, on plain features or on features times log ratios."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.naive_bayes import interpolate


@dataclass
class Weights:
    coef: np.ndarray  # (features, outputs)
    intercept: np.ndarray  # (outputs,)
    converged: bool = True


def fit_margin(
    X: csr_matrix,
    positive: np.ndarray,
    *,
    C: float,
    logistic: bool,
    intercept: bool,
    tol: float,
    seed: int,
    scale: np.ndarray | None = None,
) -> Weights:
    """Fit each column of `positive` (rows, labels) on its own.

    `scale` (features, labels) multiplies the features for each label. The weights apply to the unscaled features.
    """
    from wordlab.estimators.solver import solve

    return Weights(*solve(X, positive, scale, C, logistic, intercept, tol, seed))


def fit_on_ratios(fit: Callable[..., Weights], ratios: np.ndarray, beta: float) -> Weights:
    """Wang and Manning's NB-SVM: `fit(scale=ratios)`, then for `beta` below 1 pulled towards naive Bayes."""
    scale = ratios.astype(np.float32, copy=False)
    fitted = fit(scale=scale)
    if beta < 1:
        unscaled = np.divide(fitted.coef, scale, out=np.zeros_like(scale), where=scale != 0)
        fitted.coef = scale * interpolate(unscaled, beta)
    return fitted
