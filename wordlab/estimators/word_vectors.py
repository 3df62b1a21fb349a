"""Fits a model on vectors that are alike for terms of like texts, so that a rare term borrows from its kin."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from wordlab.estimators.margin import Weights
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.errors import WordlabError

MOST_CELLS = 200_000_000  # texts and terms together, times dimensions; each takes about 16 bytes in each thread


def fit_on_vectors(fit: Callable[[csr_matrix], Weights], X: csr_matrix, size: int, seed: int) -> Weights:
    """A text is the weighted sum of its terms' vectors, so the fit comes out as a weight for each term."""
    if sum(X.shape) * min(size, *X.shape) > MOST_CELLS:
        raise WordlabError(
            f"word_vectors: {size} is too many for {X.shape[0]:,} texts and {X.shape[1]:,} terms; their sum times "
            f"the size may be {MOST_CELLS:,}. Use a view of single words, raise min_df, or lower word_vectors."
        )
    with one_blas_thread():
        vectors = word_vectors(X, size, seed)
        texts = X @ vectors
        # To the length of a normalised row, so that C means what it does elsewhere.
        length = np.linalg.norm(texts) / len(texts) ** 0.5 or 1
        fitted = fit(csr_matrix(texts / length))
        return replace(fitted, coef=(vectors @ fitted.coef / length).astype(np.float32))


def word_vectors(X: csr_matrix, size: int, seed: int) -> np.ndarray:
    """Terms by dimensions. Each has length 1: left as the SVD gives it, a rare term's would be too short to count."""
    mass = np.asarray(X.power(2).sum(axis=0)).ravel()
    damped = X.multiply(np.maximum(mass, 1e-12) ** -0.25).tocsr()  # or the commonest terms take every dimension
    _, strengths, directions = randomized_svd(damped, min(size, *X.shape), n_iter=3, random_state=seed)
    vectors = normalize(directions.T * np.sqrt(strengths))
    return normalize(vectors - vectors.mean(axis=0))
