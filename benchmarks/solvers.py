"""Our linear solver beside liblinear, both stopped once every label's objective is within 0.1% of its minimum."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from benchmarks import data
from benchmarks.harness import Peer, Settings, race
from wordlab import NBSVM, Logistic, Vectorizer
from wordlab.estimators.naive_bayes import log_ratios
from wordlab.runtime.workers import threads

WITHIN = 0.001
Fit = tuple[np.ndarray, np.ndarray]  # labels by terms, and intercepts


def run(settings: Settings) -> Iterator[str]:
    warnings.simplefilter("ignore", ConvergenceWarning)
    for name, counting in (("toxic", {"ngram_range": (1, 2), "min_df": 3}), ("newsgroups", {})):
        rows, texts = data.corpus(settings.mirror, name).rows.to_pylist(), data.texts(settings.mirror, name)
        train = [number for number, row in enumerate(rows) if row["split"] == "train"]
        labels = sorted({label for row in rows for label in row["labels"]})
        Y = np.array([[label in rows[number]["labels"] for label in labels] for number in train])
        counts = Vectorizer(**counting).fit_transform([texts[number] for number in train])
        X = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        size = f"{X.shape[0]:,} x {X.shape[1]:,}, {len(labels)} labels"
        for work, model in (("NB-SVM, C 1", NBSVM(C=1)), ("logistic, C 4", Logistic(C=4))):
            yield from contest(f"{work}, {name}", size, X, Y, model, settings.rounds)


def contest(work: str, size: str, X: csr_matrix, Y: np.ndarray, model: NBSVM | Logistic, rounds: int) -> Iterator[str]:
    bayes, narrow = isinstance(model, NBSVM), X.astype(np.float32)  # each side gets the type that it works in
    scale = log_ratios(X, Y, 1).T if bayes else 1

    def ours(tol: float) -> Fit:
        model.set_params(tol=tol).fit(narrow, Y)
        return model.coef_, model.intercept_

    def theirs(tol: float) -> Fit:
        ratios = log_ratios(X, Y, 1) if bayes else None

        def fit(label: int) -> tuple[np.ndarray, float]:
            if ratios is None:
                fitted = LogisticRegression(C=model.C, solver="liblinear", dual=True, tol=tol).fit(X, Y[:, label])
                return fitted.coef_[0], fitted.intercept_[0]
            scaled = csr_matrix((X.data * ratios[:, label][X.indices], X.indices, X.indptr), X.shape)
            fitted = LinearSVC(C=model.C, dual=True, tol=tol).fit(scaled, Y[:, label])
            return fitted.coef_[0] * ratios[:, label], fitted.intercept_[0]

        coef, intercept = zip(*threads(fit, range(Y.shape[1])), strict=True)  # liblinear releases the GIL
        return np.array(coef), np.array(intercept)

    def objective(coef: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        margins = (X @ coef.T + intercept) * np.where(Y, 1, -1)
        losses = np.maximum(1 - margins, 0) ** 2 if bayes else np.logaddexp(0, -margins)
        weights = coef / np.where(scale == 0, 1, scale).astype(float)
        return ((weights**2).sum(axis=1) + intercept**2) / 2 + model.C * losses.sum(axis=0)

    least = objective(*theirs(1e-4))

    def excess(fit: Fit) -> float:
        return float((objective(*fit) / least).max() - 1)

    def check(our_fit: Fit, their_fit: Fit) -> str:
        assert excess(our_fit) <= WITHIN
        return f"above the minimum: ours {excess(our_fit):.3%}, theirs {excess(their_fit):.3%}"

    # Each side runs at the loosest tolerance that is good enough, with room for liblinear's random order.
    our_tol, their_tol = (
        next(tol for tol in np.geomspace(10, 1e-4, 21) if excess(fit(tol)) <= 0.9 * WITHIN) for fit in (ours, theirs)
    )
    peer = Peer(f"liblinear, dual, tol {their_tol:.2g}, all cores", partial(theirs, their_tol), check)
    yield from race(work, size, partial(ours, our_tol), [peer], rounds)
