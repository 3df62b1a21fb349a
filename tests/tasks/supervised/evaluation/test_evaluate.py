import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from tests.support.evaluated import invented_rows, trained_study
from wordlab.corpora.table import CorpusInfo
from wordlab.metrics.table import METRICS, Metric
from wordlab.metrics.tallies import mean_over_rows
from wordlab.params.features import View
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.rounding import rounded
from wordlab.tasks.supervised.evaluation.passages import passage
from wordlab.tasks.supervised.evaluation.words import groups_behind

RECIPES = {"published": {"kind": "multinomial_nb"}, "other": {"kind": "logistic"}}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "cache"))


def shaded_words(mistake):
    return {mistake["text"][start:end]: weight for start, end, weight in json.loads(mistake["shading"])}


def test_a_given_split_with_a_leak_and_wrong_labels(tmp_path):
    rows = invented_rows(400, test_share=0.1)
    rows[10]["labels"] = rows[390]["labels"] = ["dogs"]
    rows[398]["text"] = rows[0]["text"]
    outcome = trained_study(tmp_path, rows, recipes=RECIPES, search={"grid": {"C": [0.3, 1]}}).evaluate()
    metrics, details = outcome.metrics, outcome.details

    assert outcome.headline == {"accuracy": 39 / 40}
    assert list(metrics["systems"]) == ["given", "cross_validation"]
    assert metrics["systems"]["cross_validation"]["ours"]["accuracy"]["value"] == 359 / 360
    assert metrics["systems"]["given"]["majority"]["accuracy"]["value"] == 21 / 40
    assert metrics["paired"]["against"] == "published"
    assert metrics["audit"]["leaked_rows"] == 1
    assert metrics["audit"]["without_leaked"]["ours"] == 38 / 39
    assert details["duplicates"].to_numpy().tolist() == [["doc398", "doc0", False]]
    assert sorted(details["suspects"]["id"]) == ["doc10", "doc390"]

    (mistake,) = details["mistakes"].to_dict("records")
    shading = shaded_words(mistake)
    assert mistake["id"] == "doc390"
    assert max(shading, key=shading.get).startswith("catsword")
    assert (details["passages"]["match"] == details["passages"]["term"]).all()
    assert len(details["passages"]) == len(outcome.word_tables["words"])
    assert outcome.tables["search_effects"]["value"].tolist() == ["0.3", "1.0"]


@pytest.mark.slow
def test_groups_are_kept_apart_ranked_and_audited(tmp_path):
    rows = invented_rows(120)
    for number, row in enumerate(rows):
        row |= {"group": f"author{number % 12}", "article_label": None}
        row["text"] += " heroine" * 3 * (number % 12 == 0)
    emigrant = {"id": "x", "text": "dogsword1 dogsword2", "split": "score", "group": "emigrant", "labels": []}
    study = trained_study(
        tmp_path,
        [*rows, emigrant | {"article_label": "cats"}],
        recipes=RECIPES,
        search={"compare_random": True},
        evaluate={"group_rankings": True},
    )
    outcome = study.evaluate()
    audit, tables = outcome.metrics["audit"], outcome.word_tables

    assert outcome.metrics["rows"] == {"train": 120, "evaluated": 120, "groups": 12}
    assert {split: set(found) for split, found in outcome.metrics["systems"].items()} == dict.fromkeys(
        ["grouped", "random"], {"ours", "majority", *RECIPES}
    )
    assert (audit["shared_groups"], audit["random_split"]["shared_groups"]) == (0, 12)
    assert outcome.metrics["errors"]["shading"] == "fold's model"
    narrow = tables["narrow_words"].query("system == 'ours'")["term"].tolist()
    assert "heroine" in narrow and "catsword0" not in narrow
    groups = tables["groups"].query("system == 'ours'")
    assert ((groups["score"] < 0) == (groups["label"] == "cats")).all()
    assert groups.query("group == 'emigrant'")["label"].tolist() == [""]
    doggish_cats = tables["rankings"].query("label == 'cats' and towards == 'dogs' and rank == 1")
    assert doggish_cats[["system", "group"]].to_numpy().tolist() == [["ours", "emigrant"], ["published", "emigrant"]]

    tracked = json.dumps(rounded(outcome.metrics)) + "".join(table.to_csv() for table in outcome.tables.values())
    assert not any(word in tracked for word in ("filler", "catsword", "author", "doc1", "emigrant"))


