"""Whether a corpus has topics at all, or its words fall together only by chance.

The vocabulary is dealt at random into two halves. If there are topics, two documents that are alike in one half tend
to be alike in the other too. The Mantel test measures that, as the correlation of the two sets of cosines.
"""

from enum import Enum, auto

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from wordlab.estimators.neighbours import GRAPH_TERMS, largest_in_rows
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.features import Features, sample_rows

TESTED_DOCUMENTS = 1000
DEALS = 3
# In standard deviations of what chance gives. Random words stayed below 2, and 100 real posts came to 6 or more.
SIGNIFICANT = 3.5
# With fewer or shorter texts than this, real topics too can fail the test.
ENOUGH_DOCUMENTS = 100
ENOUGH_CHARACTERS = 30
CHANCE = "The words of these texts go together no more often than random words would"


class Verdict(Enum):
    TOPICS = auto()
    CHANCE = auto()
    TOO_LITTLE_TEXT = auto()  # to tell which


def verdict(study: Study, documents: Features) -> Verdict:
    rows = sample_rows(documents.space, TESTED_DOCUMENTS, 0)
    if association(documents.X[rows]) >= SIGNIFICANT:
        return Verdict.TOPICS
    lengths = [len(text) for text in study.corpus.texts(rows)]
    enough = len(rows) >= ENOUGH_DOCUMENTS and np.median(lengths) >= ENOUGH_CHARACTERS
    return Verdict.CHANCE if enough else Verdict.TOO_LITTLE_TEXT


def association(X: csr_matrix) -> float:
    """How far the columns of X go together, in standard deviations of what independent columns would give."""
    X, chance = largest_in_rows(X, GRAPH_TERMS), np.random.default_rng(0)
    halves = (chance.permutation(X.shape[1]) % 2 == 0 for _ in range(DEALS))
    return float(np.mean([_mantel(X[:, half], X[:, ~half]) for half in halves]))


def _mantel(first: csr_matrix, second: csr_matrix) -> float:
    in_both = (first.getnnz(axis=1) > 0) & (second.getnnz(axis=1) > 0)
    if (count := int(in_both.sum())) < 4:
        return 0.0
    a, b = _centred_cosines(first[in_both]), _centred_cosines(second[in_both])
    spread = np.sqrt((a * a).sum() * (b * b).sum())
    return float((a * b).sum() / spread * np.sqrt(count * (count - 3) / 2)) if spread > 1e-9 else 0.0


def _centred_cosines(X: csr_matrix) -> np.ndarray:
    """Without each document's own level (U-centring), since a long document is a little like all others."""
    X, count = normalize(X.astype(float)), X.shape[0]
    cosines = (X @ X.T).toarray()
    np.fill_diagonal(cosines, 0)
    levels = cosines.sum(axis=0) / (count - 2)
    cosines += levels.sum() / (count - 1) - levels - levels[:, None]
    np.fill_diagonal(cosines, 0)
    return cosines
