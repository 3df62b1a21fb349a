import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from tests.support.supervised import made_rows
from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.replications.wang_manning.classifiers import accuracies, fit_baselines
from wordlab.replications.wang_manning.params import BaselinesParams
from wordlab.replications.wang_manning.run import bigram_text, run_baselines
from wordlab.replications.wang_manning.table import summarise
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import corpus_folder

SETS = {
    "plain": {},
    "order": {"halves": True, "tokenised": False},
    "gone": {},
    "IMDB": {"corpus": "imdb", "quick_rows": 100},
}
PARAMS = BaselinesParams(sets=SETS, folds=3, halves=4)


@pytest.fixture
def presence():
    random = np.random.default_rng(0)
    positive = random.random(80) < 0.4
    return csr_matrix(
        random.random((80, 30)) < 0.2 + 0.2 * np.outer(positive, np.arange(30) < 8), dtype=float
    ), positive


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLAB_THREADS", "1")
    # In the set "order" both classes have the same words, so only bigrams can tell them apart.
    order = [{"text": ("good bad", "bad good")[n % 2], "labels": ["ab"[n % 2]], "set": "order"} for n in range(40)]
    sets = [row | {"set": "plain"} for row in made_rows(60)] + order
    with atomic_folder(corpus_folder("sentiment", tmp_path)) as folder:
        write_corpus(folder, sets, CorpusInfo("snippets"), [pa.field("set", pa.string())])
    with atomic_folder(corpus_folder("imdb", tmp_path)) as folder:
        write_corpus(folder, made_rows(140, test_share=0.5), CorpusInfo("reviews"))
    return tmp_path


def test_mnb_is_scikit_learns_on_presence(presence):
    X, positive = presence
    weights, bias = fit_baselines(X, positive, PARAMS)["MNB"]
    expected = np.diff(MultinomialNB().fit(X, positive).predict_joint_log_proba(X))[:, 0]
    np.testing.assert_allclose(X @ weights + bias, expected, atol=1e-9)


def test_nbsvm_follows_the_papers_formula(presence):
    X, positive = presence
    dense = X.toarray()
    p, q = 1 + dense[positive].sum(axis=0), 1 + dense[~positive].sum(axis=0)
    r = np.log((p / p.sum()) / (q / q.sum()))
    w = LinearSVC(C=1, fit_intercept=False, dual=False, tol=1e-10).fit(dense * r, positive).coef_[0]
    exact = BaselinesParams(tolerance=1e-8, max_iter=100_000)
    weights, bias = fit_baselines(X, positive, exact)["NBSVM"]
    np.testing.assert_allclose(weights, r * (0.75 * np.abs(w).mean() + 0.25 * w), atol=1e-5)
    assert bias == 0


def test_repeats_and_terms_of_the_test_rows_change_nothing(presence):
    X, positive = presence
    splits = [(np.arange(40), np.arange(40, 80))]
    extra = np.outer(np.arange(80) >= 40, np.ones(5000))
    wider = csr_matrix(np.hstack([3 * X.toarray(), extra]))
    assert accuracies((wider, positive, splits), PARAMS) == accuracies((X, positive, splits), PARAMS)


def test_bigram_text_has_markers_and_loses_all_but_letters():
    texts = pa.array(["It's 9, OK", ""], pa.large_string())
    assert bigram_text(texts, True).to_pylist() == ["<s> It's 9, OK </s>", "<s>  </s>"]
    assert bigram_text(texts, False)[0].as_py().split() == ["<s>", "Its", "OK", "</s>"]


def test_each_set_gets_its_own_kind_of_split(root):
    run = run_baselines(PARAMS, "full", root)
    assert list(run["scores"]) == ["MNB-uni", "MNB-bi", "SVM-uni", "SVM-bi", "NBSVM-uni", "NBSVM-bi"]
    assert {name: len(scores) for name, scores in run["scores"]["SVM-bi"].items()} == {
        "plain": 3,
        "order": 4,
        "IMDB": 1,
    }
    assert run["scores"]["NBSVM-uni"]["order"] == [0.5] * 4
    assert run["scores"]["NBSVM-bi"]["order"] == [1.0] * 4
    assert (run["sets"]["IMDB"]["origin"], run["sets"]["IMDB"]["tested"]) == ("real", 70)

    outcome, about = summarise(run)
    assert outcome.metrics["cells"]["NBSVM-bi"]["order"] == {"accuracy": 1.0, "std": 0.0}
    assert outcome.metrics["cells"]["NBSVM-bi"]["IMDB"]["std"] is None
    assert len(outcome.tables["baselines"]) == 18
    assert about.origin == "subset" and "gone" in about.notes[-1]


def test_a_quick_sample_is_marked_as_a_subset(root):
    sampled = run_baselines(PARAMS, "quick", root)["sets"]["IMDB"]
    assert (sampled["rows"], sampled["origin"]) == (100, "subset")


@pytest.mark.slow
def test_processes_give_the_same_scores(root, monkeypatch):
    alone = run_baselines(PARAMS, "full", root)
    monkeypatch.setenv("WORDLAB_THREADS", "2")
    assert run_baselines(PARAMS, "full", root) == alone


@pytest.mark.parametrize(
    ("params", "message"),
    [({"sets": {"plain": {}}, "folds": 31}, "Lower baselines.folds"), ({"sets": {"gone": {}}}, "names no set")],
)
def test_unusable_sets_are_refused(root, params, message):
    with pytest.raises(WordlabError, match=message):
        run_baselines(BaselinesParams(**params), "full", root)
