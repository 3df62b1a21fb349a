"""Cuts rows into folds that share the classes evenly and keep related rows together."""

import numpy as np
from scipy.sparse import coo_matrix


def join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each row, shared by rows that either numbering puts together, directly or by a chain."""
    from scipy.sparse.csgraph import connected_components

    first, second = (np.unique(numbers, return_inverse=True)[1] for numbers in (first, second))
    links = coo_matrix((np.ones(len(first), bool), (first, len(first) + second)), (2 * len(first),) * 2)
    return connected_components(links, directed=False)[1][first]


def strata(y: np.ndarray) -> np.ndarray:
    """What to spread evenly: the class, the rarest of several labels, or nothing for a number."""
    if y.ndim == 2:
        rarest_first = np.argsort(y.sum(axis=0), kind="stable")
        return np.column_stack([y[:, rarest_first], np.ones(len(y), y.dtype)]).argmax(axis=1)
    return np.zeros(len(y), int) if y.dtype.kind == "f" else y


def assign_folds(
    y: np.ndarray, units: np.ndarray, count: int, seed: int, order: np.ndarray | None = None
) -> np.ndarray:
    """A fold for each row, numbered from 0; fewer than `count` when units are few. A unit is never divided.

    Each stratum's units are lined up, at random or by `order`, and the line is cut into equal stretches.
    """
    _, first, unit, sizes = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
    # Drawn by row, so that the folds do not depend on how the units happen to be numbered.
    chance = np.random.default_rng(seed).permutation(len(y))[first]
    stratum = strata(y)[first]
    line = np.lexsort((chance, chance if order is None else order[first], stratum))
    totals = np.bincount(stratum, sizes)
    middle = np.cumsum(sizes[line]) - sizes[line] / 2 - (np.cumsum(totals) - totals)[stratum[line]]
    stretch = (middle / totals[stratum[line]] * count).astype(int)
    folds = np.empty(len(line), int)
    # Turned by the stratum, or every class of one row would land in the middle fold.
    folds[line] = (stretch + (stratum[line] if order is None else 0)) % count
    return np.unique(folds, return_inverse=True)[1][unit]
