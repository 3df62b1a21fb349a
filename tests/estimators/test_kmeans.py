import numpy as np
import pytest
from scipy.sparse import random as random_sparse
from scipy.sparse import vstack
from sklearn.cluster import KMeans

from wordlab.estimators.kmeans import nearest_centres, sparse_kmeans


@pytest.mark.slow
@pytest.mark.parametrize(("clusters", "seed"), [(2, 0), (5, 1), (11, 2)])
def test_it_finds_scikit_learns_clusters(clusters, seed):
    X = random_sparse(150, 30, 0.4, "csr", random_state=seed)
    reference = KMeans(clusters, n_init=3, random_state=seed).fit(X)
    centres = sparse_kmeans(X, clusters, 3, seed)
    np.testing.assert_allclose(centres, reference.cluster_centers_, atol=1e-5)
    assert nearest_centres(X, centres).tolist() == reference.labels_.tolist()


def test_more_clusters_than_distinct_rows_leaves_some_empty():
    X = vstack([random_sparse(3, 30, 0.4, "csr", random_state=0)] * 5, "csr")
    labels = nearest_centres(X, sparse_kmeans(X, 6, 2, 0))
    assert len(set(labels)) == 3 and labels.tolist() == labels[:3].tolist() * 5
