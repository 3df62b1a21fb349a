"""What fitting a kind of model gives."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np


class Scorer(Protocol):
    def scores(self, X: Any) -> np.ndarray:
        """Rows by outputs. Two classes may have one output, the second's lead, or one each."""


@dataclass
class Linear:
    """A model that returns this can be saved and explained."""

    coef: np.ndarray  # features by outputs
    intercept: np.ndarray

    def scores(self, X: Any) -> np.ndarray:
        return X @ self.coef + self.intercept


def label_columns(y: np.ndarray, classes: int) -> np.ndarray:
    """Rows by outputs: whether the row has the label. Two classes need one output, for the second."""
    if y.ndim == 2:
        return y.astype(bool)
    return y[:, None] == (np.array([1]) if classes == 2 else np.arange(classes))
