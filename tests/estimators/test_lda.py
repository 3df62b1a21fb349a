import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support.themes import THEME_TERMS, themed_counts, themed_texts
from wordlab import LDA, Vectorizer
from wordlab.estimators import cvb
from wordlab.runtime.workers import thread_pool


@pytest.mark.slow
@parametrize_with_checks([LDA(3, max_iter=15)])
def test_follows_the_estimator_rules(estimator, check):
    check(estimator)


def test_finds_planted_themes():
    counts, y_true = themed_counts(300)
    model = LDA(3, random_state=0).fit(counts)
    shares = model.transform(counts)
    assert adjusted_rand_score(y_true, shares.argmax(axis=1)) == 1
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    runs = np.argsort(-model.components_)[:, :THEME_TERMS] // THEME_TERMS
    assert sorted(map(set, runs.tolist()), key=min) == [{0}, {1}, {2}]


def test_without_a_background_the_topics_account_for_every_word():
    counts, _ = themed_counts(60)
    model = LDA(5, background=0, random_state=0).fit(counts)
    explained = (model.components_ - model.topic_word_prior).sum(axis=0)
    np.testing.assert_allclose(explained, counts.toarray().sum(axis=0), rtol=1e-3)


def test_the_background_takes_the_words_that_all_themes_share():
    counts, _ = themed_counts(300)
    plain, default = (LDA(3, background=share, random_state=0).fit(counts).components_ for share in (0, 0.8))
    assert default[:, -THEME_TERMS:].sum() / default.sum() < 0.5 * plain[:, -THEME_TERMS:].sum() / plain.sum()


@pytest.mark.parametrize("topics", [3, 11])
def test_a_pass_equals_the_formula(topics):
    counts, _ = themed_counts(6, length=6)
    start = np.random.default_rng(0).dirichlet(np.ones(topics), 6)
    by_term, background = counts.T @ start, np.linspace(0, 0.02, counts.shape[1], dtype=np.float32)
    model = cvb.TopicCounts(
        cvb.padded(by_term), cvb.padded(by_term.sum(axis=0)), 0.01, cvb.padded(np.full(topics, 0.1)), background
    )
    beliefs = cvb.Beliefs(counts, cvb.padded(start), learn=True)
    with thread_pool() as run_all:
        beliefs.update(model, run_all)

    sizes, before = by_term.sum(axis=0) + 0.01 * len(by_term), start * counts.sum(axis=1).A + 0.1
    by_document, entries = np.zeros_like(start), counts.tocoo()
    for row, term, count in zip(entries.row, entries.col, entries.data, strict=True):
        odds = (by_term[term] - start[row] + 0.01) * (before[row] - start[row]) / sizes
        belief = odds / (odds.sum() + background[term] * before[row].sum())
        by_term[term] += count * (belief - start[row])
        by_document[row] += count * belief
    np.testing.assert_allclose(model.by_term[:, :topics], by_term, atol=1e-4)
    np.testing.assert_allclose(beliefs.by_document[:, :topics], by_document, atol=1e-4)
    assert not model.by_term[:, topics:].any()


def test_any_number_of_threads_gives_the_same_bytes(monkeypatch):
    monkeypatch.setattr(cvb, "BLOCK_BELIEFS", 100)
    counts, y_true = themed_counts(200)
    assert cvb.Beliefs(counts, np.ones((200, 8), np.float32), learn=True).side == cvb.MAX_SIDE
    models = []
    for threads in ("1", "3"):
        monkeypatch.setenv("WORDLAB_THREADS", threads)
        models.append(LDA(3, max_iter=20, random_state=0).fit(counts))
    assert models[0].components_.tobytes() == models[1].components_.tobytes()
    assert adjusted_rand_score(y_true, models[0].transform(counts).argmax(axis=1)) == 1


def test_an_empty_document_gets_the_prior():
    model = LDA(3, random_state=0).fit(themed_counts(30)[0])
    shares = model.transform(csr_matrix((1, model.n_features_in_)))
    np.testing.assert_allclose(shares[0], model.doc_topic_prior_ / model.doc_topic_prior_.sum())


@pytest.mark.parametrize("value", [0, 1e-30, 0.3, 1e9])
def test_extreme_counts_give_finite_shares(value):
    shares = LDA(4, random_state=0).fit_transform(np.eye(5) * value)
    assert (shares > 0).all()
    np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_a_column_number_out_of_range_is_refused():
    counts, _ = themed_counts(6)
    counts.indices[0] = 10_000
    with pytest.raises(ValueError, match="indices"):
        LDA().fit(counts)


def test_takes_raw_text_in_a_pipeline():
    texts, labels = themed_texts(90)
    shares = make_pipeline(Vectorizer(), LDA(3, random_state=0)).fit_transform(texts)
    assert adjusted_rand_score(labels, shares.argmax(axis=1)) == 1
