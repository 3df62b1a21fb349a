"""Fits the candidates that scikit-learn solves, and reads their weights where they are linear."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.svm import LinearSVC

from wordlab.estimators.margin import Weights
from wordlab.estimators.ridge import sparse_ridge
from wordlab.model.candidate import Candidate
from wordlab.model.scorers import Linear, Scorer, label_columns
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.user_code import describe_failure, resolve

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
        except Exception as error:  # the estimator is the user's choice, and may be their code
            raise WordlabError(f"The estimator could not score the texts: {describe_failure(error)}.") from None

    def _scores(self, estimator: Any, X: csr_matrix) -> np.ndarray:
        if isinstance(estimator, bool):
            return np.full((X.shape[0], 1), -ABSENT if estimator else ABSENT)
        if not self.classes:
            return estimator.predict(X).reshape(-1, 1)
        if hasattr(estimator, "decision_function"):
            per_class = estimator.decision_function(X)
            per_class = np.column_stack([-per_class / 2, per_class / 2]) if per_class.ndim == 1 else per_class
        elif hasattr(estimator, "predict_proba"):
            per_class = np.log(estimator.predict_proba(X) + 1e-4)
        else:
            per_class = estimator.predict(X)[:, None] == estimator.classes_
        scores = np.full((X.shape[0], self.classes), ABSENT)
        scores[:, estimator.classes_.astype(int)] = per_class
        return scores[:, 1:] - scores[:, :1] if self.classes == 2 else scores


def fit_liblinear(
    candidate: Candidate, X: csr_matrix, positive: np.ndarray, logistic: bool, scale: np.ndarray | None = None
) -> Weights:
    template = _liblinear(candidate, logistic)
    coef = np.zeros((X.shape[1], positive.shape[1]), np.float32)
    intercept = np.where(positive[0], -ABSENT, ABSENT)
    X = X.astype(np.float64)
    for label in np.flatnonzero(positive.any(axis=0) & ~positive.all(axis=0)):
        factor = np.ones(X.shape[1]) if scale is None else scale[:, label]
        scaled = csr_matrix((X.data * factor[X.indices], X.indices, X.indptr), X.shape)
        fitted = _fit(template, candidate, scaled, positive[:, label])
        coef[:, label], intercept[label] = fitted.coef_[0] * factor, np.ravel(fitted.intercept_)[0]
    return Weights(coef, intercept)


def _liblinear(candidate: Candidate, logistic: bool) -> BaseEstimator:
    shared = {"C": candidate.C, "fit_intercept": candidate.intercept}
    if not logistic:
        return _configure(LinearSVC(**shared), candidate)
    # `penalty` means the same for both losses, although LogisticRegression now calls it l1_ratio.
    options = dict(candidate.options)
    if (penalty := options.pop("penalty", "l2")) not in ("l1", "l2"):
        raise WordlabError(f"options.penalty: {penalty!r} does not go with solver: sklearn. Give l1 or l2.")
    is_l1 = penalty == "l1"  # liblinear solves that only in its primal form
    template = LogisticRegression(solver="liblinear", l1_ratio=float(is_l1), dual=not is_l1, **shared)
    return _configure(template, candidate.model_copy(update={"options": options}))


def fit_sgd(candidate: Candidate, X: csr_matrix, y: np.ndarray, classes: int) -> Scorer:
    # SGD fits one class against the rest in any case; asking for that copes with a class that a fold lacks.
    return _fit_estimator(SGDClassifier(fit_intercept=candidate.intercept), candidate, X, label_columns(y, classes), 2)


def fit_ridge(candidate: Candidate, X: Any, y: np.ndarray, classes: int) -> Scorer:
    return fit_ridges([candidate], X, y, classes)[0]


def fit_ridges(candidates: Sequence[Candidate], X: Any, y: np.ndarray, classes: int) -> list[Scorer]:
    """Sparse rows go to our own solver, which fits many alphas at once. Options are scikit-learn's to apply."""
    ours = [each for each in candidates if issparse(X) and not each.options]
    fitted: dict[tuple[float, bool], Scorer] = {}
    for intercept in {each.intercept for each in ours}:
        alphas = [each.alpha for each in ours if each.intercept == intercept]
        with one_blas_thread():
            for alpha, (coef, level) in zip(alphas, sparse_ridge(X, y, alphas, intercept), strict=True):
                fitted[alpha, intercept] = Linear(coef[:, None].astype(np.float32), np.array([level]))
    return [
        fitted[each.alpha, each.intercept]
        if each in ours
        else _fit_estimator(Ridge(each.alpha, fit_intercept=each.intercept), each, X, y, 0)
        for each in candidates
    ]


def fit_named(candidate: Candidate, X: Any, y: np.ndarray, classes: int) -> Scorer:
    estimator = _named_estimator(candidate.kind)
    if is_classifier(estimator) != bool(classes):
        raise WordlabError(f"kind: {candidate.kind} is not a {'classifier' if classes else 'regressor'}. Name one.")
    return _fit_estimator(estimator, candidate, X, y, classes)


def _fit_estimator(estimator: BaseEstimator, candidate: Candidate, X: Any, y: np.ndarray, classes: int) -> Scorer:
    """A `y` with columns gets an estimator for each."""
    template, X = _configure(estimator, candidate), X.astype(np.float64)
    if y.ndim == 2:
        columns = y.astype(bool).T
        fits = [_fit(template, candidate, X, has) if has.any() != has.all() else bool(has[0]) for has in columns]
        model = Opaque(fits, 2)
    else:
        model = Opaque([_fit(template, candidate, X, y)], classes)
    return _as_linear(model, X[:50]) or model


def _named_estimator(name: str) -> BaseEstimator:
    try:
        kind = resolve(name)
        if isinstance(kind, type) and issubclass(kind, BaseEstimator):
            return kind()
        cause = "It is not a scikit-learn estimator."
    except (WordlabError, TypeError) as error:
        cause = str(error)
    raise WordlabError(
        f"kind: {name} cannot be used. {cause} Name an estimator that needs no "
        "positional argument, such as sklearn.linear_model.Perceptron."
    )


def _configure(estimator: BaseEstimator, candidate: Candidate) -> BaseEstimator:
    known = estimator.get_params()
    for key in sorted(candidate.options.keys() - known.keys()):
        raise WordlabError(f"options.{key} is not a parameter of {type(estimator).__name__}. {choices(key, known)}")
    seed = {"random_state": candidate.seed} if "random_state" in known else {}
    return estimator.set_params(**seed | candidate.options)


def _fit(template: BaseEstimator, candidate: Candidate, X: csr_matrix, y: np.ndarray) -> Any:
    # SGD has a random generator of its own, and without `tol` nothing to warn of, so such fits can run side by side.
    is_independent = type(template) is SGDClassifier and template.tol is None
    with nullcontext() if is_independent else _alone_and_quiet(), one_blas_thread():
        try:
            return clone(template).fit(X, y)
        except (ValueError, TypeError) as error:
            raise WordlabError(f"kind: {candidate.kind} could not be fitted: {error} Change its options.") from None
        except Exception as error:
            raise WordlabError(f"kind: {candidate.kind} could not be fitted: {describe_failure(error)}.") from None


@contextmanager
def _alone_and_quiet() -> Iterator[None]:
    with _one_at_a_time, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a recipe's number of passes is part of it
        yield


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
    intercept = model.scores(sample[:1] * 0)[0]
    if coef.shape[1] != len(intercept) or not np.allclose(sample @ coef + intercept, model.scores(sample)):
        return None
    return Linear(np.ascontiguousarray(coef, np.float32), intercept)
