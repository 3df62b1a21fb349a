"""scikit-learn estimators over our own solver."""

import warnings
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_matrix, issparse
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, check_non_negative, column_or_1d, validate_data

from wordlab.estimators.margin import Weights, fit_margin, fit_on_ratios
from wordlab.estimators.naive_bayes import log_ratios
from wordlab.runtime.compiled import kernel

_POSITIVE = [Interval(Real, 0, None, closed="neither")]


def _repeats_a_cell(X: csr_matrix) -> bool:
    """CountVectorizer's rows are unsorted, which is harmless; sorting them to find out would cost more than the fit."""
    return bool(_any_repeat(X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False), np.full(X.shape[1], -1)))


@kernel
def _any_repeat(indptr: np.ndarray, indices: np.ndarray, last_row: np.ndarray) -> bool:
    for row in range(len(indptr) - 1):
        for column in indices[indptr[row] : indptr[row + 1]]:
            if last_row[column] == row:
                return True
            last_row[column] = row
    return False


class _Margin(ClassifierMixin, BaseEstimator):
    """What the three classifiers share. `LinearSVM` describes the parameters and attributes."""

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

    @property
    def _logistic(self) -> bool:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        """`X` is (rows, features). `y` is (rows,) of classes, or (rows, labels) of two values such as 0 and 1."""
        self._validate_params()
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=[np.float32, np.float64], multi_output=True)
        if self.__sklearn_tags__().input_tags.positive_only:
            check_non_negative(X, type(self).__name__)
        positive = self._learn_classes(y)
        X = csr_matrix(X)
        if not X.has_canonical_format and _repeats_a_cell(X):
            X = X.copy()
            X.sum_duplicates()
        fitted = self._solve(X, positive)
        if not fitted.converged:
            warnings.warn("No convergence. Lower C, or scale the rows to unit length.", ConvergenceWarning, 2)
        self.coef_, self.intercept_ = fitted.coef.T, fitted.intercept
        return self

    def _learn_classes(self, y: Any) -> np.ndarray:
        """(rows, outputs): whether each row has each label. Two classes need one output, for the second."""
        check_classification_targets(y)
        self.multilabel_ = type_of_target(y) == "multilabel-indicator"
        if self.multilabel_:
            y = (y.toarray() if issparse(y) else y).astype(int)
            low, high = y.min(), y.max()
            if low == high:  # one value alone means "yes" if it is positive
                low, high = (0, high) if high > 0 else (low, 1)
            self.classes_, self._no_and_yes = np.arange(y.shape[1]), np.array([low, high])
            return y == high
        self.classes_, codes = np.unique(column_or_1d(y, warn=True), return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y holds one class; at least two are needed.")
        return codes[:, None] == ([1] if len(self.classes_) == 2 else np.arange(len(self.classes_)))

    def _solve(self, X: csr_matrix, positive: np.ndarray) -> Weights:
        return self._solver(X, positive)()

    def _solver(self, X: csr_matrix, positive: np.ndarray) -> Callable[..., Weights]:
        seed = check_random_state(self.random_state).randint(2**31)
        settings: Any = {"C": self.C, "logistic": self._logistic, "intercept": self.fit_intercept, "tol": self.tol}
        return partial(fit_margin, X, positive, seed=seed, **settings)

    def decision_function(self, X: Any) -> np.ndarray:
        """(rows, outputs), or (rows,) for two classes. Above 0 speaks for the label."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=[np.float32, np.float64], reset=False)
        scores = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> np.ndarray:
        """In the shape and the values of the `y` that was fitted."""
        scores = self.decision_function(X)
        if self.multilabel_:
            return self._no_and_yes[(scores > 0).astype(int)]
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    @available_if(lambda self: self._logistic)
    def predict_proba(self, X: Any) -> np.ndarray:
        """(rows, classes), each row summing to 1; or (rows, labels), each on its own."""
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
    """The model of scikit-learn's `LinearSVC`: squared hinge loss, L2 penalty, each class against the rest.

    Parameters
    ----------
    C : the weight of the loss against the penalty. Larger values fit the training rows more closely.
    fit_intercept : whether to add a constant feature of 1. Its weight is penalised like the others.
    tol : the duality gap, as a share of the objective, at which fitting stops.
    random_state : seeds the order in which rows are visited.

    Attributes
    ----------
    classes_ : (classes,); for a matrix of labels, its column numbers.
    coef_ : (outputs, features). There is an output for each class or label, but only one for two classes.
    intercept_ : (outputs,).
    """

    _logistic = False


class Logistic(_Margin):
    """The model of scikit-learn's `LogisticRegression(solver="liblinear")`, each class against the rest.

    Its parameters and attributes are those of `LinearSVM`.
    """

    _logistic = True


class NBSVM(_Margin):
    """A linear model on features multiplied by their naive Bayes log ratios (Wang and Manning, 2012).

    Features must not be negative. `coef_` applies to them as given. Beside those of `LinearSVM`:

    Parameters
    ----------
    alpha : smooths the ratios.
    beta : below 1, pulls the weights towards naive Bayes. The paper uses 0.25, on presence features.
    loss : "squared_hinge", or "logistic", which gives probabilities.
    ratio : a feature's rate is its share of a class's "mass", as in the paper, or its mean over the "documents".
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

    @property
    def _logistic(self) -> bool:
        return self.loss == "logistic"

    def _solve(self, X: csr_matrix, positive: np.ndarray) -> Weights:
        ratios = log_ratios(X, positive, self.alpha, self.ratio)
        return fit_on_ratios(self._solver(X, positive), ratios, self.beta)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # the checks' data are not counts
        return tags
