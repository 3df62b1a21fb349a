"""Every topic and clustering method behind one call, and what they all return."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.preprocessing import normalize

from wordlab.estimators.groups import group_sums
from wordlab.estimators.kmeans import nearest_centres, sparse_kmeans
from wordlab.estimators.mixture import distinctive_terms, fit_mixture
from wordlab.estimators.neighbours import largest_in_rows
from wordlab.runtime.deferred import import_lock
from wordlab.tasks.unsupervised.features import filled_rows, sample_rows
from wordlab.tasks.unsupervised.params.study import Grouper

NMF_PASSES = 60
NAMING_TERMS = 3
# Below this, k-means is quick anyway and is scikit-learn's own, so that a published recipe repeats to the last digit.
MANY_ENTRIES = 100_000


@dataclass
class Grouping:
    """How one fit divided the documents, and the terms that describe each group."""

    weights: np.ndarray  # groups x terms
    assigned: np.ndarray  # each document's group; 0 for one with no term
    shares: np.ndarray  # how much of the document that group accounts for; 0 for one with no term
    # Where a method places a document by linear scores, as k-means does: features x groups, and one for each group.
    coef: np.ndarray = field(default_factory=lambda: np.zeros(0))
    intercept: np.ndarray = field(default_factory=lambda: np.zeros(0))
    themes: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int16))  # each topic's, in the saved fit only

    @classmethod
    def without_groups(cls, documents: int, terms: int) -> Self:
        """For a corpus in which there is nothing to find."""
        return cls(np.zeros((0, terms), np.float32), np.zeros(documents, np.int16), np.zeros(documents, np.float32))

    @property
    def size(self) -> int:
        return len(self.weights)

    def top_terms(self, count: int) -> list[np.ndarray]:
        """Each group's heaviest columns, heaviest first. A column with no weight is never among them."""
        largest = largest_in_rows(self.weights, count)
        return [largest.indices[start:end] for start, end in pairwise(largest.indptr)]

    def names(self, terms: np.ndarray) -> list[str]:
        """Each group's number and leading terms, such as "3: refund, charged, twice"."""
        leading = (", ".join(terms[columns]) for columns in self.top_terms(NAMING_TERMS))
        return [f"{number}: {words}".removesuffix(": ") for number, words in enumerate(leading)]

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)


def fit_grouping(X: csr_matrix, grouper: Grouper, size: int, seed: int) -> Grouping:
    """Finds `size` groups in at most `grouper.sample` documents, then assigns every document to one."""
    worded = filled_rows(X)
    sample = sample_rows(X, grouper.sample, seed)
    if grouper.method == "mixture":
        weights, scores = fit_mixture(X, sample, size, seed)
    elif grouper.method == "kmeans" and X.nnz >= MANY_ENTRIES:
        weights = sparse_kmeans(X if X.shape[0] <= grouper.sample else X[sample], size, grouper.starts, seed)
        scores = _own_cosines(X, weights, nearest_centres(X, weights))
    else:
        # Empty rows stay when nothing need be left out: they take random numbers in a published recipe.
        X, estimator = X.astype(np.float64), _estimator(grouper, size, seed)
        whole = X.shape[0] <= grouper.sample
        scores = estimator.fit_transform(X) if whole else estimator.fit(X[sample]).transform(X)
        weights, scores = _read_out(estimator, X, scores)
    assigned, shares = scores.argmax(axis=1) * worded, scores.max(axis=1) * worded
    grouping = Grouping(weights.astype(np.float32), assigned.astype(np.int16), shares.astype(np.float32))
    return replace(grouping, **_nearest_centre(grouping.weights)) if grouper.method == "kmeans" else grouping


def group_vectors(vectors: np.ndarray, X: csr_matrix, grouper: Grouper, size: int, seed: int) -> Grouping:
    """k-means on an encoder's vectors, largest group first. The terms of X that set a group apart describe it."""
    filled = filled_rows(vectors)
    kmeans = KMeans(size, n_init=grouper.starts, random_state=seed)
    nearest = kmeans.fit(vectors[sample_rows(vectors, grouper.sample, seed)]).predict(vectors)
    by_size = np.argsort(-np.bincount(nearest[filled], minlength=size), kind="stable")
    centres, assigned = kmeans.cluster_centers_[by_size], np.argsort(by_size)[nearest] * filled
    cosines = np.einsum("ij,ij->i", vectors, normalize(centres)[assigned])
    weights = describe(X, assigned, filled, size)
    return Grouping(weights, assigned.astype(np.int16), cosines, **_nearest_centre(centres))


def describe(X: csr_matrix, assigned: np.ndarray, grouped: np.ndarray, size: int) -> np.ndarray:
    """Groups by terms: how far each term sets a group apart. Only the rows marked in `grouped` count."""
    return distinctive_terms(group_sums(normalize(X[grouped]), assigned[grouped], size))


def _nearest_centre(centres: np.ndarray) -> dict[str, np.ndarray]:
    """Linear scores of which the nearest centre's is the highest."""
    return {"coef": centres.T, "intercept": -(centres**2).sum(axis=1) / 2}


def _estimator(grouper: Grouper, size: int, seed: int) -> Any:
    match grouper.method:
        case "lda":
            with import_lock:
                from wordlab.estimators.lda import LDA

            return LDA(size, random_state=seed)
        case "sklearn_lda":
            return LatentDirichletAllocation(size, random_state=seed)
        case "nmf":
            return NMF(size, solver="mu", beta_loss="kullback-leibler", max_iter=NMF_PASSES, random_state=seed)
        case "lsa":
            return TruncatedSVD(size, random_state=seed)
    return KMeans(size, n_init=grouper.starts, random_state=seed)


def _read_out(estimator: Any, X: csr_matrix, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Groups x terms and documents x groups, from an estimator and its transform of X."""
    if isinstance(estimator, KMeans):
        return estimator.cluster_centers_, _own_cosines(X, estimator.cluster_centers_, scores.argmin(axis=1))
    weights = estimator.components_
    if isinstance(estimator, TruncatedSVD):
        # The first component is the corpus's mean direction: unscaled, it would lead in every document.
        return weights, normalize((scores / estimator.singular_values_.clip(1e-9)).clip(0), "l1")
    if isinstance(estimator, NMF):
        scores *= weights.sum(axis=1)  # its factors can trade scale freely
    return normalize(weights, "l1"), normalize(scores, "l1")


def _own_cosines(X: csr_matrix, centres: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """Documents x groups, in which only the nearest centre scores, by its cosine."""
    return (normalize(X) @ normalize(centres).T) * (nearest[:, None] == np.arange(len(centres)))
