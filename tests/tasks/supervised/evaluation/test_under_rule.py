import json

import numpy as np
import pytest

import wordlab
from tests.support.evaluated import invented_rows
from tests.support.supervised import contents, held_out, made_rows, trained
from wordlab.corpora.table import CorpusInfo
from wordlab.tasks.supervised.decision.threshold import Thresholds
from wordlab.tasks.supervised.evaluation.under_rule import UnderRule

PLAIN = {"views": {"words": {}}, "search": {}}


def rows_with_riddles(count, **settings):
    """One text in five has no word that tells its class."""
    rows = made_rows(count, **settings)
    for row in rows[::5]:
        row["text"] = " ".join(word for word in row["text"].split() if word[0] == "w")
    return rows


def test_the_saved_model_declines_the_test_rows_that_the_report_counts(tmp_path):
    rows = rows_with_riddles(800, test_share=0.25)
    study = trained(tmp_path, rows, decision={"min_accuracy": 0.95}, **PLAIN)
    result, model = UnderRule(held_out(study)).outcome(), wordlab.load(study.paths.model)
    texts, labels = [row["text"] for row in rows[600:]], np.array([row["labels"][0] for row in rows[600:]])
    answers, figures = np.array(model.predict(texts)), result.metrics["decision"]["held_out"]
    assert 0.7 < figures["answered"]["value"] == (answers != "").mean() < 0.95
    assert figures["accuracy"]["value"] == (answers == labels)[answers != ""].mean() >= 0.95
    everything = result.tables["coverage"].iloc[-1]
    assert (everything.answered, everything.accuracy) == (1, model.without_rule().score(texts, labels))


def test_no_test_row_bears_on_the_saved_rule_or_reference(tmp_path):
    rows = rows_with_riddles(300, test_share=0.2)
    changed = rows[:240] + [row | {"text": rows[0]["text"] + " novel", "labels": ["dog"]} for row in rows[240:280]]
    settings = PLAIN | {"decision": {"positive": "cat", "min_recall": 0.9}}
    first, second = (trained(tmp_path / str(len(each)), each, **settings) for each in (rows, changed))
    assert contents(first.paths.model) == contents(second.paths.model)


def test_without_test_rows_no_fold_is_judged_by_a_threshold_that_it_chose(tmp_path, monkeypatch):
    study = trained(tmp_path, rows_with_riddles(500), decision={"positive": "dog", "min_precision": 0.9}, **PLAIN)
    held, measured, fitted_on = held_out(study), Thresholds.of, []
    monkeypatch.setattr(Thresholds, "of", lambda *given: fitted_on.append(given[2].copies) or measured(*given))
    under_rule = UnderRule(held)
    assert len(under_rule.decided) == 500
    assert len(fitted_on) == 5
    for fold, copies in enumerate(fitted_on):
        assert not np.isin(held.copies[held.headline.folds == fold], copies).any()
    decision = under_rule.outcome().metrics["decision"]
    assert (decision["judged_on"], decision["positive"], decision["verdict"]) == ("held-out folds", "dog", "kept")


@pytest.mark.parametrize("test_share", [0, 0.25])
@pytest.mark.parametrize("key", ["min_accuracy", "min_recall"])
def test_the_table_of_goals_gives_what_training_with_that_goal_gives(tmp_path, key, test_share):
    def outcome(goal):
        decision = {key: goal} | ({"positive": "dog"} if key == "min_recall" else {})
        study = trained(tmp_path / str(goal), rows_with_riddles(400, test_share=test_share), decision=decision, **PLAIN)
        return UnderRule(held_out(study)).outcome()

    foretold, decision = outcome(0.85).tables["goals"].set_index("goal").loc[0.95], outcome(0.95).metrics["decision"]
    assert (foretold.attainable, foretold.threshold) == (True, decision["threshold"])
    assert all(foretold[name] == pytest.approx(figure["value"]) for name, figure in decision["held_out"].items())


def test_a_goal_that_all_rows_only_just_prove_is_not_reported_as_answering_nothing(tmp_path):
    study = trained(tmp_path, invented_rows(64), decision={"min_accuracy": 0.95}, **PLAIN)
    assert UnderRule(held_out(study)).outcome().metrics["decision"]["held_out"]["answered"]["value"] == 1


def test_a_promise_that_cannot_be_kept_is_said_everywhere(tmp_path, capsys):
    study = trained(tmp_path, made_rows(60), decision={"min_accuracy": 0.99}, **PLAIN)
    model, metrics = wordlab.load(study.paths.model), UnderRule(held_out(study)).outcome().metrics
    assert all("cannot be kept" in said for said in (capsys.readouterr().err, model.caveats[0], metrics["notes"][0]))
    assert model.predict(["cat1 cat2"]) == [""]
    assert metrics["decision"]["held_out"]["answered"]["value"] == 0
    assert json.loads((study.paths.model / "model.json").read_text())["decision"]["threshold"] is None


def test_one_of_several_labels_can_have_a_rule(tmp_path):
    rows, rule = rows_with_riddles(400, multilabel=True), {"positive": "cat", "min_recall": 0.9}
    study = trained(tmp_path, rows, CorpusInfo(multilabel=True), decision=rule, **PLAIN)
    model, texts = wordlab.load(study.paths.model), [row["text"] for row in rows]
    ruled, plain = np.asarray(model.predict(texts)), np.asarray(model.without_rule().predict(texts))
    assert ruled[:, 0].sum() > plain[:, 0].sum()
    assert np.array_equal(ruled[:, 1], plain[:, 1])
    assert UnderRule(held_out(study)).outcome().metrics["decision"]["held_out"]["recall"]["value"] == pytest.approx(
        0.96, abs=0.04
    )


def test_explain_is_about_the_answer_under_the_rule(tmp_path):
    study = trained(tmp_path, rows_with_riddles(400), decision={"positive": "dog", "min_recall": 0.95}, **PLAIN)
    model = wordlab.load(study.paths.model)
    texts = [row["text"] for row in rows_with_riddles(200, seed=1)]
    answers = zip(texts, model.predict(texts), model.without_rule().predict(texts), strict=True)
    overruled = [(text, answer) for text, answer, likeliest in answers if answer != likeliest]
    assert overruled and all(model.explain(text).label == answer for text, answer in overruled)
