import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import wordlab
from tests.support.supervised import made_rows, problem
from wordlab import NBSVM, LinearSVM, Logistic
from wordlab.estimators.naive_bayes import contrasts, interpolate, log_ratios


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([LinearSVM(), Logistic(), NBSVM(), NBSVM(beta=0.5, ratio="documents")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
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


@pytest.mark.parametrize("coding", [(0, 1), (1, 2), (-1, 1), (False, True)])
def test_a_label_matrix_is_predicted_in_its_own_two_values(coding):
    has = np.array([[1, 0], [0, 1], [1, 1], [0, 0]] * 5)
    y = np.array(coding)[has]
    assert np.array_equal(LinearSVM().fit(has, y).predict(has), y)


@pytest.mark.slow
def test_the_estimators_import_nothing_of_the_pipeline():
    code = "import sys, wordlab.estimators.linear, wordlab.estimators.lda; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[1] for name in modules if name.startswith("wordlab.")} == {"estimators", "runtime"}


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
