"""The model that guides labelling. It fits in a moment, and it works before any row has a label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve

from wordlab.estimators.dense import prototypes

# These were chosen on validation rows of the benchmark's corpora.
RIDGE_PENALTY = 3.0
PROTOTYPE_SHRINKAGE = 3.0
PROTOTYPE_WEIGHT = 0.05  # brings its logits to the scale of the ridge regression's scores
_CONSTANT_FEATURE = 0.3  # stands for the intercept, which is penalised like any weight


@dataclass
class QuickModel:
    """A linear model: the sum of a ridge regression and, where a row has one class, of class prototypes.

    The regression does better with few classes of uneven size, and the prototypes with many classes of few rows.
    """

    coef: np.ndarray  # (features, classes)
    intercept: np.ndarray
    multilabel: bool

    @classmethod
    def fit(cls, X: np.ndarray, Y: np.ndarray, names: np.ndarray, unlabelled: np.ndarray, multilabel: bool) -> Self:
        """`Y` is (rows, classes) of booleans. `names` has a vector for each class's name, like a row of `X`."""
        centre = 0.0 if multilabel else 1 / Y.shape[1]
        coef, intercept = _ridge(X, Y.astype(np.float32) - centre, names)
        if len(X) and not multilabel:
            directions, offsets = prototypes(X, Y, PROTOTYPE_SHRINKAGE, names, unlabelled)
            coef, intercept = coef + PROTOTYPE_WEIGHT * directions, intercept + PROTOTYPE_WEIGHT * offsets
        return cls(coef.astype(np.float32), intercept.astype(np.float32), multilabel)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """With several labels a row, a label applies where its score is above 0."""
        return X @ self.coef + self.intercept - (0.5 if self.multilabel else 0)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Booleans in the form of `Y`."""
        return decide(self.scores(X), self.multilabel)

    def margins(self, X: np.ndarray) -> np.ndarray:
        """How far each row is from getting another answer."""
        scores = self.scores(X)
        if self.multilabel:
            return np.abs(scores).min(axis=1)
        best_two = np.partition(scores, -2, axis=1)[:, -2:]
        return best_two[:, 1] - best_two[:, 0]


def decide(scores: np.ndarray, multilabel: bool) -> np.ndarray:
    return scores > 0 if multilabel else scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1])


def _ridge(X: np.ndarray, targets: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge regression whose weights are drawn towards the class names, not towards zero."""
    prior = _weights_from_names(X, targets, names)
    extended = np.column_stack([X, np.full(len(X), _CONSTANT_FEATURE, X.dtype)])
    gram = extended.T @ extended + RIDGE_PENALTY * np.eye(extended.shape[1], dtype=X.dtype)
    weights = solve(gram, extended.T @ (targets - X @ prior), assume_a="pos", check_finite=False)
    return prior + weights[:-1], weights[-1] * _CONSTANT_FEATURE


def _weights_from_names(X: np.ndarray, targets: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Names count only as far as they predict the labels, so codes such as A, B and C soon count for nothing."""
    distinct = names - names.mean(axis=0)
    directions = (distinct / np.maximum(np.linalg.norm(distinct, axis=1, keepdims=True), 1e-9)).T
    if not len(X):
        return directions
    predicted = X @ directions
    predicted -= predicted.mean(axis=0)
    doubt = 0.1  # with next to no rows, the slope stays at 1
    slope = ((predicted * targets).sum() + doubt) / ((predicted**2).sum() + doubt)
    return float(np.clip(slope, 0, 1)) * directions
