"""Fits any candidate to weighted features. Every built-in kind comes out as weights and intercepts."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.naive_bayes import interpolate, log_ratios, naive_bayes
from wordlab.estimators.solver import solve
from wordlab.tasks.supervised.params.candidate import MARGIN_KINDS, Candidate


class Scorer(Protocol):
    def scores(self, X: csr_matrix) -> np.ndarray: ...


@dataclass
class Linear:
    coef: np.ndarray  # terms by outputs
    intercept: np.ndarray
    per_token: np.ndarray | None = None  # added for every token of the text, known or not
    converged: bool = True

    def scores(self, X: csr_matrix) -> np.ndarray:
        return X @ self.coef + self.intercept


def label_columns(y: np.ndarray, classes: int) -> np.ndarray:
    """Rows by outputs: whether the row has the label. Two classes need one output, for the second."""
    if y.ndim == 2:
        return y.astype(bool)
    return y[:, None] == (np.array([1]) if classes == 2 else np.arange(classes))


def fit_linear(candidate: Candidate, X: csr_matrix, y: np.ndarray, classes: int) -> Scorer:
    """`y` holds class numbers, a 0/1 column for each label, or targets (when `classes` is 0)."""
    if candidate.word_vectors and candidate.reads("word_vectors"):
        from wordlab.estimators.word_vectors import fit_on_vectors

        fit = partial(fit_margin, candidate, positive=label_columns(y, classes))
        return fit_on_vectors(fit, X, candidate.word_vectors, candidate.seed)
    if candidate.kind in MARGIN_KINDS:
        return fit_margin(candidate, X, label_columns(y, classes))
    if candidate.kind in ("multinomial_nb", "complement_nb"):
        complement, exclusive = candidate.kind == "complement_nb", y.ndim == 1 and classes > 2
        coef, prior = naive_bayes(X, label_columns(y, classes), candidate.alpha, complement, exclusive)
        return Linear(coef, prior)
    # Importing scikit-learn takes longer than most fits, so only these kinds pay for it.
    from wordlab.tasks.supervised.kinds import adapters

    return adapters.fit_estimator(candidate, X, y, classes)


def fit_margin(candidate: Candidate, X: csr_matrix, positive: np.ndarray) -> Linear:
    """An SVM or a logistic regression for each label, on plain features or on features times log ratios."""
    logistic = candidate.kind.endswith("logistic")
    scale = None
    if candidate.kind.startswith("nb"):
        scale = log_ratios(X, positive, candidate.alpha, candidate.ratio).astype(np.float32, copy=False)
    if candidate.solver == "sklearn":
        from wordlab.tasks.supervised.kinds import adapters

        fitted = adapters.fit_liblinear(candidate, X, positive, scale, logistic)
    else:
        coef, intercept, converged = solve(
            X, positive, scale, candidate.C, logistic, candidate.intercept, candidate.tol, candidate.seed
        )
        fitted = Linear(coef, intercept, converged=converged)
    if scale is not None and candidate.beta < 1:
        weights = np.divide(fitted.coef, scale, out=np.zeros_like(scale), where=scale != 0)
        fitted.coef = scale * interpolate(weights, candidate.beta)
    return fitted
