import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from wordlab import WordlabError
from wordlab.model.candidate import Candidate


def fit(candidate, X, y, classes):
    return candidate.model_kind.fit(candidate, X, y, classes)


def test_a_term_takes_the_side_of_the_terms_that_it_is_used_with():
    # Terms 0 to 9 share texts, as do 10 to 19. Terms 0 and 10 happen to occur only under the other side's label.
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    X = (random.random((400, 20)) < 0.4) & ((np.arange(20) >= 10) == y[:, None])
    X[:, [0, 10]] = False
    X[0, 0] = X[1, 10] = True
    y[:2] = 1, 0
    X = normalize(csr_matrix(X, dtype=np.float32))
    plain, smoothed = (fit(Candidate(word_vectors=size), X, y, 2).coef[:, 0] for size in (0, 2))
    assert plain[10] < 0 < plain[0]
    assert smoothed[0] < 0 < smoothed[10]


@pytest.mark.parametrize("rows", [[[1], [1], [0], [0]], [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]], [[0, 0]] * 4])
def test_fewer_terms_than_dimensions_and_terms_without_weight_give_finite_scores(rows):
    X = csr_matrix(rows, dtype=np.float32)
    scores = fit(Candidate(kind="logistic", word_vectors=50), X, np.array([0, 0, 1, 1]), 2).scores(X)
    assert scores.shape == (4, 1)
    assert np.isfinite(scores).all()


def test_one_dimension_and_a_table_too_large_for_memory_are_refused():
    with pytest.raises(ValueError, match="such as 200"):
        Candidate(word_vectors=1)
    with pytest.raises(WordlabError, match="raise min_df"):
        fit(Candidate(word_vectors=200), csr_matrix((300, 10**6)), np.arange(300) % 2, 2)
