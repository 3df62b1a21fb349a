"""The method `graph`: from communities among a sample of the documents to a topic for every one of them."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import issparse
from sklearn.preprocessing import normalize

from wordlab.estimators import mixture
from wordlab.estimators.communities import smallest_topic
from wordlab.estimators.groups import group_sums, members_of, size_ranks
from wordlab.tasks.unsupervised.features import Features, filled_rows
from wordlab.tasks.unsupervised.grouping import Grouping, describe

EM_PASSES = 3
# The share of the within-topic covariance that is replaced by a sphere, since a small corpus cannot estimate it all.
SHRINKAGE = 0.3


def fit_graph_topics(documents: Features, size: int, seed: int, exact: bool) -> Grouping:
    """About `size` topics, largest first. Unless the number is `exact`, a topic that ends up tiny is given up."""
    communities = documents.graph.divide(size, seed)
    least = 0 if exact else smallest_topic(len(communities))
    return (_by_terms if issparse(documents.space) else _by_vectors)(documents, communities, least)


def _by_terms(documents: Features, communities: np.ndarray, least: int) -> Grouping:
    """EM for a mixture of multinomials moves the documents whose words suit another topic better."""
    X, worded = normalize(documents.X), filled_rows(documents.X)
    votes = normalize(documents.graph.links, "l1")
    shares = mixture.refine(X[documents.sample], members_of(communities).toarray(), votes, EM_PASSES)
    _, shares = mixture.extend(X, documents.sample, shares, EM_PASSES)
    order = _large_topics(lambda kept: shares[:, kept].argmax(axis=1)[worded], shares.shape[1], least)
    shares = normalize(shares[:, order], "l1")
    assigned = shares.argmax(axis=1) * worded
    weights = describe(X, assigned, worded, len(order))
    return Grouping(weights, assigned.astype(np.int16), shares.max(axis=1) * worded)


def _by_vectors(documents: Features, communities: np.ndarray, least: int) -> Grouping:
    """Linear discriminant analysis learns the communities, and places every text, as it will place new ones."""
    vectors, filled = documents.space, filled_rows(documents.space)
    sampled = vectors[documents.sample]
    means = group_sums(sampled, communities) / np.bincount(communities)[:, None].astype(np.float32)
    residuals = sampled - means[communities]
    covariance = (residuals.T @ residuals).astype(float) / len(sampled)
    sphere = np.eye(len(covariance)) * max(covariance.diagonal().mean(), 1e-6)
    coef = np.linalg.solve((1 - SHRINKAGE) * covariance + SHRINKAGE * sphere, means.T).astype(np.float32)
    intercept = -(means.T * coef).sum(axis=0) / 2
    scores = vectors @ coef + intercept
    order = _large_topics(lambda kept: scores[:, kept].argmax(axis=1)[filled], len(means), least)
    assigned = scores[:, order].argmax(axis=1) * filled
    cosines = np.einsum("ij,ij->i", vectors, normalize(group_sums(vectors, assigned, len(order)))[assigned])
    weights = describe(documents.X, assigned, filled, len(order))
    return Grouping(weights, assigned.astype(np.int16), cosines, coef[:, order], intercept[order])


def _large_topics(assign: Callable[[np.ndarray], np.ndarray], count: int, least: int) -> np.ndarray:
    """The topics that get `least` documents or more, largest first. `assign` places the documents among some topics."""
    kept = np.arange(count)
    sizes = np.bincount(assign(kept), minlength=count)
    if sizes.min() < min(least, sizes.max()):
        kept = kept[sizes >= min(least, sizes.max())]  # those that stay can only grow
        sizes = np.bincount(assign(kept), minlength=len(kept))
    return kept[np.argsort(size_ranks(sizes))]
