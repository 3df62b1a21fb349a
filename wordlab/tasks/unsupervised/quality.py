"""How good a grouping is, judged without labels."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import cosine_distances

from wordlab.tasks.unsupervised.grouping import Grouping, sample_rows

JUDGED_TERMS = 10
# The most documents whose every pair is compared.
PAIRED_DOCUMENTS = 2_000


def coherence(X: csr_matrix, topics: Sequence[np.ndarray]) -> float:
    """The mean NPMI of the pairs of each topic's columns: 1 if they always share documents, -1 if never."""
    columns = np.unique(np.concatenate(topics))
    present = (X[:, columns] > 0).astype(np.int32).tocsc()
    means = []
    for topic in (topic for topic in topics if len(topic) > 1):
        own = present[:, np.searchsorted(columns, topic)]
        together = (own.T @ own).toarray() / X.shape[0]
        first, second = np.triu_indices(len(topic), 1)
        joint, apart = together[first, second], together[first, first] * together[second, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(joint / apart) / -np.log(joint)
        means.append(np.select([joint == 0, joint == 1], [-1, 1], npmi).mean())
    return float(np.mean(means)) if means else float("nan")


def diversity(topics: Sequence[np.ndarray]) -> float:
    """The share of places in the topics' lists that hold a term of their own. An unfilled place does not."""
    return len(np.unique(np.concatenate(topics))) / max(len(topics) * max(map(len, topics)), 1)


def topic_quality(X: csr_matrix, groupings: Sequence[Grouping]) -> list[dict[str, float]]:
    lists = (grouping.top_terms(JUDGED_TERMS) for grouping in groupings)
    return [{"coherence": coherence(X, topics), "diversity": diversity(topics)} for topics in lists]


def cluster_quality(X: csr_matrix, groupings: Sequence[Grouping]) -> list[dict[str, float]]:
    """The mean silhouette by cosine distance, on one fixed sample when the corpus is large."""
    rows = sample_rows(X, PAIRED_DOCUMENTS, 0)
    distances = cosine_distances(X[rows])

    def silhouette(clusters: np.ndarray) -> float:
        defined = 1 < len(np.unique(clusters)) < len(clusters)
        return float(silhouette_score(distances, clusters, metric="precomputed")) if defined else float("nan")

    return [{"silhouette": silhouette(grouping.assigned[rows])} for grouping in groupings]
