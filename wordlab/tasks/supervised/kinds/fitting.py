"""What estimators/linear.py still calls."""

from typing import Any

from wordlab.estimators.margin import Weights
from wordlab.tasks.supervised.kinds.scorers import Linear as Linear
from wordlab.tasks.supervised.kinds.scorers import label_columns as label_columns


def fit_linear(candidate: Any, X: Any, y: Any, classes: int) -> Any:
    return candidate.model_kind.fit(candidate, X, y, classes)


def fit_margin(candidate: Any, X: Any, positive: Any) -> Weights:
    fitted = fit_linear(candidate, X, positive, positive.shape[1])
    return Weights(fitted.coef, fitted.intercept)
