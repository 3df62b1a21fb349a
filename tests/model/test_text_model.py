import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import wordlab
from tests.support.supervised import contents, made_rows, trained
from wordlab import WordlabError
from wordlab.corpora.table import CorpusInfo
from wordlab.metrics.predictions import Predictions

STORED = Path(__file__).parent / "stored"
SHEET = {"kind": "spreadsheet_nb", "tf": "count", "idf": "none", "norm": "none"}
CASES = {
    "binary": (made_rows(test_share=0.25), CorpusInfo(), {}),
    "multiclass": (made_rows(150, ("cat", "dog", "eel"), test_share=0.2), CorpusInfo(), {}),
    "multilabel": (
        made_rows(150, ("cat", "dog", "eel"), test_share=0.2, multilabel=True),
        CorpusInfo(multilabel=True),
        {},
    ),
    "joined views": (made_rows(test_share=0.25), CorpusInfo(), {"model": {"view": "words+chars"}, "search": {}}),
    "excerpts": (
        made_rows(test_share=0.25),
        CorpusInfo(),
        {"views": {"words": {"excerpt": 60}, "chars": {"excerpt": -60}}},
    ),
    "word vectors": (made_rows(test_share=0.25), CorpusInfo(), {"model": {"word_vectors": 30}, "search": {}}),
    "spreadsheet": (made_rows(101, test_share=0.25), CorpusInfo(), {"model": SHEET, "search": {}}),
    "named estimator": (
        made_rows(test_share=0.25),
        CorpusInfo(),
        {"model": {"kind": "sklearn.linear_model.Perceptron"}, "search": {}},
    ),
}


@pytest.fixture(scope="module", params=CASES)
def study(request, tmp_path_factory):
    rows, about, settings = CASES[request.param]
    return trained(tmp_path_factory.mktemp("study"), rows, about, **settings)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED / "format-1", tmp_path / "model")


@pytest.mark.slow
def test_the_saved_model_scores_raw_text_as_evaluation_did(study, monkeypatch):
    monkeypatch.setattr("wordlab.model.text_model.SLICE_CHARACTERS", 300)
    tested = Predictions.load(study.paths.predictions / "headline")
    found = wordlab.load(study.paths.model).predict_proba(study.corpus.texts(tested.rows))
    assert np.array_equal(found, tested.systems["ours"].scores)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["Cat1, w3  w4... dog2 cat1 unknown!", "", "İ 猫 cat2"])
def test_contributions_add_up_to_the_score_behind_the_probability(study, text):
    model = wordlab.load(study.paths.model)
    model.blend.inverse_temperatures = np.array(
        [0.5, 1.5, 1.2, 0.9, 0.8, 0.7]
    )  # as a corpus of a thousand rows would have
    explained = [model.explain(text, label) for label in model.classes]
    for each in explained:
        assert each.bias + sum(word[3] for word in each.words) == pytest.approx(each.score, abs=1e-4)
        assert all(text[start:end] == word for word, start, end, _ in each.words if end)
    odds = np.exp([each.score for each in explained])
    expected = odds / odds.sum() if model.kind == "multiclass" else odds / (1 + odds)
    assert np.allclose(model.predict_proba([text])[0], expected)


@pytest.mark.slow
def test_the_planted_words_carry_the_weight(study):
    model = wordlab.load(study.paths.model)
    assert max(model.explain("w1 w2 cat3 w4", "cat").words, key=lambda word: word[3])[0] == "cat3"
    assert all(label[:2] in term or label[1:] in term for label, _, term, _ in model.top_terms(2))


def test_a_model_that_has_predicted_can_be_pickled(study):
    model = wordlab.load(study.paths.model)
    expected = model.predict_proba(["cat1 w2"])
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(["cat1 w2"]), expected)


@pytest.mark.slow
@pytest.mark.parametrize("shift", [0, -5])
def test_predictions_are_negative_only_if_some_target_is(tmp_path, shift):
    rows = [row | {"labels": [], "target": shift + 100.0 * ("cat" in row["labels"])} for row in made_rows()]
    study = trained(tmp_path, rows, task="regress", model={"kind": "ridge"}, search={})
    model, text = wordlab.load(study.paths.model), "dog0 dog1 dog2 dog3 dog4 dog5"
    held_out = Predictions.load(study.paths.predictions / "headline").systems["ours"].y_pred
    assert (held_out.min() < 0) == (model.predict([text])[0] < 0) == (shift < 0)
    explained = model.explain(text)
    assert explained.bias + sum(word[3] for word in explained.words) == pytest.approx(
        model.predict([text])[0], abs=1e-3
    )


def test_a_missing_text_gets_no_label_and_an_empty_one_is_answered(study):
    model = wordlab.load(study.paths.model)
    assert model.predict([]) == []
    no_label, (cat,) = [] if model.kind == "multilabel" else "", model.predict(["cat1 cat2"])
    for missing in (None, np.nan, pd.NA):
        assert model.predict([missing, "cat1 cat2"]) == [no_label, cat]
    assert model.predict(pd.DataFrame({"only": [None, "cat1 cat2"]})) == [no_label, cat]
    assert model.kind == "multilabel" or model.predict([""])[0] in model.classes
    assert np.array_equal(model.predict_proba(pd.Series([None, np.nan])), model.predict_proba(["", ""]))
    with pytest.raises(WordlabError, match="Pass a list"):
        model.predict("one text")


