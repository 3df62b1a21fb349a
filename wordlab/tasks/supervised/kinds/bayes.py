"""Fits the two kinds of naive Bayes."""

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.naive_bayes import naive_bayes
from wordlab.model.candidate import Candidate
from wordlab.model.scorers import Linear, label_columns


def fit_naive_bayes(candidate: Candidate, X: csr_matrix, y: np.ndarray, classes: int, complement: bool) -> Linear:
    exclusive = y.ndim == 1 and classes > 2
    return Linear(*naive_bayes(X, label_columns(y, classes), candidate.alpha, complement, exclusive))
