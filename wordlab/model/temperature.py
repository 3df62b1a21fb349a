"""Among many classes, one temperature leaves middling answers too shy and strong ones too sure.

So the logits get a factor that depends on the probability of the likeliest class.
"""

import numpy as np

KNOTS = np.array([0, 0.5, 0.9, 0.99, 0.999, 1])  # dense near 1, where most answers lie and most logits differ
_BOUNDS = 0.1, 10.0


def factors(logits: np.ndarray, knots: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each row's factor. It is positive, so it never changes the order of the classes."""
    return np.interp(_confidence(logits)[0], knots, values)[:, None]


def fit_inverse_temperatures(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The factor at each of KNOTS that makes the answers near it as sure, on average, as they are right.

    Log loss would not: it attends to the wrong classes' shares too, and leaves the answer overconfident.
    """
    from scipy.optimize import least_squares

    right = logits.argmax(axis=1) == y
    unscaled = _confidence(logits)[0]
    nearness = np.column_stack([np.interp(unscaled, KNOTS, knot) for knot in np.eye(len(KNOTS))])

    def gaps(values: np.ndarray) -> np.ndarray:
        sure = _confidence(logits * (nearness @ values)[:, None])[0]
        return nearness.T @ (sure - right) + values - 1  # a knot with no answers near it stays at 1

    def slopes(values: np.ndarray) -> np.ndarray:
        factor = nearness @ values
        rise = _confidence(logits * factor[:, None])[1] / factor
        return (nearness.T * rise) @ nearness + np.eye(len(KNOTS))

    return least_squares(gaps, np.ones(len(KNOTS)), slopes, _BOUNDS).x


def _confidence(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest class's probability, and its derivative by a factor on the logits."""
    behind = logits - logits.max(axis=1, keepdims=True)
    odds = np.exp(behind)
    sure = 1 / odds.sum(axis=1)
    return sure, -(sure**2) * (odds * behind).sum(axis=1)
