"""Which rows would teach the model most.

A label teaches much if the model is unsure of its row, if many other unsure rows lie near it, and if no labelled row
does. One measure holds all three: how far the label would lower the variance of a Bayesian linear model's scores,
summed over the unsure rows. Choosing by it is known as I-optimal design. With no labels, it takes typical rows.
"""

import numpy as np
from scipy.linalg import solve

# These were chosen on validation rows of the benchmark's corpora.
CANDIDATES = 500
UNSURE_SHARE = 0.3  # a row's weight falls by a factor of e at the margin that this share of the rows lies within
LABEL_NOISE = 0.5  # the variance of a label, where the prior variance of a score is 1


def uncertainty(margins: np.ndarray) -> np.ndarray:
    """A weight for each row: 1 on the model's boundary, and falling towards 0 away from it."""
    scale = max(float(np.quantile(margins, UNSURE_SHARE)), 1e-6)
    return np.maximum(np.exp(-margins / scale), 1e-9)


def most_instructive(
    pool: np.ndarray, weights: np.ndarray, labelled: np.ndarray, count: int, random: np.random.Generator
) -> list[int]:
    """Positions in `pool`, the best first. Each is chosen as if those before it already had their labels."""
    size = min(len(pool), max(CANDIDATES, 2 * count))
    chances = weights.astype(np.float64)
    candidates = random.choice(len(pool), size, replace=False, p=chances / chances.sum())
    vectors = pool[candidates]

    precision = labelled.T @ labelled / LABEL_NOISE + np.eye(pool.shape[1], dtype=pool.dtype)
    # A row of `influence` says how a candidate's label would move the model's weights.
    influence = solve(precision, vectors.T, assume_a="pos", check_finite=False).T
    reach = influence @ ((pool.T * weights) @ pool)
    worth = np.sqrt(weights[candidates])

    chosen: list[int] = []
    for _ in range(min(count, size)):
        variance = np.einsum("ij,ij->i", influence, vectors) + LABEL_NOISE
        gain = worth * np.einsum("ij,ij->i", reach, influence) / variance
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        # The Sherman-Morrison update: what the best row will teach is no longer to be learnt from its neighbours.
        overlap = (influence @ vectors[best] / variance[best])[:, None]
        influence, reach = influence - overlap * influence[best], reach - overlap * reach[best]
    return candidates[chosen].tolist()