@pytest.mark.slow
def test_several_labels_and_a_kaggle_file(tmp_path):
    rows = invented_rows(300, ("rude", "spam", "calm"), test_share=0.2)
    for row in rows:
        row["labels"] = {"rude": ["rude"], "spam": ["rude", "spam"], "calm": []}[row["labels"][0]]
    rows[299] |= {"labels": ["spam"], "id": "=1+1"}
    outcome = trained_study(tmp_path, rows, CorpusInfo(multilabel=True), evaluate={"kaggle_file": True}).evaluate()

    assert list(outcome.headline) == ["roc_auc"]
    assert "paired" not in outcome.metrics and "confusion" not in outcome.tables
    assert outcome.details["predictions"]["actual"].tolist()[:3] == ["rude", "rude;spam", ""]
    assert outcome.details["mistakes"][["actual", "predicted"]].to_numpy().tolist() == [["spam", "not spam"]]
    submission = pd.read_csv(BytesIO(outcome.files["submission.csv"]))
    assert list(submission) == ["id", "rude", "spam"]
    assert not submission["id"].iloc[-1].startswith("=")
    np.testing.assert_allclose(submission["spam"], outcome.details["predictions"]["p_spam"], rtol=1e-5)


@pytest.mark.slow
def test_regression_on_text_and_a_category(tmp_path):
    rows = invented_rows(200)
    for number, row in enumerate(rows):
        row |= {"target": 10.0 + 90 * (number % 2), "labels": [], "brand": f"brand{number % 3}"}
    rows[7]["target"] = 90_000.0
    views = {"words": {}, "brand": {"tokens": "whole", "column": "brand"}}
    model = {"kind": "ridge", "view": "words+brand", "log_target": True}
    outcome = trained_study(tmp_path, rows, task="regress", views=views, model=model).evaluate()

    table = outcome.details["predictions"]
    assert outcome.headline["rmse"] == pytest.approx(np.sqrt(((table["actual"] - table["predicted"]) ** 2).mean()))
    assert outcome.headline["rmse"] < outcome.metrics["systems"]["random"]["majority"]["rmse"]["value"]
    assert outcome.tables["residuals"]["count"].sum() == 200
    assert outcome.details["suspects"]["id"].tolist() == ["doc7"]
    assert outcome.word_tables["words"].query("label == 'higher'")["term"].iloc[0].startswith("dogsword")


@pytest.mark.slow
def test_a_long_mistake_shows_the_stretch_that_misled(tmp_path):
    rows = invented_rows(100, test_share=0.2)
    rows[99]["text"] = "padding " * 900 + "catsword1 catsword2 " * 5 + "padding " * 400
    (mistake,) = trained_study(tmp_path, rows).evaluate().details["mistakes"].to_dict("records")
    assert len(mistake["text"]) < 1300
    assert {word for word, weight in shaded_words(mistake).items() if weight > 0} == {"catsword1", "catsword2"}


@pytest.mark.slow
def test_a_hundred_classes_most_of_them_absent_from_the_test_rows(tmp_path):
    rows = invented_rows(630, [f"kind{number}x" for number in range(100)], test_share=30 / 630)
    outcome = trained_study(tmp_path, rows, evaluate={"words": 2}).evaluate()
    assert (outcome.tables["classes"]["support"] == 0).sum() == 70
    assert any(note.endswith("and 65 more.") for note in outcome.metrics["notes"])


def test_six_rows_and_one_test_row(tmp_path):
    outcome = trained_study(tmp_path, invented_rows(7, test_share=0.15), recipes=RECIPES).evaluate()
    assert rounded(outcome.metrics)["systems"]["given"]["ours"]["accuracy"]["low"] is None
    assert outcome.metrics["paired"]["verdict"] == "within noise"
    assert "too few for an interval" in outcome.metrics["notes"][0]


def test_a_high_score_that_a_constant_answer_matches_is_pointed_out(tmp_path):
    rows = invented_rows(100, test_share=0.2)
    rows = rows[:80] + [row for row in rows[80:] if row["labels"] == ["cats"]]
    outcome = trained_study(tmp_path, rows).evaluate()
    assert outcome.headline == {"accuracy": 1}
    assert any("no better than" in note for note in outcome.metrics["notes"])


def test_copies_do_not_narrow_the_interval(tmp_path):
    again = [
        row | {"text": f"{row['text']} Ref {1000 * copy + 17}"} for row in invented_rows(20) for copy in range(1, 5)
    ]
    metrics = trained_study(tmp_path, again).evaluate().metrics
    assert "The 80 held-out rows are copies of only 20 texts" in metrics["notes"][0]
    assert metrics["systems"]["random"]["ours"]["accuracy"]["low"] < 0.85


