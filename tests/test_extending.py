"""The manual's plug-in: a metric, a kind of model and a dense kind of view, each added from outside."""

import sys

import pytest

import wordlab
from tests.support.docs import blocks
from tests.support.supervised import made_rows, trained
from wordlab.features.view_kinds import VIEW_KINDS
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS
from wordlab.model.kinds import MODEL_KINDS
from wordlab.tasks.load import check_params

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = tmp_path_factory.mktemp("plugged")
    (root / "my_plugin.py").write_text(blocks("extending.md", "python")[0])
    grid = [{"view": "letters", "kind": ["centroids", "svm"]}, {"view": "letters+words", "kind": "logistic"}]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setattr(sys, "path", list(sys.path))
        check_params({"plugins": ["my_plugin"]})
        yield trained(
            root,
            made_rows(120, ("cat", "dog", "eel"), test_share=0.25),
            views={"letters": {"alphabet": "acdeglot"}, "words": {}},
            search={"grid": grid, "metric": "errors"},
            recipes={"plain": {"view": "letters", "kind": "centroids"}},
            evaluate={"resamples": 100},
        )
    for registry, name in ((VIEW_KINDS, "alphabet"), (MODEL_KINDS, "centroids"), (METRICS, "errors")):
        registry.unregister(name)
    del sys.modules["my_plugin"]


def test_the_new_metric_is_the_headline_of_the_new_kind_on_the_new_view(study):
    outcome = study.evaluate()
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
