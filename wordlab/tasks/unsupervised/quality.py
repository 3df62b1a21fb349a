"""How good a grouping is, judged without labels."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csc_matrix, csr_matrix
from scipy.special import entr
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import cosine_distances

from wordlab.estimators.groups import members_of
from wordlab.features.view_kinds import Matrix
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.workers import threads
from wordlab.tasks.unsupervised.features import Features, filled_rows, sample_rows
from wordlab.tasks.unsupervised.grouping import Grouping

JUDGED_TERMS = 10
# The most documents whose every pair is compared.
PAIRED_DOCUMENTS = 2_000
# A long document counts as this many terms: its terms are far from independent, and would pay for any split.
MOST_EVIDENCE = 12
# A group's rates are smoothed towards the corpus's, by whichever of these numbers of terms foretells best.
PRIOR_WEIGHTS = 4.0 ** np.arange(8)

Quality = Callable[[Features, Sequence[Grouping]], list[dict[str, float]]]


def coherence(X: csr_matrix | csc_matrix, topics: Sequence[np.ndarray]) -> float:
    """The mean NPMI of the pairs of each topic's columns: 1 if they always share documents, -1 if never."""
    judged = [topic for topic in topics if len(topic) > 1]
    if not judged:
        return float("nan")
    present = X.tocsc() > 0
    pairs = [topic[_places_of_pairs(len(topic))] for topic in judged]
    first, second = np.concatenate(pairs, axis=1)
    shares = np.diff(present.indptr) / X.shape[0]
    joint = np.diff(present[:, first].multiply(present[:, second]).indptr) / X.shape[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / (shares[first] * shares[second])) / -np.log(joint)
    npmi[joint == 0], npmi[joint == 1] = -1, 1
    counts = np.array([own.shape[1] for own in pairs])
    return float(np.average(npmi, weights=np.repeat(1 / counts, counts)))  # every topic counts the same


@cache
def _places_of_pairs(length: int) -> np.ndarray:
    return np.array(np.triu_indices(length, 1))


def diversity(topics: Sequence[np.ndarray]) -> float:
    """The share of places in the topics' lists that hold a term of their own. An unfilled place does not."""
    return len(np.unique(np.concatenate(topics))) / max(len(topics) * max(map(len, topics)), 1)


def modularity(documents: Features, assigned: np.ndarray) -> float:
    """The share of documents' nearest neighbours that are in their own group, less the share that chance would give.

    One group for all scores 0, and so does a group for each document: neither lumping nor splitting pays.
    """
    rows, neighbours, weights = documents.neighbour_pairs
    own, other, shares = assigned[rows], assigned[neighbours], weights / (weights.sum() or 1)
    size = int(assigned.max()) + 1
    return float(shares[own == other].sum() - np.bincount(own, shares, size) @ np.bincount(other, shares, size))


def silhouettes(X: Matrix, groupings: Sequence[Grouping]) -> list[float]:
    """The mean silhouette by cosine distance, on one fixed sample when the corpus is large."""
    rows = sample_rows(X, PAIRED_DOCUMENTS, 0)
    with one_blas_thread():
        distances = cosine_distances(X[rows])

    def silhouette(clusters: np.ndarray) -> float:
        defined = 1 < len(np.unique(clusters)) < len(clusters)
        return float(silhouette_score(distances, clusters, metric="precomputed")) if defined else float("nan")

    return [silhouette(grouping.assigned[rows]) for grouping in groupings]


def predictive_gain(X: csr_matrix, assigned: np.ndarray) -> float:
    """How much better a document's terms are foretold by its group's other members than by the whole corpus.

    In nats for each document, less what it takes to say which group that is. So splitting a group must pay for itself.
    """
    filled = filled_rows(X)
    X, assigned = X[filled], assigned[filled]
    lengths = np.diff(X.indptr)
    evidence = np.minimum(lengths, MOST_EVIDENCE)
    present = csr_matrix((np.repeat(evidence / lengths, lengths), X.indices, X.indptr), X.shape)
    by_group = (members_of(assigned, assigned.max() + 1).T @ present).toarray()

    # From here on, one value for each term of each document.
    own, group = present.data, np.repeat(assigned, lengths)
    in_corpus = (by_group.sum(axis=0) / by_group.sum())[X.indices]
    in_others = np.maximum(by_group[group, X.indices] - own, 0)
    others_total = by_group.sum(axis=1)[group] - np.repeat(evidence, lengths)
    gain = max(own @ np.log((in_others / in_corpus + prior) / (others_total + prior)) for prior in PRIOR_WEIGHTS)
    return float(gain / len(assigned) - entr(np.bincount(assigned) / len(assigned)).sum())


def topic_quality(documents: Features, groupings: Sequence[Grouping]) -> list[dict[str, float]]:
    by_term = documents.X.tocsc()

    def of_words(grouping: Grouping) -> dict[str, float]:
        topics = grouping.top_terms(JUDGED_TERMS)
        return {"coherence": coherence(by_term, topics), "diversity": diversity(topics)}

    return [
        {"modularity": modularity(documents, grouping.assigned), **scores}
        for grouping, scores in zip(groupings, threads(of_words, groupings), strict=True)
    ]


def cluster_quality(documents: Features, groupings: Sequence[Grouping]) -> list[dict[str, float]]:
    return [{"silhouette": value} for value in silhouettes(documents.space, groupings)]
