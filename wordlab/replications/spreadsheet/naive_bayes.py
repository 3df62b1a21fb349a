"""Naive Bayes as the Data Smart workbook computes it."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

CLOSE_MARGIN = 1.0


def close_calls(sums: np.ndarray, margin: float) -> np.ndarray:
    """True for each row whose two best sums differ by less than `margin`."""
    if sums.shape[1] < 2:
        return np.zeros(len(sums), bool)
    ranked = np.sort(sums, axis=1)
    return ranked[:, -1] - ranked[:, -2] < margin


class SpreadsheetNB(ClassifierMixin, BaseEstimator):
    """Naive Bayes on raw counts, with no prior and a vocabulary for each class.

    `MultinomialNB` adds 1 to a class's total for every term of the shared vocabulary. Here a class
    adds 1 only for the tokens that it has seen, and any other token scores ln(1 / that total).
    A token that no class has seen therefore still counts, in favour of the class with less text:
    give it an all-zero column, or add `unseen_log_prob_` once for each occurrence.
    """

    def __init__(self, close_margin: float = CLOSE_MARGIN) -> None:
        self.close_margin = close_margin

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_non_negative(X, "SpreadsheetNB")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        membership = csr_matrix((np.ones(len(y)), (codes, np.arange(len(y)))))
        self.feature_count_ = (membership @ csr_matrix(X)).toarray()
        self.tokens_seen_ = np.count_nonzero(self.feature_count_, axis=1)
        self.smoothed_total_ = self.feature_count_.sum(axis=1) + self.tokens_seen_
        # A class without a single token would have a total of 0, or of 1 and win every text.
        total = np.where(self.tokens_seen_ > 0, self.smoothed_total_, max(self.smoothed_total_.max(), 1))
        self.unseen_log_prob_ = -np.log(total)
        self.feature_log_prob_ = np.log1p(self.feature_count_) + self.unseen_log_prob_[:, None]
        return self

    def predict_joint_log_proba(self, X: Any) -> np.ndarray:
        """The workbook's sums: a column for each class."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return np.asarray(X @ self.feature_log_prob_.T)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_joint_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def close_calls(self, X: Any) -> np.ndarray:
        return close_calls(self.predict_joint_log_proba(X), self.close_margin)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # the checks' data are not counts
        return tags
