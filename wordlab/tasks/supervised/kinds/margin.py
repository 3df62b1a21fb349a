"""The kinds that fit an SVM or a logistic regression for each label."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.margin import Weights, fit_margin, fit_on_ratios
from wordlab.estimators.naive_bayes import log_ratios
from wordlab.model.candidate import Candidate
from wordlab.model.scorers import Linear, label_columns
from wordlab.runtime.deferred import import_lock


def fit_margin_kind(
    candidate: Candidate, X: csr_matrix, y: np.ndarray, classes: int, logistic: bool, on_ratios: bool
) -> Linear:
    positive = label_columns(y, classes)
    fit = partial(_solver(candidate), positive=positive, logistic=logistic)
    if on_ratios:
        ratios = log_ratios(X, positive, candidate.alpha, candidate.ratio)
        weights = fit_on_ratios(partial(fit, X), ratios, candidate.beta)
    elif candidate.word_vectors:
        with import_lock:
            from wordlab.estimators.word_vectors import fit_on_vectors

        weights = fit_on_vectors(fit, X, candidate.word_vectors, candidate.seed)
    else:
        weights = fit(X)
    return Linear(weights.coef, weights.intercept)


def _solver(candidate: Candidate) -> Callable[..., Weights]:
    if candidate.solver == "sklearn":
        # Importing scikit-learn takes longer than most fits, so only those that use it pay.
        with import_lock:
            from wordlab.tasks.supervised.kinds.scikit_learn import fit_liblinear

        return partial(fit_liblinear, candidate)
    return partial(fit_margin, C=candidate.C, intercept=candidate.intercept, tol=candidate.tol, seed=candidate.seed)
