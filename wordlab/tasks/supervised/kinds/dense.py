"""Fits the kinds of model that are made for dense views."""

import numpy as np

from wordlab.estimators import dense
from wordlab.model.candidate import Candidate
from wordlab.model.kinds import Hints
from wordlab.model.scorers import Linear, class_columns, label_columns
from wordlab.runtime.blas import one_blas_thread


@one_blas_thread()
def fit_discriminant(candidate: Candidate, X: np.ndarray, y: np.ndarray, classes: int) -> Linear:
    return _linear(dense.discriminant(X, class_columns(y, classes), candidate.alpha, exclusive=y.ndim == 1), y)


@one_blas_thread()
def fit_prototypes(
    candidate: Candidate, X: np.ndarray, y: np.ndarray, classes: int, hints: Hints | None = None
) -> Linear:
    hints = hints or Hints()
    if y.ndim == 2:  # labels that do not compete have no nearest one
        return fit_discriminant(candidate, X, y, classes)
    return _linear(dense.prototypes(X, class_columns(y, classes), candidate.alpha, hints.names, hints.unlabelled), y)


@one_blas_thread()
def fit_logistic(candidate: Candidate, X: np.ndarray, y: np.ndarray, classes: int) -> Linear:
    exclusive = y.ndim == 1 and classes > 2
    return _linear(dense.logistic(X, label_columns(y, classes), candidate.C, exclusive), y)


def _linear(fitted: dense.Fitted, y: np.ndarray) -> Linear:
    coef, intercept = fitted
    if y.ndim == 1 and len(intercept) > 1:  # what competing classes share decides nothing, and would blur `explain`
        coef, intercept = coef - coef.mean(axis=1, keepdims=True), intercept - intercept.mean()
    return Linear(np.ascontiguousarray(coef, np.float32), intercept.astype(np.float32))
