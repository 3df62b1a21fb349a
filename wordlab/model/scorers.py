"""What fitting a kind of model gives."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from wordlab.metrics.target_kinds import TARGET_KINDS, TargetKind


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
    return _target(y, classes).output_targets(y, classes)


def class_columns(y: np.ndarray, classes: int) -> np.ndarray:
    """The same with a column for each class, even if there are two."""
    return _target(y, classes).indicator(y, classes)


def _target(y: np.ndarray, classes: int) -> TargetKind:
    return TARGET_KINDS["multilabel" if y.ndim == 2 else "binary" if classes == 2 else "multiclass"]