@pytest.mark.slow
@pytest.mark.parametrize(("leaked", "split", "headline"), [(10, "given", 0), (20, "cross_validation", 1)])
def test_own_test_rows_that_copy_training_rows_stay_out_of_the_headline(tmp_path, leaked, split, headline):
    rows = invented_rows(100, test_share=0.2)
    for number, row in enumerate(rows[80:]):
        row |= {"text": rows[number]["text"]} if number < leaked else {"labels": rows[number + 1]["labels"]}
    outcome = trained_study(tmp_path, rows, CorpusInfo(private=True), recipes=RECIPES).evaluate()
    assert (outcome.metrics["split"], outcome.headline) == (split, {"accuracy": headline})
    assert outcome.metrics["systems"]["with_leaked"]["ours"]["accuracy"]["value"] == leaked / 20
    assert any(f"{leaked} of the 20 test rows are copies" in note for note in outcome.metrics["notes"])


def test_a_constant_answer_is_one_answer_for_all_folds(tmp_path):
    rows = [row | {"group": f"author{number % 12}"} for number, row in enumerate(invented_rows(120))]
    for row in rows:
        row["text"] = " ".join(word for word in row["text"].split() if "word" not in word)
    metrics = trained_study(tmp_path, rows).evaluate().metrics
    constant = metrics["systems"]["grouped"]["majority"]
    assert (constant["accuracy"]["value"], constant["roc_auc"]["value"]) == (0.5, 0.5)
    assert any("no better than" in note for note in metrics["notes"])


@pytest.mark.slow
def test_labels_of_one_row_are_counted_and_leave_the_headline_alone(tmp_path):
    rows = invented_rows(100)
    for number, row in enumerate(rows):
        row["labels"] = ["cats"] * (number % 2 == 0) + [f"rare{number}"] * (number < 20)
    outcome = trained_study(tmp_path, rows, CorpusInfo(multilabel=True), evaluate={"words": 1}).evaluate()
    assert outcome.headline == {"roc_auc": 1}
    assert outcome.metrics["systems"]["random"]["majority"]["roc_auc"]["value"] == 0.5
    assert outcome.metrics["labels"] == {"measured": 1, "too_rare": 20}


def test_a_registered_metric_chooses_the_model_and_is_the_headline(tmp_path):
    def tally(rows):
        yield mean_over_rows((1 - rows.scores[np.arange(len(rows.y_true)), rows.y_true]) ** 2)

    METRICS.register(Metric("brier", "Brier score", "Lower is better.", ("binary",), tally, True, "scores"))
    try:
        outcome = trained_study(tmp_path, invented_rows(60), search={"metric": "brier"}).evaluate()
    finally:
        METRICS.unregister("brier")
    ours, constant = (outcome.metrics["systems"]["random"][system]["brier"] for system in ("ours", "majority"))
    assert ours["low"] < outcome.headline["brier"] < ours["high"] < constant["value"]
    assert not outcome.metrics["notes"]


@pytest.mark.slow
def test_an_estimator_without_weights_is_measured_but_not_explained(tmp_path):
    rows = invented_rows(100, test_share=0.2)
    rows[99]["labels"] = ["cats"]
    outcome = trained_study(tmp_path, rows, model={"kind": "sklearn.tree.DecisionTreeClassifier"}).evaluate()
    assert outcome.headline["accuracy"] > 0.7
    assert outcome.word_tables == {}
    assert set(outcome.details["mistakes"]["shading"]) == {"[]"}


def test_rankings_without_groups_say_what_to_change(tmp_path):
    with pytest.raises(WordlabError, match="studies.made.evaluate.group_rankings needs two classes and a group"):
        trained_study(tmp_path, invented_rows(20), evaluate={"group_rankings": True}).evaluate()


def test_a_stray_use_does_not_hide_a_narrow_word():
    assert groups_behind(np.array([4, 4, 1, 2]), np.array([50, 45, 3, 2])) == 1
    assert groups_behind(np.arange(10), np.ones(10)) == 9


@pytest.mark.parametrize(
    ("text", "term", "view", "expected"),
    [
        ("A catalogue of\nCat lore", "cat", {}, ("A catalogue of ", "Cat", " lore")),
        ("not, very good", "not very", {"ngrams": (1, 2)}, ("", "not, very", " good")),
        ("un café noir", "cafe", {"strip_accents": "unicode"}, ("un ", "café", " noir")),
        ("정말재밌다", "재밌", {"tokens": "char", "ngrams": (2, 2)}, ("정말", "재밌", "다")),
        ("지루한 영화", "지루", {"tokens": "morphemes"}, ("", "지루", "한 영화")),
        ("nothing here", "cat", {}, None),
    ],
)
def test_passages(text, term, view, expected):
    assert passage(text, term, View(**view)) == expected
