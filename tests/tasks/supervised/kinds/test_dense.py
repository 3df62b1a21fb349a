"""Encoder views and their kinds of model, from a corpus to a saved model's explanation."""

import shutil

import numpy as np
import pytest
from pydantic import ValidationError

import wordlab
from tests.support.encoders import cached_vectors, tiny_encoder
from tests.support.supervised import counted, made_rows, trained
from wordlab.corpora.table import CorpusInfo
from wordlab.metrics.predictions import Predictions
from wordlab.tasks.supervised.problem import Problem

HEADS = [{"view": "meaning", "kind": ["prototypes", "discriminant", "dense_logistic"]}]
NUMBERS = [row | {"labels": [], "target": float(row["labels"] == ["cat"])} for row in made_rows(test_share=0.25)]
CASES = {
    "binary": (made_rows(test_share=0.25), CorpusInfo(), {}),
    "multiclass": (made_rows(150, ("cat", "dog", "eel"), test_share=0.2), CorpusInfo(), {}),
    "multilabel": (made_rows(150, ("cat", "dog"), test_share=0.2, multilabel=True), CorpusInfo(multilabel=True), {}),
    "regression": (
        NUMBERS,
        CorpusInfo(),
        {"task": "regress", "search": {"grid": [{"view": "meaning", "kind": "ridge"}]}},
    ),
}


@pytest.fixture
def settings(tmp_path):
    return {
        "views": {"words": {}, "meaning": {"encoder": str(tiny_encoder(tmp_path / "tiny"))}},
        "search": {"grid": HEADS},
    }


@pytest.mark.parametrize("case", CASES)
def test_a_copied_model_scores_as_evaluation_did_and_explains_exactly(tmp_path, settings, case):
    rows, about, own = CASES[case]
    study = trained(tmp_path / "project", rows, about, **settings | own)
    tested = Predictions.load(study.paths.predictions / "headline")
    shutil.move(study.paths.model, tmp_path / "copy")
    shutil.rmtree(tmp_path / "tiny")

    model, texts = wordlab.load(tmp_path / "copy"), [rows[row]["text"] for row in tested.rows]
    scores = model.predict(texts) if case == "regression" else model.predict_proba(texts)
    np.testing.assert_allclose(scores, tested.systems["ours"].scores, atol=1e-4)
    y_true = tested.target.indicator(tested.y_true, len(tested.classes)) if tested.classes else tested.y_true
    assert np.corrcoef(np.ravel(scores), y_true.ravel())[0, 1] > 0.6
    explanation = model.explain(texts[0])
    assert explanation.bias + sum(share for *_, share in explanation.words) == pytest.approx(
        explanation.score, abs=1e-3
    )


def test_hints_hold_the_names_as_words_and_the_unlabelled_rows_but_no_test_row(tmp_path, settings):
    rows = made_rows(60, ("good_film", "badFilm", "the.end"), test_share=0.2)
    rows += [{"id": f"new{n}", "text": f"cafe {n}", "labels": [], "split": "score"} for n in range(4)]
    study = counted(tmp_path / "project", rows, **settings)
    problem = Problem.of(study, study.params.candidates())
    view = study.params.views["meaning"]
    transform = problem.transforms(study.params.candidates()[0].weighting, problem.targets.train)["meaning"]
    hints = problem._hints({"meaning": transform})
    assert np.array_equal(hints.names, transform.transform(cached_vectors(["bad Film", "good film", "the end"], view)))
    unlabelled = transform.transform(cached_vectors([row["text"] for row in rows[-4:]], view))
    assert sorted(hints.unlabelled.tolist()) == sorted(unlabelled.tolist())


def test_a_kind_for_vectors_refuses_counts(tmp_path, settings):
    with pytest.raises(ValidationError, match="needs an encoder's vectors, and view 'words' has counts"):
        counted(tmp_path, made_rows(), **settings | {"search": {"grid": [{"kind": "prototypes"}]}})


@pytest.mark.slow
def test_a_real_encoder_knows_words_that_no_training_row_has(tmp_path, real_hub):
    things = {
        "animal": "cat dog horse cow sheep goat pig rabbit mouse lion",
        "food": "bread cheese soup pasta rice cake pizza salad butter honey",
        "vehicle": "car bus train lorry van bicycle tram taxi ship aeroplane",
    }
    texts = [(thing, label) for label, some in things.items() for thing in some.split()]
    rows = [{"id": text, "text": text, "labels": [label]} for text, label in texts]
    views = {"words": {}, "meaning": {"encoder": "sentence-transformers/all-MiniLM-L6-v2"}}
    study = trained(tmp_path, rows, views=views, search={"grid": [*HEADS, {"view": "words"}]})
    model = wordlab.load(study.paths.model)
    assert model.predict(["a zebra", "some noodles", "my motorbike"]) == ["animal", "food", "vehicle"]
    explanation = model.explain("over there is a zebra", "animal")
    assert explanation.bias + sum(share for *_, share in explanation.words) == pytest.approx(
        explanation.score, abs=1e-3
    )
    assert max((word for word in explanation.words if word[2]), key=lambda word: word[3])[0] == "zebra"
