"""Arithmetic on a partition of rows, given as each row's group number."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils.extmath import safe_sparse_dot


def members_of(groups: np.ndarray, size: int | None = None) -> csr_matrix:
    """Rows by groups, with a 1 where the row is in the group."""
    rows = len(groups)
    shape = rows, int(groups.max()) + 1 if size is None else size
    return csr_matrix((np.ones(rows, np.float32), groups, np.arange(rows + 1)), shape)


def renumbered(groups: np.ndarray) -> np.ndarray:
    """The same partition, with no number left unused."""
    return np.unique(groups, return_inverse=True)[1]


def group_sums(X: Any, groups: np.ndarray, size: int | None = None) -> np.ndarray:
    """Groups by columns: the sum of each group's rows, which may be sparse."""
    return safe_sparse_dot(members_of(groups, size).T.tocsr(), X, dense_output=True)


def size_ranks(sizes: np.ndarray) -> np.ndarray:
    """Each group's number if the largest comes first."""
    return np.argsort(np.argsort(-sizes, kind="stable"))


def merges(sums: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    """Ward's method by cosine. Yields what each group belongs to: at first itself, then after every merge.

    The pair to merge is the one whose means are closest, with a preference for small groups.
    """
    products, sizes = (sums @ sums.T).astype(float), sizes.astype(float).clip(1e-9)
    parents = np.arange(len(sizes))
    yield parents.copy()
    while len(sizes) > 1:
        lengths = np.sqrt(products.diagonal().clip(1e-18))
        costs = (1 - products / lengths / lengths[:, None]) * sizes * sizes[:, None] / (sizes + sizes[:, None])
        np.fill_diagonal(costs, np.inf)
        kept, gone = sorted(divmod(int(costs.argmin()), len(sizes)))
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        sizes[kept] += sizes[gone]
        products, sizes = np.delete(np.delete(products, gone, 0), gone, 1), np.delete(sizes, gone)
        parents = np.where(parents == gone, kept, parents - (parents > gone))
        yield parents


def silhouette(vectors: np.ndarray, groups: np.ndarray) -> float:
    """The mean silhouette by cosine distance. Rows have length 1, so each group's sum stands for all its members."""
    sizes, rows = np.bincount(groups), np.arange(len(groups))
    cosines = vectors @ group_sums(vectors, groups).T
    within = (1 - (cosines[rows, groups] - 1) / np.maximum(sizes[groups] - 1, 1)).clip(0)
    cosines /= sizes.astype(np.float32)
    cosines[rows, groups] = -1
    between = (1 - cosines.max(axis=1)).clip(0)
    return float(np.mean((sizes[groups] > 1) * (between - within) / np.maximum(within, between).clip(1e-6)))
