import math

import numpy as np
import pytest
from scipy.sparse import csr_matrix, random_array
from sklearn.metrics import silhouette_score

from tests.support.themes import themed_counts
from wordlab.tasks.unsupervised.features import Features
from wordlab.tasks.unsupervised.grouping import Grouping
from wordlab.tasks.unsupervised.quality import coherence, diversity, modularity, predictive_gain, silhouettes

COUNTS = csr_matrix([[2, 1, 0, 1, 1, 1, 1], [1, 3, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1, 1], [0, 0, 1, 0, 0, 1, 1]])


@pytest.mark.parametrize(
    ("topics", "expected"),
    [
        ([[0, 1]], 1),
        ([[0, 2]], -1),
        ([[0, 3]], 0),
        ([[0, 4]], math.log(0.5 / (0.5 * 0.75)) / -math.log(0.5)),
        ([[5, 6]], 1),
        ([[0, 1, 2], [3, 0], [4]], (-1 / 3 + 0) / 2),
    ],
)
def test_coherence_is_the_mean_npmi(topics, expected):
    assert coherence(COUNTS, [np.array(topic) for topic in topics]) == pytest.approx(expected)


def test_repeated_terms_and_short_lists_lower_diversity():
    assert diversity([np.array([0, 1]), np.array([2, 3])]) == 1
    assert diversity([np.array([0, 1]), np.array([1, 2]), np.array([], int)]) == 0.5


def test_the_silhouette_is_by_cosine_and_undefined_for_one_cluster():
    counts, y_true = themed_counts(30)
    right, single = silhouettes(counts, [Grouping(np.eye(1), each, np.ones(30)) for each in (y_true, 0 * y_true)])
    assert right == pytest.approx(silhouette_score(counts, y_true, metric="cosine"))
    assert math.isnan(single)


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize("dense", [False, True])
def test_modularity_is_the_same_whether_or_not_the_graph_was_made(rows, dense):
    X = csr_matrix(random_array((rows, 60), density=0.2, dtype=np.float32, rng=0))
    space, sample, assigned = X.toarray() if dense else X, np.arange(2, rows), X.toarray()[:, :4].argmax(axis=1)
    with_graph, without = (Features(X, np.arange(60), np.ones(60), space, None, sample) for _ in range(2))
    assert with_graph.graph.links.nnz
    assert modularity(with_graph, assigned) == pytest.approx(modularity(without, assigned))
    assert modularity(without, assigned) > 0


def test_predictive_gain_by_hand():
    # Two pairs of one-word documents. Smoothed by one word of the corpus, the partner gives 3/4 for 1/2.
    X = csr_matrix([[1.0, 0], [1, 0], [0, 1], [0, 1], [0, 0]])
    assert predictive_gain(X, np.array([0, 0, 1, 1, 0])) == pytest.approx(math.log(1.5) - math.log(2))
