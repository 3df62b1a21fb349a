"""k-means on sparse rows, with the starts and the stopping rule of scikit-learn's `KMeans`.

It finds the same clusters unless rounding breaks a tie the other way. It is several times faster, because a term's
weights in all the centres lie side by side in memory, and only the rows that changed cluster are added up again.
"""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils.extmath import row_norms
from sklearn.utils.sparsefuncs import mean_variance_axis

from wordlab.runtime.compiled import kernel

MOST_PASSES = 300
TOLERANCE = 1e-4  # of the centres' movement in one pass, as a share of the columns' mean variance


def sparse_kmeans(X: csr_matrix, clusters: int, starts: int, seed: int) -> np.ndarray:
    """Clusters by columns: the centres of the tightest of `starts` runs."""
    X, chance = X.astype(np.float32, copy=False), np.random.RandomState(seed)
    tolerance = TOLERANCE * mean_variance_axis(X, axis=0)[1].mean()
    by_column, squares = X.T.tocsr(), row_norms(X, squared=True).astype(float)
    runs = (_lloyd(X, X[_spread_rows(X, by_column, squares, clusters, chance)], tolerance) for _ in range(starts))
    return np.ascontiguousarray(min(runs, key=lambda run: run[1])[0].T)


def nearest_centres(X: csr_matrix, centres: np.ndarray) -> np.ndarray:
    return _assign(X.astype(np.float32, copy=False), np.ascontiguousarray(centres.T))[0]


def _spread_rows(
    X: csr_matrix, by_column: csr_matrix, squares: np.ndarray, count: int, chance: np.random.RandomState
) -> list[int]:
    """Greedy k-means++: each next row is the best of a few, drawn with a preference for those far from the others."""

    def distances(rows: np.ndarray) -> np.ndarray:
        return (squares[rows, None] - 2 * (X[rows] @ by_column).toarray() + squares).clip(0)

    chosen = [int(chance.choice(len(squares), p=np.full(len(squares), 1 / len(squares))))]
    least = distances(np.array(chosen))[0]
    while len(chosen) < count:
        draws = chance.uniform(size=2 + int(np.log(count))) * least.sum()
        candidates = np.searchsorted(least.cumsum(), draws).clip(max=len(least) - 1)
        with_each = np.minimum(least, distances(candidates))
        best = with_each.sum(axis=1).argmin()
        chosen.append(int(candidates[best]))
        least = with_each[best]
    return chosen


def _lloyd(X: csr_matrix, start: csr_matrix, tolerance: float) -> tuple[np.ndarray, float]:
    """The centres, as columns by clusters, and how loose the clusters are."""
    centres = start.T.toarray(order="C")
    sums, labels = np.zeros(centres.shape), np.full(X.shape[0], -1, np.int32)
    for _ in range(MOST_PASSES):
        before, (labels, _) = labels, _assign(X, centres)
        # An empty cluster's centre goes to the origin, where it takes the rows that suit no other.
        sizes = np.bincount(labels, minlength=centres.shape[1]).clip(1)
        if _move_centres(*_arrays(X), before, labels, 1 / sizes, sums, centres) <= tolerance:
            break
    return centres, _assign(X, centres)[1]


def _assign(X: csr_matrix, centres: np.ndarray) -> tuple[np.ndarray, float]:
    """Each row's nearest centre, and the sum of the squared distances less the rows' own squares."""
    labels = np.empty(X.shape[0], np.int32)
    return labels, _nearest_centres(*_arrays(X), centres, np.einsum("ij,ij->j", centres, centres), labels)


def _arrays(X: csr_matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return X.indptr.view(f"u{X.indptr.itemsize}"), X.indices.view(f"u{X.indices.itemsize}"), X.data


@kernel(fastmath={"contract"})
def _nearest_centres(
    starts: np.ndarray, terms: np.ndarray, weights: np.ndarray, centres: np.ndarray, norms: np.ndarray, out: np.ndarray
) -> float:
    total, products = 0.0, np.empty(len(norms), np.float32)
    for row in range(len(out)):
        products[:] = 0
        at, end = np.int64(starts[row]), np.int64(starts[row + 1])
        while at + 4 <= end:  # four terms at a time, so that `products` is read and written a quarter as often
            a, b, c, d = centres[terms[at]], centres[terms[at + 1]], centres[terms[at + 2]], centres[terms[at + 3]]
            wa, wb, wc, wd = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for cluster in range(len(products)):
                products[cluster] += wa * a[cluster] + wb * b[cluster] + wc * c[cluster] + wd * d[cluster]
            at += 4
        for rest in range(at, end):
            a, wa = centres[terms[rest]], weights[rest]
            for cluster in range(len(products)):
                products[cluster] += wa * a[cluster]
        least = np.inf
        for cluster in range(len(products)):
            distance = norms[cluster] - 2 * products[cluster]
            if distance < least:
                least, out[row] = distance, cluster
        total += least
    return total


@kernel(fastmath={"reassoc"})
def _move_centres(
    starts: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    before: np.ndarray,
    labels: np.ndarray,
    scales: np.ndarray,
    sums: np.ndarray,
    centres: np.ndarray,
) -> float:
    """Make each centre the mean of its rows, and return the sum of the squares by which they moved."""
    for row in np.flatnonzero(before != labels):
        for at in range(starts[row], starts[row + 1]):
            sums[terms[at], labels[row]] += weights[at]
            if before[row] >= 0:
                sums[terms[at], before[row]] -= weights[at]
    shift = 0.0
    for term in range(len(sums)):
        for cluster in range(len(scales)):
            # What is left when a term's last row has gone is rounding error, and must not count as a weight.
            mean = sums[term, cluster] * scales[cluster] if abs(sums[term, cluster]) > 1e-10 else 0.0
            shift += (mean - centres[term, cluster]) ** 2
            centres[term, cluster] = mean
    return shift
