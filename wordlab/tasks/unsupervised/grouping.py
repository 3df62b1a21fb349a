"""Every topic and clustering method behind one call, and what they all return."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.preprocessing import normalize

from wordlab.tasks.unsupervised.features import filled_rows, sample_rows
from wordlab.tasks.unsupervised.params.study import Grouper

NMF_PASSES = 60


@dataclass
class Grouping:
    weights: np.ndarray  # groups x terms
    assigned: np.ndarray  # each document's group; 0 for one with no term
    shares: np.ndarray  # how much of the document that group accounts for; 0 for one with no term
    centres: np.ndarray = field(default_factory=lambda: np.zeros(0))  # groups x features, of k-means only

    def top_terms(self, count: int) -> list[np.ndarray]:
        """Each group's heaviest columns, heaviest first. A column with no weight is never among them."""
        heaviest = (np.argsort(-row, kind="stable")[:count] for row in self.weights)
        return [columns[row[columns] > 0] for row, columns in zip(self.weights, heaviest, strict=True)]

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
        from wordlab.estimators.mixture import fit_mixture

        weights, scores = fit_mixture(X, sample, size, seed)
    else:
        # Empty rows stay when nothing need be left out: they take random numbers in a published recipe.
        X, estimator = X.astype(np.float64), _estimator(grouper, size, seed)
        whole = X.shape[0] <= grouper.sample
        scores = estimator.fit_transform(X) if whole else estimator.fit(X[sample]).transform(X)
        weights, scores = _read_out(estimator, X, scores)
    assigned, shares = scores.argmax(axis=1) * worded, scores.max(axis=1) * worded
    grouping = Grouping(weights.astype(np.float32), assigned.astype(np.int16), shares.astype(np.float32))
    return replace(grouping, centres=grouping.weights) if grouper.method == "kmeans" else grouping


def group_vectors(vectors: np.ndarray, X: csr_matrix, grouper: Grouper, size: int, seed: int) -> Grouping:
    """k-means on an encoder's vectors, largest group first. The terms of X that set a group apart describe it."""
    from wordlab.estimators.mixture import distinctive_terms

    filled = filled_rows(vectors)
    kmeans = KMeans(size, n_init=grouper.starts, random_state=seed)
    nearest = kmeans.fit(vectors[sample_rows(vectors, grouper.sample, seed)]).predict(vectors)
    by_size = np.argsort(-np.bincount(nearest[filled], minlength=size), kind="stable")
    centres, assigned = kmeans.cluster_centers_[by_size], np.argsort(by_size)[nearest] * filled
    weights = distinctive_terms((normalize(X).T @ members_of(assigned, size)).toarray())
    cosines = np.einsum("ij,ij->i", vectors, normalize(centres)[assigned])
    return Grouping(weights.astype(np.float32), assigned.astype(np.int16), cosines, centres)


def members_of(assigned: np.ndarray, size: int) -> csr_matrix:
    """Documents by groups, with a 1 where the document is in the group."""
    rows = len(assigned)
    return csr_matrix((np.ones(rows, np.float32), assigned, np.arange(rows + 1)), (rows, size))


def _estimator(grouper: Grouper, size: int, seed: int) -> Any:
    match grouper.method:
        case "lda":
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
        centres, nearest = estimator.cluster_centers_, scores.argmin(axis=1)
        # Only the nearest centre scores, by its cosine.
        return centres, (normalize(X) @ normalize(centres).T) * (nearest[:, None] == np.arange(len(centres)))
    weights = estimator.components_
    if isinstance(estimator, TruncatedSVD):
        # The first component is the corpus's mean direction: unscaled, it would lead in every document.
        return weights, normalize((scores / estimator.singular_values_.clip(1e-9)).clip(0), "l1")
    if isinstance(estimator, NMF):
        scores *= weights.sum(axis=1)  # its factors can trade scale freely
    return normalize(weights, "l1"), normalize(scores, "l1")
