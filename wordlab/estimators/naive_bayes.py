"""Naive Bayes: sums by class, log ratios, and the two classifiers that follow from them."""

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.runtime.compiled import kernel


def class_sums(X: csr_matrix, positive: np.ndarray) -> np.ndarray:
    """Terms by labels: the sum of each column over the rows that have the label."""
    dtype = np.promote_types(X.dtype, np.float32)
    sums, indices = np.zeros((positive.shape[1], X.shape[1]), dtype), X.indices.astype(np.int32, copy=False)
    arrays = X.indptr.astype(np.uint64), indices.view(np.uint32), X.data.astype(dtype, copy=False)
    _add_rows(*arrays, np.argwhere(positive), sums)
    return sums.T


def both_sums(X: csr_matrix, positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`class_sums` with each label and without it."""
    # One more label, which every row has, gives the totals in the same pass.
    sums = class_sums(X, np.column_stack([positive, np.ones(len(positive), bool)]))
    inside = sums[:, :-1]
    outside = sums[:, -1:] - inside
    return inside, np.maximum(outside, 0, out=outside)


@kernel
def _add_rows(starts: np.ndarray, terms: np.ndarray, values: np.ndarray, pairs: np.ndarray, sums: np.ndarray) -> None:
    """`pairs` lists each row with each of its labels."""
    for pair in range(len(pairs)):
        row, own = pairs[pair, 0], sums[pairs[pair, 1]]
        for at in range(starts[row], starts[row + 1]):
            own[terms[at]] += values[at]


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
