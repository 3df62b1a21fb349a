"""A metric, a kind of model and a dense kind of view, each added from outside."""

import numpy as np
import pytest

import wordlab
from tests.support.supervised import made_rows, trained
from wordlab.features.dense_view import DenseViewKind
from wordlab.features.view_kinds import VIEW_KINDS
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS, Metric
from wordlab.metrics.tallies import mean_over_rows
from wordlab.params.view import ViewParams
from wordlab.tasks.registry import TASKS
from wordlab.tasks.supervised.kinds.scorers import Linear
from wordlab.tasks.supervised.kinds.table import MODEL_KINDS, ModelKind


class LetterView(ViewParams):
    alphabet: str


class LetterEncoder:
    def __init__(self, alphabet):
        self.alphabet, self.width = alphabet, len(alphabet)

    def encode(self, texts):
        counts = [[text.count(letter) for letter in self.alphabet] for text in texts]
        return np.array(counts, np.float32).reshape(len(texts), self.width)

    def attribute(self, text, slopes):
        return np.array([slopes[self.alphabet.index(char)] if char in self.alphabet else 0.0 for char in text])

    def save(self, folder):
        return {}


class Letters(DenseViewKind):
    name, params = "alphabet", LetterView

    def encoder(self, view):
        return LetterEncoder(view.alphabet)

    def load_encoder(self, view, arrays, folder):
        return self.encoder(view)


def fit_centroids(candidate, X, y, classes):
    centroids = np.array([X[y == number].mean(axis=0) for number in range(classes)])
    return Linear(centroids.T, -(centroids**2).sum(axis=1) / 2)


def error_rate(rows):
    yield mean_over_rows(rows.y_true != rows.y_pred)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    records = [
        (VIEW_KINDS, Letters()),
        (MODEL_KINDS, ModelKind("centroids", fit_centroids, takes_dense=True)),
        (METRICS, Metric("errors", "errors", "The share of wrong answers.", ("multiclass",), error_rate, True)),
    ]
    for registry, record in records:
        registry.register(record)
    grid = [{"view": "letters", "kind": ["centroids", "svm"]}, {"view": "letters+words", "kind": "logistic"}]
    yield trained(
        tmp_path_factory.mktemp("plugged"),
        made_rows(120, ("cat", "dog", "eel"), test_share=0.25),
        views={"letters": {"alphabet": "acdeglot"}, "words": {}},
        search={"grid": grid, "metric": "errors"},
        recipes={"plain": {"view": "letters", "kind": "centroids"}},
        evaluate={"resamples": 100},
    )
    for registry, record in records:
        registry.unregister(record.name)


def test_the_new_metric_is_the_headline_of_the_new_kind_on_the_new_view(study):
    outcome = TASKS["classify"].evaluate(study)
    assert outcome.headline == {"errors": 0}
    assert outcome.metrics["systems"]["given"]["majority"]["errors"]["value"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("system", ["ours", "plain"])
def test_it_is_saved_and_explained(study, system):
    model = wordlab.load(study.paths.model if system == "ours" else study.paths.predictions / "recipes/plain")
    tested = Predictions.load(study.paths.predictions / "headline")
    expected = [tested.classes[number] for number in tested.systems[system].y_pred]
    assert model.predict(study.corpus.texts(tested.rows)) == expected
    explained = model.explain("w1 dog1 w2 dog2")
    assert explained.label == "dog" and max(explained.words, key=lambda word: word[3])[0].startswith("dog")
    assert explained.bias + sum(word[3] for word in explained.words) == pytest.approx(explained.score, abs=1e-4)
