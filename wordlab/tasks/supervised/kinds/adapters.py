"""Fits the candidates that scikit-learn solves, and reads their weights where they are linear."""

import warnings
from dataclasses import dataclass
from pkgutil import resolve_name
from threading import Lock
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.svm import LinearSVC

from wordlab.replications.spreadsheet.naive_bayes import SpreadsheetNB
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.supervised.kinds.fitting import Linear, Scorer, label_columns
from wordlab.tasks.supervised.params.candidate import Candidate

ABSENT = -10.0  # the score of a label that no training row has

# liblinear and libsvm share one random generator per process, so two fits at once would not repeat.
_one_at_a_time = Lock()


@dataclass
class Opaque:
    """A user's estimator whose scores are not a weighted sum of terms."""

    estimators: list[Any]  # one, or one for each label; a bool stands for a label that never varied
    classes: int

    def scores(self, X: csr_matrix) -> np.ndarray:
        try:
            return np.hstack([self._scores(estimator, X) for estimator in self.estimators])
        except ValueError as error:
            raise WordlabError(f"The estimator could not score the texts: {error} Change its options.") from None

    def _scores(self, estimator: Any, X: csr_matrix) -> np.ndarray:
        if isinstance(estimator, bool):
            return np.full((X.shape[0], 1), -ABSENT if estimator else ABSENT)
        if not self.classes:
            return estimator.predict(X).reshape(-1, 1)
        if hasattr(estimator, "decision_function"):
            found = estimator.decision_function(X)
            found = np.column_stack([-found / 2, found / 2]) if found.ndim == 1 else found
        elif hasattr(estimator, "predict_proba"):
            found = np.log(estimator.predict_proba(X) + 1e-4)
        else:
            found = estimator.predict(X)[:, None] == estimator.classes_
        scores = np.full((X.shape[0], self.classes), ABSENT)
        scores[:, estimator.classes_.astype(int)] = found
        return scores[:, 1:] - scores[:, :1] if self.classes == 2 else scores


def fit_liblinear(
    candidate: Candidate, X: csr_matrix, positive: np.ndarray, scale: np.ndarray | None, logistic: bool
) -> Linear:
    template = LogisticRegression(solver="liblinear", dual=True) if logistic else LinearSVC()
    _configure(template.set_params(C=candidate.C, fit_intercept=candidate.intercept), candidate)
    coef = np.zeros((X.shape[1], positive.shape[1]), np.float32)
    intercept = np.where(positive[0], -ABSENT, ABSENT)
    X = X.astype(np.float64)
    for label in np.flatnonzero(positive.any(axis=0) & ~positive.all(axis=0)):
        factor = np.ones(X.shape[1]) if scale is None else scale[:, label]
        scaled = csr_matrix((X.data * factor[X.indices], X.indices, X.indptr), X.shape)
        fitted = _fit(template, candidate, scaled, positive[:, label])
        coef[:, label], intercept[label] = fitted.coef_[0] * factor, np.ravel(fitted.intercept_)[0]
    return Linear(coef, intercept)


def fit_estimator(candidate: Candidate, X: csr_matrix, y: np.ndarray, classes: int) -> Scorer:
    if candidate.kind == "spreadsheet_nb":
        return _fit_spreadsheet(X, y, classes)
    template = _configure(_template(candidate), candidate)
    if is_classifier(template) != bool(classes):
        raise WordlabError(f"kind: {candidate.kind} is not a {'classifier' if classes else 'regressor'}. Name one.")
    X = X.astype(np.float64)
    # SGD fits one class against the rest in any case; asking for that copes with a class that a fold lacks.
    if y.ndim == 2 or candidate.kind == "sgd":
        columns = label_columns(y, classes).T
        fits = [_fit(template, candidate, X, has) if has.any() != has.all() else bool(has[0]) for has in columns]
        model = Opaque(fits, 2)
    else:
        model = Opaque([_fit(template, candidate, X, y)], classes)
    return _as_linear(model, X[:50]) or model


def _template(candidate: Candidate) -> BaseEstimator:
    if candidate.kind == "sgd":
        return SGDClassifier(fit_intercept=candidate.intercept)
    if candidate.kind == "ridge":
        return Ridge(candidate.alpha, fit_intercept=candidate.intercept)
    try:
        kind = resolve_name(candidate.kind)
        if isinstance(kind, type) and issubclass(kind, BaseEstimator):
            return kind()
        cause = "it is not a scikit-learn estimator"
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        cause = str(error)
    raise WordlabError(
        f"kind: {candidate.kind} cannot be used: {cause}. Name an installed estimator that needs no "
        "positional argument, such as sklearn.linear_model.Perceptron."
    )


def _configure(estimator: BaseEstimator, candidate: Candidate) -> BaseEstimator:
    known = estimator.get_params()
    for key in sorted(candidate.options.keys() - known.keys()):
        raise WordlabError(f"options.{key} is not a parameter of {type(estimator).__name__}. {choices(key, known)}")
    seed = {"random_state": candidate.seed} if "random_state" in known else {}
    return estimator.set_params(**seed | candidate.options)


def _fit(template: BaseEstimator, candidate: Candidate, X: csr_matrix, y: np.ndarray) -> Any:
    with _one_at_a_time, one_blas_thread(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a recipe's number of passes is part of it
        try:
            return clone(template).fit(X, y)
        except (ValueError, TypeError) as error:
            raise WordlabError(f"kind: {candidate.kind} could not be fitted: {error} Change its options.") from None


def _as_linear(model: Opaque, sample: csr_matrix) -> Linear | None:
    """The model's weights, provided that they give its scores."""
    blocks = []
    for estimator in model.estimators:
        if isinstance(estimator, bool):
            blocks.append(np.zeros((sample.shape[1], 1)))
        elif hasattr(estimator, "coef_"):
            blocks.append(csr_matrix(estimator.coef_).toarray().T)
        else:
            return None
    coef = np.hstack(blocks)
    intercept = model.scores(csr_matrix((1, sample.shape[1])))[0]
    if coef.shape[1] != len(intercept) or not np.allclose(sample @ coef + intercept, model.scores(sample)):
        return None
    return Linear(np.ascontiguousarray(coef, np.float32), intercept)


def _fit_spreadsheet(X: csr_matrix, y: np.ndarray, classes: int) -> Linear:
    if y.ndim == 2:
        raise WordlabError("kind: spreadsheet_nb needs one class for each text. Use multinomial_nb instead.")
    fitted = SpreadsheetNB().fit(X, y)
    coef, per_token = (
        np.zeros((X.shape[1], classes)),
        np.full(classes, fitted.unseen_log_prob_.min() + ABSENT),
    )
    coef[:, fitted.classes_] = fitted.feature_log_prob_.T - fitted.unseen_log_prob_
    per_token[fitted.classes_] = fitted.unseen_log_prob_
    return Linear(coef, np.zeros(classes), per_token)
