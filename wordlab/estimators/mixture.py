"""Topics as a mixture: each document has one topic, and is judged by what the other documents say.

1. k-means on an LSA embedding gives a first grouping, and leave-one-out EM refines it.
2. That grouping shows which terms tell topics apart. Weighing terms by it gives a second, cleaner embedding,
   and a graph of nearest neighbours.
3. k-means starts again on that embedding, and EM refines it with a vote from each document's neighbours.

The constants were set on the twelve newsgroups that the `topics` study does not use (docs/topics.md).
"""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import rel_entr, softmax
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from wordlab.estimators.neighbours import GRAPH_TERMS, largest_in_rows, nearest_others
from wordlab.runtime.compiled import kernel

DIMENSIONS_PER_TOPIC = (4, 3)  # of the first embedding, and of the second
STARTS = 3
PASSES = 10
SMOOTHING = 0.05
# Every document counts as this many words: words are far from independent, so long ones would never move.
EVIDENCE = 6
NEIGHBOURS = 20
NEIGHBOURS_VOTE = 4


def fit_mixture(X: csr_matrix, sample: np.ndarray, topics: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Topics x terms and documents x topics, largest topic first. Topics are found in the rows `sample`."""
    X = normalize(X)
    part = X[sample]
    shares = refine(part, _first_guess(part, topics, DIMENSIONS_PER_TOPIC[0], seed))
    focused = normalize(csr_matrix(part.multiply(_informativeness(part.T @ shares))))
    shares = refine(part, _first_guess(focused, topics, DIMENSIONS_PER_TOPIC[1], seed), _graph(focused))
    return extend(X, sample, shares)


def extend(
    X: csr_matrix, sample: np.ndarray, shares: np.ndarray, passes: int = PASSES
) -> tuple[np.ndarray, np.ndarray]:
    """Topics x terms and all documents x topics, largest topic first, from the shares of the rows `sample`."""
    everyone = np.zeros((X.shape[0], shares.shape[1]), np.float32)
    everyone[sample] = shares[:, np.argsort(-shares.sum(axis=0), kind="stable")]
    if (np.diff(X.indptr) > 0).sum() > len(sample):
        everyone = refine(X, everyone, passes=passes)
    return distinctive_terms((X.T @ everyone).T), everyone


def refine(X: csr_matrix, shares: np.ndarray, graph: csr_matrix | None = None, passes: int = PASSES) -> np.ndarray:
    """EM for a mixture of multinomials. A document's own words are left out of the topics that judge it."""
    arrays = X.indptr.astype(np.int64), X.indices.astype(np.uint32), X.data
    for _ in range(passes):
        by_term = np.ascontiguousarray(X.T @ shares)
        sizes = by_term.sum(axis=0, dtype=float) + SMOOTHING * X.shape[1]
        scores = np.zeros_like(shares)
        _mean_log_likelihoods(*arrays, shares, by_term, sizes, scores)
        scores *= EVIDENCE
        if graph is not None:
            scores += NEIGHBOURS_VOTE * (graph @ shares)
        shares = softmax(scores, axis=1)
    return shares


def _first_guess(X: csr_matrix, topics: int, dimensions_per_topic: int, seed: int) -> np.ndarray:
    dimensions = min(topics * dimensions_per_topic, *X.shape)
    left, strengths, _ = randomized_svd(X, dimensions, n_iter=4, random_state=seed)
    clusters = KMeans(topics, n_init=STARTS, random_state=seed).fit_predict(normalize(left * strengths))
    return np.eye(topics, dtype=np.float32)[clusters]


def _informativeness(by_term: np.ndarray) -> np.ndarray:
    """The square root of the information that each term gives about the topic."""
    smoothed = by_term + np.float32(2 * SMOOTHING)
    topic_given_term = normalize(smoothed / smoothed.sum(axis=0), "l1")
    return np.sqrt(rel_entr(topic_given_term, np.float32(1 / by_term.shape[1])).sum(axis=1).clip(1e-6))


def _graph(X: csr_matrix) -> csr_matrix:
    X = largest_in_rows(X, GRAPH_TERMS)
    links = nearest_others(X, NEIGHBOURS)
    return normalize(links + links.T, "l1")


def distinctive_terms(sums: np.ndarray) -> np.ndarray:
    """p(term | topic) x log(p(term | topic) / p(term)): a term common to all topics leads none of them.

    `sums` and the result are topics by terms.
    """
    return _distinctive_terms(np.ascontiguousarray(sums), sums.sum(axis=0) / (sums.sum() or 1))


@kernel
def _distinctive_terms(sums: np.ndarray, in_corpus: np.ndarray) -> np.ndarray:
    weights = np.zeros(sums.shape, np.float32)
    for topic, row in enumerate(sums):
        total = row.astype(np.float64).sum()
        for term in np.flatnonzero(row):  # most terms are absent from a topic, and need no logarithm
            in_topic = row[term] / total
            weights[topic, term] = in_topic * np.log(in_topic / in_corpus[term])
    return weights


@kernel(error_model="numpy")
def _mean_log_likelihoods(
    starts: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    shares: np.ndarray,
    by_term: np.ndarray,
    sizes: np.ndarray,
    scores: np.ndarray,
) -> None:
    zero, smoothing = np.float32(0), np.float32(SMOOTHING)
    for document in range(len(shares)):
        length = 0.0
        for at in range(starts[document], starts[document + 1]):
            length += weights[at]
            for topic in range(len(sizes)):
                others = max(by_term[terms[at], topic] - weights[at] * shares[document, topic], zero)
                scores[document, topic] += weights[at] * np.log(others + smoothing)
        if length > 0:
            for topic in range(len(sizes)):
                size = sizes[topic] - length * shares[document, topic]
                scores[document, topic] = scores[document, topic] / length - np.log(size)
