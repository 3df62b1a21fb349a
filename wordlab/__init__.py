"""wordlab: reproducible text mining on DVC and scikit-learn."""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"

# Imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "TextClassifier": "wordlab.api.classifier",
    "TextRegressor": "wordlab.api.regressor",
    "TopicModel": "wordlab.api.topic_model",
    "load": "wordlab.model.saved",
    "Vectorizer": "wordlab.features.vectorizer",
    "LinearSVM": "wordlab.estimators.linear",
    "Logistic": "wordlab.estimators.linear",
    "NBSVM": "wordlab.estimators.linear",
    "SpreadsheetNB": "wordlab.replications.spreadsheet.naive_bayes",
    "LDA": "wordlab.estimators.lda",
    "WordlabError": "wordlab.runtime.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
