"""Latent Dirichlet allocation, fitted by collapsed variational inference."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state, gen_batches
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from wordlab.estimators.cvb import Beliefs, TopicCounts, padded
from wordlab.runtime.workers import thread_pool, threads

# Topics need a few passes to part before their popularity means anything.
WARM_UP_PASSES = 10
TRANSFORM_PASSES = 25
TRANSFORM_ROWS = 2_000


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Topics of a count matrix of shape (documents, terms). Fitting takes 4 bytes a topic for each non-zero count.

    Parameters
    ----------
    n_components : the number of topics.
    doc_topic_prior : the mean of a prior that is learnt: a topic that many documents use gets more of it.
    topic_word_prior : added to each topic's count of each term.
    background : the prior share of words that follow the corpus's own frequencies and belong to no topic, which
        keeps general words out of the topics. 0 is the textbook model.
    max_iter : passes over the counts. All are always made.
    random_state : seeds the starting topics.

    Attributes
    ----------
    components_ : (n_components, terms), each topic's expected count of each term.
    doc_topic_prior_ : (n_components,), the prior as learnt.
    background_ : (terms,), each term's share of the corpus.
    """

    _parameter_constraints = {
        "n_components": [Interval(Integral, 1, None, closed="left")],
        "doc_topic_prior": [Interval(Real, 0, None, closed="neither")],
        "topic_word_prior": [Interval(Real, 0, None, closed="neither")],
        "background": [Interval(Real, 0, 1, closed="left")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float = 0.1,
        topic_word_prior: float = 0.01,
        background: float = 0.8,
        max_iter: int = 80,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.background = background
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self._validate_params()
        X, topics = self._counts(X, reset=True), self.n_components
        start = check_random_state(self.random_state).uniform(0.01, 1, (X.shape[0], topics))
        start = padded(start / start.sum(axis=1, keepdims=True))
        frequencies = np.bincount(X.indices, X.data, X.shape[1])
        self.background_ = frequencies / (frequencies.sum() or 1)
        self.doc_topic_prior_ = np.full(topics, float(self.doc_topic_prior))
        beliefs, model = Beliefs(X, start, learn=True), self._model(X.T @ start)
        with thread_pool() as run_all:
            for done in range(self.max_iter):
                model.sizes, users = beliefs.topic_totals()
                if done >= WARM_UP_PASSES:
                    users = users[:topics] + 1
                    self.doc_topic_prior_ = self.doc_topic_prior * users / users.mean()
                    model.document_prior = padded(self.doc_topic_prior_)
                beliefs.update(model, run_all)
        self.components_ = model.by_term[:, :topics].T.clip(0).astype(float) + self.topic_word_prior
        self.n_iter_ = self.max_iter
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Shares of the topics, (documents, n_components). A row sums to 1, and does not depend on the others."""
        check_is_fitted(self)
        X = self._counts(X, reset=False)
        model = self._model(self.components_.T - self.topic_word_prior)
        batches = (X[rows] for rows in gen_batches(X.shape[0], TRANSFORM_ROWS))
        counts = np.vstack(list(threads(self._topic_counts, batches, model))) + self.doc_topic_prior_
        return counts / counts.sum(axis=1, keepdims=True)

    def _topic_counts(self, X: csr_matrix, model: TopicCounts) -> np.ndarray:
        topics = len(self.components_)
        beliefs = Beliefs(X, padded(np.full((X.shape[0], topics), 1 / topics)), learn=False)
        with thread_pool() as run_all:
            for _ in range(TRANSFORM_PASSES):
                beliefs.update(model, run_all)
        return beliefs.by_document[:, :topics]

    def _model(self, by_term: np.ndarray) -> TopicCounts:
        by_term = padded(by_term)
        background = (self.background_ * self.background / (1 - self.background)).astype(np.float32)
        sizes = by_term.sum(axis=0, dtype=float)
        return TopicCounts(by_term, sizes, self.topic_word_prior, padded(self.doc_topic_prior_), background)

    def _counts(self, X: Any, reset: bool) -> csr_matrix:
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float32, ensure_non_negative=True)
        X = csr_matrix(X)
        X.check_format()  # compiled code trusts the indices
        return X

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
