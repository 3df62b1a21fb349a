"""One system's answers for some rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass
class Output:
    """One system's answers. `y_pred` has the form of the truth; `scores` has a column for each class.

    Our model's scores are probabilities. A recipe's only rank, unless its estimator gives probabilities.
    In regression both hold the prediction, on the scale of the fitted target.
    """

    y_pred: np.ndarray
    scores: np.ndarray

    @classmethod
    def from_folds(cls, parts: Sequence[Self], folds: np.ndarray) -> Self:
        """The answers for each fold in turn, put back in the order of the rows."""
        y_pred, scores = [part.y_pred for part in parts], [part.scores for part in parts]
        return cls(in_row_order(y_pred, folds), in_row_order(scores, folds))


def in_row_order(by_fold: Sequence[np.ndarray], folds: np.ndarray) -> np.ndarray:
    """`by_fold` has the rows of each fold in turn, and `folds` the fold of each row."""
    return np.concatenate(by_fold)[np.argsort(np.argsort(folds, kind="stable"))]
