import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import wordlab
from tests.support.supervised import made_rows
from wordlab import NBSVM, LinearSVM, Logistic, WordlabError
from wordlab.estimators.naive_bayes import contrasts, interpolate, log_ratios
from wordlab.tasks.supervised.kinds.fitting import Linear, fit_linear
from wordlab.tasks.supervised.model.blend import softmax
from wordlab.tasks.supervised.params.candidate import Candidate


def problem(classes):
    rows = made_rows(220, [f"class{chr(97 + number)}" for number in range(classes)])
    X = TfidfVectorizer(dtype=np.float32).fit_transform([row["text"] for row in rows])
    y = np.arange(len(rows)) % classes
    y[::9] = 0  # some wrong labels, so that the classes overlap
    return X, y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([LinearSVM(), Logistic(), NBSVM(), NBSVM(beta=0.5, ratio="documents")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classes", [2, 3, 11])
@pytest.mark.parametrize("C", [0.1, 30])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("logistic", [True, False])
def test_the_solver_finds_liblinears_model(classes, C, intercept, logistic):
    X, y = problem(classes)
    settings = {"C": C, "fit_intercept": intercept, "tol": 1e-8}
    ours = (Logistic if logistic else LinearSVM)(**settings).fit(X, y)
    theirs = LogisticRegression(solver="liblinear", **settings) if logistic else LinearSVC(dual=False, **settings)
    expected = OneVsRestClassifier(theirs).fit(X.astype(float), y).decision_function(X)
    assert np.allclose(ours.decision_function(X), expected, atol=5e-3)


@pytest.mark.parametrize("kind", ["nbsvm", "nb_logistic"])
@pytest.mark.parametrize("classes", [2, 3])
def test_both_solvers_agree_on_features_scaled_by_ratios(kind, classes):
    X, y = problem(classes)
    ours = fit_linear(Candidate(kind=kind, beta=0.25, tol=1e-9), X, y, classes)
    theirs = fit_linear(Candidate(kind=kind, beta=0.25, solver="sklearn"), X, y, classes)
    assert np.allclose(ours.scores(X), theirs.scores(X), atol=2e-3)


def test_log_ratios_and_interpolation_by_hand():
    X, positive = csr_matrix([[1.0, 0], [1, 1], [0, 1]]), np.array([[True], [True], [False]])
    assert np.allclose(log_ratios(X, positive, 1).ravel(), np.log([(3 / 5) / (1 / 3), (2 / 5) / (2 / 3)]))
    assert np.allclose(log_ratios(X, positive, 1, "documents").ravel(), np.log([(3 / 3) / (1 / 2), (2 / 3) / (2 / 2)]))
    assert np.allclose(interpolate(np.array([[1.0], [-3]]), 0.25).ravel(), [1.75, 0.75])


def test_contrast_counts_a_group_once():
    X, positive = csr_matrix([[5.0, 0], [5, 0], [5, 1], [0, 1]]), np.array([[True], [True], [True], [False]])
    assert np.allclose(contrasts(X, positive, None, 1), np.log([(4 / 6) / (1 / 3), (2 / 3) / (2 / 6)]))
    assert np.allclose(
        contrasts(X, positive, np.array([0, 0, 0, 1]), 1), np.log([(2 / 4) / (1 / 3), (2 / 3) / (2 / 4)])
    )


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("kind", "reference"), [("multinomial_nb", MultinomialNB), ("complement_nb", ComplementNB)])
def test_naive_bayes_gives_scikit_learns_probabilities(kind, reference, classes):
    X, y = problem(classes)
    scores = fit_linear(Candidate(kind=kind, alpha=0.3), X, y, classes).scores(X)
    found = softmax(np.column_stack([0 * scores, scores]) if classes == 2 else scores)
    assert np.allclose(found, reference(alpha=0.3).fit(X, y).predict_proba(X), atol=1e-5)


def test_sgd_takes_its_options():
    X, y = problem(2)
    options = {"loss": "epsilon_insensitive", "alpha": 0.001, "max_iter": 10, "tol": None}
    expected = SGDClassifier(random_state=3, **options).fit(X.astype(float), y).decision_function(X)
    assert np.allclose(
        fit_linear(Candidate(kind="sgd", seed=3, options=options), X, y, 2).scores(X)[:, 0], expected, atol=1e-5
    )


def test_one_against_one_weights_are_not_mistaken_for_a_linear_model():
    X, y = problem(3)
    fitted = fit_linear(Candidate(kind="sklearn.svm.SVC", options={"kernel": "linear"}), X, y, 3)
    assert not isinstance(fitted, Linear)
    assert np.allclose(fitted.scores(X), SVC(kernel="linear").fit(X, y).decision_function(X), atol=1e-4)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "sgd", "options": {"los": "hinge"}}, "Did you mean 'loss'"),
        ({"kind": "sgd", "options": {"loss": "none"}}, "could not be fitted"),
        ({"kind": "sklearn.nothing.Here"}, "cannot be used"),
        ({"kind": "pathlib.Path"}, "not a scikit-learn estimator"),
        ({"kind": "sklearn.linear_model.Ridge"}, "not a classifier"),
    ],
)
def test_a_wrong_estimator_is_named(settings, message):
    with pytest.raises(WordlabError, match=message):
        fit_linear(Candidate(**settings), *problem(2), 2)


def test_the_thread_count_changes_no_weight(monkeypatch):
    X, y = problem(20)
    weights = []
    for count in ("1", "3"):
        monkeypatch.setenv("WORDLAB_THREADS", count)
        weights.append(NBSVM().fit(X, y).coef_)
    assert np.array_equal(*weights)


def test_the_estimators_work_in_a_pipeline():
    rows, unseen = made_rows(), made_rows(20, seed=1)
    pipeline = make_pipeline(wordlab.Vectorizer(), TfidfTransformer(), NBSVM())
    pipeline.fit([row["text"] for row in rows], [row["labels"][0] for row in rows])
    assert pipeline.score([row["text"] for row in unseen], [row["labels"][0] for row in unseen]) == 1


def test_a_cell_stored_twice_counts_as_its_sum():
    X, y = problem(2)
    twice = csr_matrix((np.repeat(X.data / 2, 2), np.repeat(X.indices, 2), X.indptr * 2), X.shape)
    assert np.allclose(LinearSVM().fit(twice, y).coef_, LinearSVM().fit(X, y).coef_, atol=1e-4)
    assert twice.nnz == 2 * X.nnz
