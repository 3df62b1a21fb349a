"""Naive Bayes: sums by class, log ratios, and the two classifiers that follow from them."""

import numpy as np
from scipy.sparse import csr_matrix

# Up to this many labels, slicing out each one's rows is quicker than one sparse product.
FEW_LABELS = 64


def class_sums(X: csr_matrix, positive: np.ndarray) -> np.ndarray:
    """Terms by labels: the sum of each column over the rows that have the label."""
    dtype = np.promote_types(X.dtype, np.float32)
    if positive.shape[1] > FEW_LABELS:
        return (csr_matrix(positive.T, dtype=dtype) @ X).toarray().T
    sums = np.empty((positive.shape[1], X.shape[1]), dtype)
    for label, has in enumerate(positive.T):
        chosen = X[has]
        sums[label] = chosen.T @ np.ones(chosen.shape[0], sums.dtype)
    return sums.T


def both_sums(X: csr_matrix, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`class_sums` with each label and without it."""
    inside = class_sums(X, positive)
    outside = (X.T @ np.ones(X.shape[0], inside.dtype))[:, None] - inside
    return inside, np.maximum(outside, 0, out=outside)


def log_ratios(X: csr_matrix, positive: np.ndarray, alpha: float, ratio: str = "mass") -> np.ndarray:
    """Terms by labels: the log of a term's rate with the label over its rate without.

    A rate is a share of the side's smoothed `mass` (Wang and Manning), or is taken per row (`documents`).
    """
    inside, outside = (sums + alpha for sums in both_sums(X, positive))
    if ratio == "mass":
        balance = outside.sum(axis=0) / inside.sum(axis=0)
    else:
        balance = ((~positive).sum(axis=0) + 1) / (positive.sum(axis=0) + 1)
    inside *= balance
    inside /= outside
    return np.log(inside, out=inside)


def contrasts(X: csr_matrix, positive: np.ndarray, groups: np.ndarray | None, alpha: float) -> np.ndarray:
    """For each term, its largest log ratio, for or against any label, by how many rows hold it.

    With groups, a group's rows count as one, so that a name all over one author's books is still rare.
    """
    if groups is not None:
        keys = np.column_stack([groups, np.packbits(positive, axis=1)])
        _, first, group_ids = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        X = csr_matrix((np.ones(len(group_ids), X.dtype), (group_ids, np.arange(len(group_ids))))) @ X
        positive = positive[first]
    present = csr_matrix((np.ones(X.nnz, np.float32), X.indices, X.indptr), X.shape)
    return np.abs(log_ratios(present, positive, alpha)).max(axis=1)


def interpolate(weights: np.ndarray, beta: float) -> np.ndarray:
    """Pull an NB-SVM's weights towards their mean size, which is to say towards plain naive Bayes."""
    return (1 - beta) * np.abs(weights).mean(axis=0) + beta * weights


def naive_bayes(
    X: csr_matrix, positive: np.ndarray, alpha: float, complement: bool, exclusive: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and intercepts. `exclusive` labels compete; the others each stand against their own absence."""
    # A class that this fold lacks gets half a row, not a score of minus infinity.
    with_label = np.maximum(positive.sum(axis=0), 0.5)
    if exclusive:
        inside, outside = both_sums(X, positive)
        smoothed = (outside if complement else inside) + alpha
        coef = np.log(smoothed / smoothed.sum(axis=0)) * (-1 if complement else 1)
        # Only differences between classes matter; centred, a weight says what the term speaks for.
        coef -= coef.mean(axis=1, keepdims=True)
        prior = np.log(with_label / len(positive))
    else:
        coef = log_ratios(X, positive, alpha)
        prior = np.log(with_label / np.maximum((~positive).sum(axis=0), 0.5))
    return np.ascontiguousarray(coef, np.float32), np.zeros_like(prior) if complement else prior