def test_a_column_named_text_is_joined_with_the_others_that_made_up_the_text(tmp_path):
    about = CorpusInfo(facts={"text_columns": ["title", "text"]})
    model = wordlab.load(trained(tmp_path, made_rows(), about, search={}).paths.model)
    joined = model.predict_proba({"title": ["cat1 cat2"], "text": ["w1"]})
    assert np.array_equal(joined, model.predict_proba(["cat1 cat2\n\nw1"]))


@pytest.mark.slow
def test_regression_reads_categories_and_answers_on_the_targets_scale(tmp_path):
    rows = [
        row | {"labels": [], "brand": brand, "target": (10.0 if "cat" in row["labels"] else 100.0) * factor}
        for row, (brand, factor) in zip(made_rows(300), [("Plain", 1), ("Plain", 1), ("Fine Co", 3)] * 100, strict=True)
    ]
    views = {"words": {}, "brand": {"tokens": "whole", "column": "brand"}}
    settings = {"kind": "ridge", "view": "words+brand", "log_target": True, "alpha": 0.1}
    study = trained(
        tmp_path, rows, extra=[pa.field("brand", pa.string())], task="regress", views=views, model=settings, search={}
    )
    model = wordlab.load(study.paths.model)
    table = {"text": [rows[1]["text"]] * 2, "brand": ["Plain", "Fine Co"]}
    assert model.predict(table) == pytest.approx([100, 300], rel=0.35)
    assert model.explain({"text": "", "brand": "Fine Co"}).words[0][0] == "brand=Fine Co"
    with pytest.raises(WordlabError, match="also reads brand"):
        model.predict(["text alone"])


@pytest.mark.slow
def test_the_same_inputs_give_the_same_bytes_on_any_number_of_threads(tmp_path, monkeypatch):
    found = []
    for count in ("1", "3"):
        monkeypatch.setenv("WORDLAB_THREADS", count)
        monkeypatch.setenv("WORDLAB_CACHE_MB", "0")
        monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "empty"))
        recipes = {"published": {"solver": "sklearn"}, "smoothed": {"word_vectors": 20}}
        trained(tmp_path / count, made_rows(90, ("cat", "dog", "eel")), recipes=recipes)
        found.append(contents(tmp_path / count))
    assert found[0] == found[1]


@pytest.mark.slow
def test_a_model_that_is_not_linear_is_evaluated_but_not_saved(tmp_path):
    study = trained(tmp_path, made_rows(), model={"kind": "sklearn.neighbors.KNeighborsClassifier"}, search={})
    found = Predictions.load(study.paths.predictions / "headline")
    assert (found.systems["ours"].y_pred == found.y_true).mean() > 0.7
    with pytest.raises(WordlabError, match="not saved"):
        wordlab.load(study.paths.model)


@pytest.mark.parametrize("name", ["format-1", "format-1-sharpened", "format-2", "format-3"])
def test_a_model_stored_by_any_release_still_gives_its_answers(name):
    expected = json.loads((STORED / f"{name}.json").read_text("utf-8"))
    labels, probabilities = wordlab.load(STORED / name).answer(expected["texts"])
    assert labels == expected["labels"]
    assert np.allclose(probabilities, expected["probabilities"], atol=1e-5)


def test_topics_stored_by_an_earlier_release_still_give_their_answers():
    expected = json.loads((STORED / "format-3-topics.json").read_text("utf-8"))
    found = wordlab.load(STORED / "format-3-topics").decide(expected["texts"])
    assert found.labels == expected["labels"]
    assert np.allclose(found.confidence, expected["confidence"], atol=1e-5)


@pytest.mark.parametrize("name", ["model.json", "arrays.npz"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"[1]"])
def test_a_cut_file_is_called_damaged(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(WordlabError, match="damaged"):
        wordlab.load(folder)


@pytest.mark.slow
def test_no_flipped_byte_gives_a_wrong_answer_or_a_traceback(folder):
    expected, random, refused = wordlab.load(folder).predict_proba(["cat1 w2"]), np.random.default_rng(0), 0
    for file in folder.iterdir():
        sound = file.read_bytes()
        for place in random.integers(0, len(sound), 100):
            file.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
            try:
                assert np.array_equal(wordlab.load(folder).predict_proba(["cat1 w2"]), expected)
            except WordlabError:
                refused += 1
        file.write_bytes(sound)
    assert refused > 100


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "model.json").write_text('{"format": 99}')
    with pytest.raises(WordlabError, match="Upgrade wordlab"):
        wordlab.load(folder)


def test_pickled_arrays_are_refused(folder):
    np.savez(folder / "arrays.npz", checksum=np.array([{"any": "object"}], dtype=object))
    with pytest.raises(WordlabError, match="allow_pickle"):
        wordlab.load(folder)
