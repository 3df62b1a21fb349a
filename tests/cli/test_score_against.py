import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, root_mean_squared_error

from tests.support.own_project import HEADER, TELLING, reviews, trained_project, wordlab, write_table
from wordlab import load
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow

STUDIES = {
    "mood": "--text body --label mood",
    "ruled": "--text body --label mood --positive good --min-recall 0.9",
    "tags": "--text body --label tags --label-separator ;",
    "price": "--text body --target price --log",
}
NEW = reviews(120, seed=1)
TEXTS, MOODS, TAGS, PRICES = ([row[column] for row in NEW] for column in (2, 3, 4, 5))


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    with trained_project(tmp_path_factory.mktemp("project"), reviews(120), STUDIES) as root:
        yield root


def score(study, answers, *options):
    write_table(Path("new.csv"), [[*row, answer] for row, answer in zip(NEW, answers, strict=True)], [*HEADER, "LLM"])
    return wordlab("score", study, "new.csv", "--against", "llm", *options).stdout


def against(study, answers):
    return json.loads(score(study, answers, "--json"))["against"]


def test_the_verdict_is_about_our_model():
    ours = load("data/models/mood").predict(TEXTS)
    assert against("mood", ["good"] * 120)["verdict"] == "better"
    same = against("mood", ours)
    assert (same["verdict"], same["metrics"]["accuracy"]["difference"]) == ("within noise", 0)
    perfect = against("mood", MOODS)
    assert (perfect["only_ours_right"], perfect["only_other_right"]) == (0, np.not_equal(ours, MOODS).sum())
    assert "our model is better than 'llm'" in score("mood", ["good"] * 120)


def test_answers_are_read_as_labels_are_and_any_other_is_wrong():
    rambling = [f"Sorry, I cannot tell; maybe {number}" for number in range(15)]
    answers = [f" {mood.upper()}." for mood in MOODS[:90]] + rambling + [""] * 15
    report = against("mood", answers)
    figures = {name: each["other"]["value"] for name, each in report["metrics"].items()}
    f1 = f1_score(MOODS[:105], MOODS[:90] + rambling, labels=list(TELLING), average="macro")
    assert (report["rows"], figures) == (105, pytest.approx({"accuracy": 90 / 105, "macro_f1": f1}, abs=1e-5))
    assert "left out for both systems: 15" in report["notes"][0] and "counted as wrong: 15" in report["notes"][1]


def test_a_rule_about_a_class_adds_its_precision_and_recall():
    figures = against("ruled", ["good"] * 120)["metrics"]
    ours = precision_score(MOODS, load("data/models/ruled").predict(TEXTS), labels=["good"], average="macro")
    assert figures["precision"]["ours"]["value"] == pytest.approx(ours, abs=1e-5)
    assert figures["precision"]["other"]["value"] == pytest.approx(MOODS.count("good") / 120, abs=1e-5)
    assert figures["recall"]["other"]["value"] == 1


def test_lists_of_labels_and_numbers_are_compared_too():
    tags = against("tags", TAGS)
    assert (tags["rows"], list(tags["metrics"])) == (120, ["macro_f1", "accuracy"])
    assert tags["metrics"]["macro_f1"]["other"]["value"] == 1
    prices = against("price", np.add(PRICES, 1))
    expected = root_mean_squared_error(np.log1p(PRICES), np.log1p(np.add(PRICES, 1)))
    assert (prices["verdict"], prices["metrics"]["rmse"]["other"]["value"]) == ("worse", pytest.approx(expected, 1e-3))


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        (["yes"] * 120, [], "None of the answers in 'llm'"),
        ([""] * 120, [], "nothing to compare"),
        (MOODS, ["--no-labels"], "needs the right answers"),
        (MOODS, ["--label", "llm"], "holds the right answers"),
        (MOODS, ["--against", "gpt"], "no column 'gpt'"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused(answers, options, message):
    with pytest.raises(WordlabError, match=message):
        score("mood", answers, *options)
