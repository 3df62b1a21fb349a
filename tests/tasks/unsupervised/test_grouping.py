import numpy as np
import pytest
from scipy.sparse import csr_matrix, vstack
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from tests.support.themes import THEME_TERMS, themed_counts
from wordlab.estimators import mixture
from wordlab.tasks.unsupervised.grouping import Grouping, fit_grouping
from wordlab.tasks.unsupervised.params.clusters import ClusterModel
from wordlab.tasks.unsupervised.params.topics import TopicModel

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def grouper(method, **settings):
    return (ClusterModel if method == "kmeans" else TopicModel)(method=method, **settings)


@pytest.mark.parametrize("method", ["mixture", "lda", "nmf", "kmeans"])
@pytest.mark.parametrize("documents", [60, 1200])
def test_finds_planted_themes_in_all_documents_or_a_sample(method, documents):
    counts, y_true = themed_counts(documents)
    X = vstack([counts if method == "lda" else normalize(counts), csr_matrix((1, counts.shape[1]))], "csr")
    found = fit_grouping(X.astype(np.float32), grouper(method, sample=1000), 3, 0)
    assert adjusted_rand_score(y_true, found.assigned[:-1]) == 1
    assert (found.shares[:-1] > 0.5).all()
    assert (found.assigned[-1], found.shares[-1]) == (0, 0)
    for theme in range(3):
        assert set(found.top_terms(5)[found.assigned[theme]] // THEME_TERMS) == {theme}


def test_lsa_does_not_put_every_document_in_its_first_component():
    found = fit_grouping(normalize(themed_counts(90)[0]), grouper("lsa"), 3, 0)
    assert set(found.assigned) == {0, 1, 2}


def test_recipes_are_scikit_learns_own_fits_with_empty_rows_left_in():
    counts = vstack([csr_matrix((2, 48)), themed_counts(30)[0]], "csr")
    found = fit_grouping(counts.astype(np.float32), grouper("sklearn_lda"), 4, 7)
    reference = LatentDirichletAllocation(4, random_state=7).fit(counts)
    np.testing.assert_allclose(found.weights, normalize(reference.components_, "l1"), rtol=1e-6)
    found = fit_grouping(counts, grouper("kmeans"), 4, 7)
    assert found.assigned[2:].tolist() == KMeans(4, n_init=10, random_state=7).fit_predict(counts)[2:].tolist()


def test_the_mixture_judges_a_document_by_the_others():
    X = normalize(themed_counts(9)[0]).astype(np.float32)
    shares = np.random.default_rng(0).dirichlet(np.ones(3), 9).astype(np.float32)
    for row, found in enumerate(mixture.refine(X, shares, passes=1)):
        others = np.arange(9) != row
        topics = normalize(X[others].T @ shares[others] + mixture.SMOOTHING, "l1", axis=0)
        expected = softmax(mixture.EVIDENCE * (X[row] @ np.log(topics))[0] / X[row].sum())
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_mixtures_largest_topic_comes_first():
    counts, y_true = themed_counts(150)
    kept = (y_true == 2) | (np.arange(150) < 60 + 45 * y_true)
    found = fit_grouping(normalize(counts[kept]).astype(np.float32), grouper("mixture"), 3, 0)
    assert np.bincount(found.assigned).tolist() == [50, 35, 20]


def test_a_term_without_weight_is_never_listed():
    grouping = Grouping(np.array([[0, 2, -1, 2, 3], [0, 0, 0, 0, 0]]), np.zeros(0), np.zeros(0))
    assert [terms.tolist() for terms in grouping.top_terms(4)] == [[4, 1, 3], []]
