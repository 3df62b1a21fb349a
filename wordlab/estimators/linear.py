"""scikit-learn estimators over our own solver."""

import warnings
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numba import njit
from scipy.sparse import csr_matrix, issparse
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, check_non_negative, column_or_1d, validate_data

from wordlab.tasks.supervised.kinds.fitting import fit_margin, label_columns
from wordlab.tasks.supervised.params.candidate import Candidate

_POSITIVE = [Interval(Real, 0, None, closed="neither")]


def _repeats_a_cell(X: csr_matrix) -> bool:
    """CountVectorizer's rows are unsorted, which is harmless; sorting them to find out would cost more than the fit."""
    return bool(_any_repeat(X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False), np.full(X.shape[1], -1)))


@njit(cache=True, nogil=True)
def _any_repeat(indptr: np.ndarray, indices: np.ndarray, last_row: np.ndarray) -> bool:
    for row in range(len(indptr) - 1):
        for column in indices[indptr[row] : indptr[row + 1]]:
            if last_row[column] == row:
                return True
            last_row[column] = row
    return False


class _Margin(ClassifierMixin, BaseEstimator):
    """Each class against the rest, or each column of a 0/1 matrix on its own.

    `tol` is the duality gap, as a share of the objective, at which fitting stops.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "C": _POSITIVE,
        "tol": _POSITIVE,
        "fit_intercept": ["boolean"],
        "random_state": ["random_state"],
    }

    def __init__(self, C: float = 1.0, *, fit_intercept: bool = True, tol: float = 1e-3, random_state: Any = 0) -> None:
        self.C = C
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.random_state = random_state

    def _settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=[np.float32, np.float64], multi_output=True)
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(X, type(self).__name__)
        check_classification_targets(y)
        self.multilabel_ = type_of_target(y) == "multilabel-indicator"
        if self.multilabel_:
            self.classes_, codes = np.arange(y.shape[1]), (y.toarray() if issparse(y) else y) > 0
        else:
            self.classes_, codes = np.unique(column_or_1d(y, warn=True), return_inverse=True)
            if len(self.classes_) < 2:
                raise ValueError("y holds one class; at least two are needed.")
        seed = check_random_state(self.random_state).randint(2**31)
        candidate = Candidate(C=self.C, intercept=self.fit_intercept, tol=self.tol, seed=seed, **self._settings())
        X = csr_matrix(X)
        if not X.has_canonical_format and _repeats_a_cell(X):
            X = X.copy()
            X.sum_duplicates()
        fitted = fit_margin(candidate, X, label_columns(codes, len(self.classes_)))
        if not fitted.converged:
            warnings.warn("No convergence. Lower C, or scale the rows to unit length.", ConvergenceWarning, 2)
        self.coef_, self.intercept_ = fitted.coef.T, fitted.intercept
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=[np.float32, np.float64], reset=False)
        scores = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        if self.multilabel_:
            return (scores > 0).astype(int)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    @available_if(lambda self: self._settings()["kind"].endswith("logistic"))
    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        if scores.ndim == 1:
            return expit(np.column_stack([-scores, scores]))
        return expit(scores) if self.multilabel_ else softmax(log_expit(scores), axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_label = True
        return tags


class LinearSVM(_Margin):
    """The model of scikit-learn's `LinearSVC`: squared hinge loss, L2 penalty."""

    def _settings(self) -> dict[str, Any]:
        return {"kind": "svm"}


class Logistic(_Margin):
    """The model of scikit-learn's `LogisticRegression(solver="liblinear")`, one class against the rest."""

    def _settings(self) -> dict[str, Any]:
        return {"kind": "logistic"}


class NBSVM(_Margin):
    """A linear model on features multiplied by their naive Bayes log ratios (Wang and Manning, 2012).

    `alpha` smooths the ratios. `beta` below 1 pulls the weights towards naive Bayes; the paper uses 0.25, on
    presence features. `loss="logistic"` gives probabilities.
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **_Margin._parameter_constraints,
        "alpha": _POSITIVE,
        "beta": [Interval(Real, 0, 1, closed="both")],
        "loss": [StrOptions({"squared_hinge", "logistic"})],
        "ratio": [StrOptions({"mass", "documents"})],
    }

    def __init__(
        self,
        C: float = 1.0,
        *,
        alpha: float = 1.0,
        beta: float = 1.0,
        loss: str = "squared_hinge",
        ratio: str = "mass",
        fit_intercept: bool = True,
        tol: float = 1e-3,
        random_state: Any = 0,
    ) -> None:
        super().__init__(C, fit_intercept=fit_intercept, tol=tol, random_state=random_state)
        self.alpha = alpha
        self.beta = beta
        self.loss = loss
        self.ratio = ratio

    def _settings(self) -> dict[str, Any]:
        kind = "nb_logistic" if self.loss == "logistic" else "nbsvm"
        return {"kind": kind, "alpha": self.alpha, "beta": self.beta, "ratio": self.ratio}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # the checks' data are not counts
        return tags
