import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_matrix

from wordlab.features.counts import Counts
from wordlab.tasks.supervised.splits.duplicates import clusters


def counts_of(documents):
    documents = [sorted(set(terms)) for terms in documents]
    indices = np.array([term for terms in documents for term in terms], np.int32)
    width = int(indices.max(initial=-1)) + 1
    indptr = np.cumsum([0, *map(len, documents)])
    matrix = csr_matrix((np.ones(len(indices), np.int32), indices, indptr), (len(documents), width))
    return Counts(matrix, pa.array([str(term) for term in range(width)], pa.large_string()))


def test_copies_and_near_copies_join_and_empty_rows_stay_alone():
    documents = [range(10), [], [20], range(9), [], [20], range(5, 15), [20, 21]]
    assert clusters(counts_of(documents), 0.8).tolist() == [0, 1, 2, 0, 3, 2, 4, 5]


def test_a_threshold_of_one_joins_only_the_same_terms():
    assert clusters(counts_of([range(100), range(99), range(100)]), 1).tolist() == [0, 1, 0]


@pytest.mark.parametrize("documents", [[], [[], []]])
def test_no_terms_at_all(documents):
    assert clusters(counts_of(documents), 0.8).tolist() == list(range(len(documents)))


def test_a_shared_template_joins_nothing():
    documents = [[*range(50), 100 + row] for row in range(40)]
    assert clusters(counts_of([*documents, documents[3]]), 0.8).tolist() == [*range(40), 3]


def test_one_text_that_fills_the_corpus_is_one_cluster():
    found = clusters(counts_of([[1, 2, 3] if row % 10 else [10 + row] for row in range(50_000)]), 0.8)
    assert np.bincount(found).max() == 45_000
    assert found.max() == 5_000


@pytest.mark.parametrize(("threshold", "changed"), [(0.8, 3), (0.5, 11)])
def test_planted_pairs_are_found_and_no_others(threshold, changed):
    random = np.random.default_rng(1)
    originals = [random.choice(3000, 40, replace=False) for _ in range(500)]
    copies = [[*terms[changed:], *random.integers(3000, 6000, changed)] for terms in originals]
    found = clusters(counts_of(originals + copies), threshold)
    assert found[:500].tolist() == list(range(500))
    assert np.mean(found[500:] == found[:500]) > 0.99
