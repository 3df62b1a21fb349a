"""The held-out answers that a decision rule is chosen on, or judged by."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from wordlab.metrics.evidence import Shares
from wordlab.metrics.predictions import Predictions


@dataclass
class Evidence:
    """Answers beside the truth, each from a model that did not see its row, and which rows go together."""

    y_true: np.ndarray
    y_pred: np.ndarray
    probabilities: np.ndarray
    copies: np.ndarray  # a number that a row shares with its copies
    units: np.ndarray  # the same for its copies and its group
    out_of_fold: bool = False

    @classmethod
    def of(cls, predictions: Predictions, copies: np.ndarray, units: np.ndarray) -> Self:
        ours = predictions.systems["ours"]
        return cls(predictions.y_true, ours.y_pred, ours.scores, copies, units, predictions.out_of_fold)

    def only(self, rows: np.ndarray) -> Self:
        return replace(self, **{name: values[rows] for name, values in vars(self).items() if name != "out_of_fold"})

    @property
    def groups(self) -> int | None:
        """How many groups the rows come in; None if only copies go together."""
        units = len(np.unique(self.units))
        return units if units < len(np.unique(self.copies)) else None

    def rate(self, hits: np.ndarray, among: np.ndarray) -> dict[str, Any]:
        """The share of hits in the rows `among`, with the 95% interval that a study's accuracy would get."""
        rows = int(among.sum())
        if not rows:
            return {"value": None, "low": None, "high": None, "rows": 0}
        share = Shares.running(hits[among], np.ones(rows), self.units[among]).at([-1])
        low, high = (None if np.isnan(end) else end.item() for end in share.interval(self.out_of_fold))
        return {"value": share.values.item(), "low": low, "high": high, "rows": rows}
