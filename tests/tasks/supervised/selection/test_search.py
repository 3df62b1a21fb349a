import csv

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

import wordlab
from tests.support.supervised import GRID, contents, counted, made_rows, searched, trained
from wordlab import WordlabError
from wordlab.corpora.table import CorpusInfo
from wordlab.metrics.predictions import Predictions
from wordlab.tasks.supervised.evaluation.curves import learning_curves
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection import grid

pytestmark = pytest.mark.slow


def noisy_rows(**settings):
    rows = made_rows(150, **settings)
    for row, other in zip(rows[::4], rows[1::4][::-1] + rows, strict=False):
        row["labels"] = other["labels"]
    return rows


def candidates(study):
    with (study.paths.search / "candidates.csv").open() as file:
        return list(csv.DictReader(file))


def headline(study):
    return Predictions.load(study.paths.predictions / "headline")


def test_candidate_scores_equal_grid_search_over_a_pipeline(tmp_path):
    rows = noisy_rows()
    search = {"grid": {"C": [0.1, 10], "min_df": [1, 12]}}
    study = searched(counted(tmp_path, rows, views={"words": {}}, model={"tol": 1e-9}, search=search))
    folds = Predictions.load(study.paths.search / "folds").folds
    pipeline = Pipeline([("b", TfidfVectorizer(sublinear_tf=True)), ("a", LinearSVC(tol=1e-8, dual=False))])
    reference = GridSearchCV(pipeline, {"a__C": [0.1, 10], "b__min_df": [1, 12]}, cv=PredefinedSplit(folds))
    results = reference.fit([row["text"] for row in rows], [row["labels"][0] for row in rows]).cv_results_
    sizes = np.bincount(folds) / len(folds)
    expected = sum(size * results[f"split{fold}_test_score"] for fold, size in enumerate(sizes))
    assert [float(row["score"]) for row in candidates(study)] == pytest.approx(expected, abs=1e-5)


def test_shared_fits_equal_a_plain_inner_cross_validation(tmp_path):
    rows = noisy_rows()
    study = counted(tmp_path, rows, views={"words": {}}, model={"tol": 1e-9}, search={})
    folds, choices = np.arange(len(rows)) // 40, study.params.candidates()
    scores = grid.GridScores(Problem.of(study, choices), choices, folds, True)
    inner = [row for row, fold in zip(rows, folds, strict=True) if fold != 2]
    pipeline = Pipeline([("b", TfidfVectorizer(sublinear_tf=True)), ("a", LinearSVC(tol=1e-8, dual=False))])
    texts, labels = [row["text"] for row in inner], [row["labels"][0] for row in inner]
    expected = cross_val_predict(
        pipeline, texts, labels, cv=PredefinedSplit(folds[folds != 2]), method="decision_function"
    )
    assert np.allclose(scores.out_of_fold(0, without=2)[:, 0], expected, atol=2e-3)


def test_a_search_by_another_release_is_not_trained_on(tmp_path):
    study = trained(tmp_path, noisy_rows())
    file = study.paths.search / "search.json"
    file.write_text(file.read_text().replace('"knots"', '"other"'))
    with pytest.raises(WordlabError, match="dvc repro train@made"):
        study.train()


def test_changing_test_rows_changes_no_fitted_value(tmp_path):
    rows = noisy_rows(test_share=0.3)
    # Other labels, new words, and copies of training texts, which raise those terms' document counts.
    others = [
        row | {"text": f"{rows[number % 7]['text']} zebra{number}", "labels": ["cat"]}
        if row["split"] == "test"
        else row
        for number, row in enumerate(rows[:-5])
    ]
    recipes = {"published": {"kind": "nbsvm", "max_df": 0.2, "max_features": 50}}
    first, second = (trained(tmp_path / name, each, recipes=recipes) for name, each in (("a", rows), ("b", others)))
    assert contents(first.paths.model) == contents(second.paths.model)
    assert candidates(first) == candidates(second)
    for part in ("recipes", "train"):
        assert contents(first.paths.predictions / part) == contents(second.paths.predictions / part)


def test_a_class_seen_only_in_test_rows_changes_no_fitted_value_and_counts_as_wrong(tmp_path):
    rows = noisy_rows(test_share=0.3)
    others = [*rows[:-1], rows[-1] | {"labels": ["aardvark"]}]
    first, second = (trained(tmp_path / name, each) for name, each in (("a", rows), ("b", others)))
    assert contents(first.paths.model) == contents(second.paths.model)
    found = headline(second)
    assert found.classes[found.y_true[-1]] == "aardvark"
    assert found.systems["ours"].scores[-1, found.y_true[-1]] == 0


