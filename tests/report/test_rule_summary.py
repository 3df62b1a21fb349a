"""The summary of a study with a decision rule is about the model that was saved, rule and all."""

import re

import numpy as np
import pytest

import wordlab
from tests.support.evaluated import invented_rows, trained_study
from wordlab.report.page.render import render_page
from wordlab.report.publish import publish
from wordlab.report.results import Results
from wordlab.report.summary import summary_text


def published(root, rows, decision):
    study = trained_study(root, rows, decision=decision, recipes={"published": {"max_features": 3}})
    publish(study.paths, study.evaluate(), study.corpus.about, "", "classify")
    page = render_page([Results(study.paths)])
    return study, summary_text([Results(study.paths)]), page, re.search(r'id="summary".*?</section>', page, re.S)[0]


@pytest.mark.slow
def test_precision_and_threshold_are_those_of_the_saved_model(tmp_path):
    rows = invented_rows(1200, ["spam", *["ham"] * 5], test_share=0.25)
    for row in rows[::5]:  # nothing in these tells the class, so finding all spam takes false alarms
        row["text"] = re.sub(r"\w+word\d ", "", row["text"])
    study, text, page, summary = published(tmp_path, rows, {"positive": "spam", "min_recall": 0.9})
    model = wordlab.load(study.paths.model)
    flagged = np.array(model.predict([row["text"] for row in rows[900:]])) == "spam"
    precision = np.mean([row["labels"] == ["spam"] for row in rows[900:]], where=flagged)
    assert precision < 0.8
    for shown in (text, summary):
        assert set(re.findall(r"precision (\d\.\d+)", shown)) == {f"{precision:.3f}"}
        assert f"threshold {model.rule.threshold:.3f}" in shown and "goal kept" in shown
    by_class = {row["label"]: row["precision"] for row in Results(study.paths).table("classes")}
    assert by_class["spam"] == pytest.approx(precision, abs=1e-4)
    assert page.count("not proved</span>") == 1  # of the other goals, 150 rows of spam cannot prove 0.99


@pytest.mark.slow
def test_a_model_that_answers_nothing_is_not_called_better(tmp_path):
    _, text, _, summary = published(tmp_path, invented_rows(60), {"min_accuracy": 0.99})
    for shown in (text, summary):
        assert "answers nothing" in shown and "better" not in shown
