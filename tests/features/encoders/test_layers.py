import numpy as np
import pytest
from pydantic import ValidationError
from safetensors.numpy import load_file

import wordlab
from tests.support.encoders import WIDTH, cached_vectors, tiny_encoder
from tests.support.supervised import made_rows, trained
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.runner import Runner
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.params.study import SupervisedStudy

TEXTS = ["the film was good", "bad " * 70]


def test_each_layers_vector_is_that_of_a_model_that_ends_there(folder, tmp_path, no_cache):
    both = cached_vectors(TEXTS, EncoderView(encoder=str(folder), layers=[2, 1]))
    shallow = tiny_encoder(tmp_path / "shallow", num_hidden_layers=1)
    assert np.array_equal(both[:, :WIDTH], cached_vectors(TEXTS, EncoderView(encoder=str(shallow))))
    assert np.array_equal(both[:, WIDTH:], cached_vectors(TEXTS, EncoderView(encoder=str(folder))))


def test_the_shares_of_several_layers_add_up_to_those_of_each(folder):
    def shares(layers, slopes):
        return ENCODER.encoder(EncoderView(encoder=str(folder), layers=layers)).attribute(TEXTS[0], slopes)

    slopes = np.random.default_rng(0).normal(size=(2, WIDTH))
    np.testing.assert_allclose(shares([1, 2], slopes.ravel()), shares([1], slopes[0]) + shares([2], slopes[1]))


@pytest.mark.parametrize(("layer", "kept"), [(1, {"0"}), (2, {"0", "1"}), (None, {"0", "1"})])
def test_a_saved_model_keeps_only_the_layers_that_it_reads_and_answers_as_in_training(
    folder, tmp_path, monkeypatch, layer, kept
):
    rows, views = made_rows(60, test_share=0.25), {"meaning": {"encoder": str(folder), "layers": [1, 2]}}
    settings = {"view": "meaning", "kind": "discriminant", "layer": layer}
    study = trained(tmp_path / "project", rows, views=views, model=settings, search={})
    weights = load_file(study.paths.model / "views/meaning/weights.safetensors")
    assert {name.split(".")[0] for name in weights if name[0].isdigit()} == kept

    model, tested = wordlab.load(study.paths.model), study.training_result().headline
    texts, expected = [rows[row]["text"] for row in tested.rows], tested.systems["ours"].scores
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "encode", None)  # the project has these vectors
        np.testing.assert_allclose(model.predict_proba(texts), expected, atol=1e-5)
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")
    np.testing.assert_allclose(model.predict_proba(texts), expected, atol=1e-5)
    assert model.explain(texts[0]).label == model.predict(texts[:1])[0]


@pytest.mark.parametrize(("layers", "cause"), [([], "lists no layers"), ([2], r"has only the layers \[2\]")])
def test_a_layer_that_the_view_lacks_is_refused(layers, cause):
    views, model = {"m": {"encoder": "any", "layers": layers}}, {"view": "m", "kind": "discriminant", "layer": 1}
    with pytest.raises(ValidationError, match=cause):
        SupervisedStudy(task="classify", corpus="made", views=views, model=model)


def test_a_layer_that_the_model_lacks_is_refused(folder):
    with pytest.raises(WordlabError, match="it has 2 layers"):
        ENCODER.encoder(EncoderView(encoder=str(folder), layers=[3]))