def test_an_outer_folds_labels_do_not_reach_its_own_predictions(tmp_path, monkeypatch):
    rows, folds = noisy_rows(), np.arange(150) // 30
    monkeypatch.setattr("wordlab.tasks.supervised.splits.study_folds.Splitter.folds", lambda *_, **__: folds)
    flipped = [row | {"labels": ["dog"]} for row in rows[:30]] + rows[30:]
    first, second = (headline(trained(tmp_path / name, each)) for name, each in (("a", rows), ("b", flipped)))
    assert np.array_equal(first.systems["ours"].scores[:30], second.systems["ours"].scores[:30])
    assert not np.array_equal(first.systems["ours"].scores[30:], second.systems["ours"].scores[30:])


def test_groups_and_copies_stay_on_one_side(tmp_path):
    rows = [row | {"group": f"author{number // 6}"} for number, row in enumerate(made_rows())]
    rows[100]["text"] = rows[0]["text"].upper()
    study = trained(tmp_path, rows, search={"compare_random": True})
    grouped, random = headline(study), Predictions.load(study.paths.predictions / "random")
    assert (grouped.split, random.split) == ("grouped", "random")
    assert (grouped.folds.reshape(-1, 6).std(axis=1) == 0).all() and random.folds.reshape(-1, 6).std(axis=1).any()
    assert grouped.folds[0] == grouped.folds[100] and random.folds[0] == random.folds[100]


def test_one_member_is_the_best_candidate(tmp_path):
    rows = candidates(searched(counted(tmp_path, noisy_rows(), search={"grid": GRID, "members": 1})))
    (chosen,) = [row for row in rows if float(row["weight"])]
    assert float(chosen["score"]) == max(float(row["score"]) for row in rows)


@pytest.mark.parametrize(
    "kind", ["svm", "nb_logistic", "multinomial_nb", "sgd", "sklearn.linear_model.RidgeClassifier"]
)
def test_a_class_of_one_row_does_not_spoil_the_rest(tmp_path, kind):
    rows = [*made_rows(60), {"id": "x", "text": "eel eel", "labels": ["eel"]}]
    found = headline(trained(tmp_path, rows, model={"kind": kind}, search={}))
    assert (found.systems["ours"].y_pred == found.y_true).mean() > 0.8


def test_a_label_that_one_row_has_does_not_spoil_the_rest(tmp_path):
    rows = [*made_rows(90, multilabel=True), {"id": "x", "text": "eel eel", "labels": ["eel"]}]
    study = trained(tmp_path, rows, CorpusInfo(multilabel=True), recipes={"published": {"solver": "sklearn"}})
    assert wordlab.load(study.paths.model).predict(["cat1 dog2 dog3 cat2 w1 w2"]) == [["cat", "dog"]]


def test_a_candidate_left_without_terms_drops_out(tmp_path):
    rows = candidates(searched(counted(tmp_path, made_rows(), search={"grid": {"min_df": [1, 500]}})))
    assert [bool(row["score"]) for row in rows] == [True, False]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (made_rows(20, ["cat"]), "only the class 'cat'"),
        (made_rows(2), "cannot be cut into three folds"),
        ([row | {"group": row["labels"][0]} for row in made_rows()], "drop the group column"),
        ([row | {"text": ""} for row in made_rows()], "No term of view"),
        ([row | {"labels": []} for row in made_rows()], "no labels"),
    ],
)
def test_a_corpus_that_cannot_be_learnt_says_why(tmp_path, rows, message):
    with pytest.raises(WordlabError, match=message):
        trained(tmp_path, rows)


def test_a_learning_curve_rises_and_has_spread(tmp_path):
    study = trained(tmp_path, made_rows(200, ("cat", "dog", "eel")), recipes={"published": {}})
    curves = learning_curves(study, study.search_result())
    assert set(curves.system) == {"ours", "published"}
    validation = curves.query("system == 'published' and part == 'validation'").sort_values("size")
    assert len(validation) == 5
    assert validation["mean"].iloc[0] < 0.8 < validation["mean"].iloc[-1]
    assert validation["std"].iloc[0] > 0


def test_targets_far_from_zero_are_learnt_as_well_as_any(tmp_path):
    errors = []
    for offset in (-100, 1.7e9):
        rows = [row | {"labels": [], "target": offset + 10.0 * ("cat" in row["labels"])} for row in made_rows()]
        found = headline(trained(tmp_path / str(offset), rows, task="regress", model={"kind": "ridge"}, search={}))
        errors.append(np.sqrt(np.mean((found.systems["ours"].y_pred - found.y_true) ** 2)))
    assert errors[0] < 4 and errors[1] == pytest.approx(errors[0], rel=0.01)


def test_options_reach_training_as_they_were_written(tmp_path):
    model = {"kind": "sklearn.linear_model.RidgeClassifier", "options": {"class_weight": {0: 1, 1: 5}}}
    assert wordlab.load(trained(tmp_path, made_rows(), model=model, search={}).paths.model).predict(["dog1"]) == ["dog"]
