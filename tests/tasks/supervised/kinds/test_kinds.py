import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import SVC

from tests.support.supervised import problem
from wordlab import WordlabError
from wordlab.model.candidate import Candidate
from wordlab.model.scorers import Linear


def fit(candidate, X, y, classes):
    return candidate.model_kind.fit(candidate, X, y, classes)


@pytest.mark.parametrize("kind", ["nbsvm", "nb_logistic"])
@pytest.mark.parametrize("classes", [2, 3])
def test_both_solvers_agree_on_features_scaled_by_ratios(kind, classes):
    X, y = problem(classes)
    ours = fit(Candidate(kind=kind, beta=0.25, tol=1e-9), X, y, classes)
    theirs = fit(Candidate(kind=kind, beta=0.25, solver="sklearn"), X, y, classes)
    assert np.allclose(ours.scores(X), theirs.scores(X), atol=2e-3)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("kind", "reference"), [("multinomial_nb", MultinomialNB), ("complement_nb", ComplementNB)])
def test_naive_bayes_gives_scikit_learns_probabilities(kind, reference, classes):
    X, y = problem(classes)
    scores = fit(Candidate(kind=kind, alpha=0.3), X, y, classes).scores(X)
    probabilities = softmax(np.column_stack([0 * scores, scores]) if classes == 2 else scores, axis=1)
    assert np.allclose(probabilities, reference(alpha=0.3).fit(X, y).predict_proba(X), atol=1e-5)


def test_sgd_takes_its_options():
    X, y = problem(2)
    options = {"loss": "epsilon_insensitive", "alpha": 0.001, "max_iter": 10, "tol": None}
    expected = SGDClassifier(random_state=3, **options).fit(X.astype(float), y).decision_function(X)
    assert np.allclose(
        fit(Candidate(kind="sgd", seed=3, options=options), X, y, 2).scores(X)[:, 0], expected, atol=1e-5
    )


def test_one_against_one_weights_are_not_mistaken_for_a_linear_model():
    X, y = problem(3)
    fitted = fit(Candidate(kind="sklearn.svm.SVC", options={"kernel": "linear"}), X, y, 3)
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
        fit(Candidate(**settings), *problem(2), 2)


@pytest.mark.parametrize("method", ["fit", "decision_function"])
def test_an_estimator_that_fails_gives_the_place_of_its_fault(method, monkeypatch):
    monkeypatch.setattr(SVC, method, lambda *_: {}["weights"])
    with pytest.raises(WordlabError, match=r"KeyError: 'weights' \(test_kinds.py, line"):
        fit(Candidate(kind="sklearn.svm.SVC"), *problem(2), 2).scores(problem(2)[0])


def test_ridges_fitted_together_are_those_fitted_alone():
    X, classes = problem(3)
    settings = [{"alpha": 5}, {"alpha": 0.2, "intercept": False}, {"options": {"positive": True}}, {"alpha": 0.2}]
    candidates, y = [Candidate(kind="ridge", **each) for each in settings], classes.astype(float)
    together = candidates[0].model_kind.fit_together(candidates, X, y, 0)
    for candidate, model in zip(candidates, together, strict=True):
        assert model.scores(X).tolist() == fit(candidate, X, y, 0).scores(X).tolist()
    assert together[1].intercept.tolist() == [0]
    assert together[2].coef.min() >= 0 > together[0].coef.min()
