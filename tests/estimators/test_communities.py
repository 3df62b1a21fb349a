"""The Louvain method, the arithmetic on groups, and the graph that they cut."""

import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csr_matrix
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import normalize

from wordlab.estimators.communities import Cut, DocumentGraph, best_size, smallest_topic
from wordlab.estimators.groups import merges, silhouette, size_ranks
from wordlab.estimators.louvain import louvain


def blobs(groups, each, seed=0, noise=0.7):
    chance, y_true = np.random.default_rng(seed), np.arange(groups * each) % groups
    return normalize(chance.normal(size=(groups, 48))[y_true] + noise * chance.normal(size=(len(y_true), 48))), y_true


@pytest.mark.parametrize(("resolution", "count"), [(0.001, 1), (1, 6), (1000, 30)])
def test_the_resolution_cuts_a_ring_of_cliques_coarsely_or_finely(resolution, count):
    links = block_diag(*[1 - np.eye(5)] * 6)
    for last in range(4, 30, 5):
        links[last, (last + 1) % 30] = links[(last + 1) % 30, last] = 1
    found = louvain(csr_matrix(links), resolution, 0)
    assert adjusted_rand_score(np.arange(30) // (30 // count), found) == 1 and found.max() + 1 == count


def test_the_silhouette_is_scikit_learns():
    vectors, groups = blobs(4, 12, noise=2)
    groups[0] = 4  # a group of one
    assert silhouette(vectors, groups) == pytest.approx(silhouette_score(vectors, groups, metric="cosine"), abs=1e-5)


def test_the_closest_groups_are_merged_first_and_small_ones_before_large():
    directions = np.array([[1, 0], [0, 1], [1, 0.2], [0.2, 1]])
    sizes = np.array([50, 5, 50, 5])
    steps = [step.tolist() for step in merges(directions * sizes[:, None], sizes)]
    assert steps == [[0, 1, 2, 3], [0, 1, 2, 1], [0, 1, 0, 1], [0, 0, 0, 0]]
    assert size_ranks(np.array([5, 50, 7])).tolist() == [2, 0, 1]


@pytest.mark.parametrize(("groups", "each"), [(2, 150), (5, 12), (60, 20)])
def test_few_or_many_groups_are_counted_and_found(groups, each):
    vectors, y_true = blobs(groups, each)
    graph = DocumentGraph.of(vectors)
    assert best_size(list(graph.cuts(2, 256, 0))) == groups
    assert adjusted_rand_score(y_true, graph.divide(groups, 1)) == 1


@pytest.mark.parametrize("size", [2, 3, 17, 70])
def test_any_number_of_topics_can_be_asked_for(size):
    assert len(set(DocumentGraph.of(blobs(6, 15)[0]).divide(size, 0))) == size


def test_no_cut_has_a_fragment_or_lies_outside_the_range():
    cuts = list(DocumentGraph.of(blobs(12, 50, noise=1.5)[0]).cuts(4, 30, 0))
    assert cuts and all(4 <= cut.size <= 30 and np.bincount(cut.groups).min() >= 6 for cut in cuts)
    assert [smallest_topic(documents) for documents in (8, 20, 36, 900, 1500, 10**6)] == [2, 3, 6, 6, 10, 10]


def test_equally_good_cuts_give_the_number_between_them():
    cuts = [Cut(np.arange(size), merit) for size, merit in ((4, 0.3), (16, 0.6), (64, 0.6))]
    assert best_size(cuts) == 32


def test_noise_is_not_cut_so_finely_that_most_neighbours_are_parted():
    graph = DocumentGraph.of(blobs(3, 200, noise=3)[0])
    links = graph.links.tocoo()
    kept = [
        np.average(cut.groups[links.row] == cut.groups[links.col], weights=links.data) for cut in graph.cuts(2, 256, 0)
    ]
    assert kept and min(kept) >= 0.5
