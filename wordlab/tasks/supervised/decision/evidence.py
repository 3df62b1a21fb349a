"""How much some answers prove about a rate, when rows may be copies of each other or come in groups."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import betaincinv

from wordlab.metrics.predictions import Predictions


@dataclass
class Evidence:
    """Held-out answers, each from a model that did not see its row."""

    y_true: np.ndarray
    y_pred: np.ndarray
    probabilities: np.ndarray
    copies: np.ndarray  # a number that a row shares with its copies
    units: np.ndarray  # the same for its copies and its group

    @classmethod
    def of(cls, predictions: Predictions, copies: np.ndarray, units: np.ndarray) -> Self:
        ours = predictions.systems["ours"]
        return cls(predictions.y_true, ours.y_pred, ours.scores, copies, units)

    def only(self, rows: np.ndarray) -> "Evidence":
        return Evidence(**{name: values[rows] for name, values in vars(self).items()})

    def weights(self, among: np.ndarray) -> np.ndarray:
        """Of the rows `among`. A text's copies share one unit of weight."""
        _, text, sizes = np.unique(self.copies[among], return_inverse=True, return_counts=True)
        return 1 / sizes[text]

    def design_effect(self, hits: np.ndarray, among: np.ndarray, weights: np.ndarray) -> float:
        """How many times more the weighted rate varies than it would if no two rows went together; at least 1."""
        hits = hits[among]
        if hits.all() or not hits.any():
            return 1.0
        rate = np.average(hits, weights=weights)
        by_unit = np.bincount(self.units[among], weights * (hits - rate))
        return max(float((by_unit**2).sum() / (weights.sum() * rate * (1 - rate))), 1.0)

    def rate(self, hits: np.ndarray, among: np.ndarray) -> dict[str, Any]:
        """The share of hits in the rows `among`, with a 95% interval."""
        rows = int(among.sum())
        if not rows:
            return {"value": None, "low": None, "high": None, "rows": 0}
        value = float(hits[among].mean())
        trials = min(rows / self.design_effect(hits, among, np.ones(rows)), self.weights(among).sum())
        low, high = lower_bound(value, trials, 0.025), 1 - lower_bound(1 - value, trials, 0.025)
        return {"value": value, "low": float(low), "high": float(high), "rows": rows}


def lower_bound(rate: np.ndarray | float, trials: np.ndarray | float, risk: float) -> np.ndarray:
    """Clopper and Pearson's exact bound: the true rate lies below it with a chance of at most `risk`."""
    hits = np.multiply(rate, trials)
    return np.where(hits > 0, betaincinv(np.maximum(hits, 1e-9), trials - hits + 1, risk), 0.0)
