import csv
import shutil

import pytest

from tests.support.own_project import wordlab
from tests.support.themes import counted
from wordlab.runtime.errors import WordlabError

PILLS = [
    "if you take the blue pill, the story ends",
    "if you take the red pill, you stay in Wonderland",
    "if you take the red pill, I show you how deep the rabbit hole goes",
]
DEFAULT_TF_IDF = {"tf": "count", "min_df": 1, "max_df": 1}


@pytest.fixture
def pills(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return counted(tmp_path, "clusters", PILLS, ["blue", "red", "red"], model=DEFAULT_TF_IDF)


def similar(*arguments, **options):
    header, *rows = csv.reader(wordlab("similar", "made", *arguments, **options).stdout.splitlines())
    assert header == ["id", "cosine", "label", "text"]
    return rows


def test_gives_the_published_cosines(pills):
    assert similar("--id", "d0") == [["d2", "0.404", "red", PILLS[2]], ["d1", "0.402", "red", PILLS[1]]]
    assert similar("--id", "d1", "--top", 1) == [["d2", "0.456", "red", PILLS[2]]]


def test_a_new_text_is_weighed_as_the_corpus_was(pills):
    found = similar("--text", "-", stdin=PILLS[0].upper())
    assert [row[:2] for row in found] == [["d0", "1.000"], ["d2", "0.404"], ["d1", "0.402"]]


def test_a_new_text_is_cleaned_as_the_corpus_was(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counted(tmp_path, "topics", ["br br", "red pill"])
    assert [row[0] for row in similar("--text", "red<br />pill")] == ["d1"]


def test_a_text_with_no_known_term_has_no_neighbour(pills):
    assert similar("--text", "zebra") == []


def test_a_supervised_study_works_and_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counted(tmp_path, "topics", ["red pill", "=red\x1b[2J\npill" + " long" * 99], ["-a", "-a"])
    params = tmp_path / "params.yaml"
    params.write_text(params.read_text().replace("task: topics", "task: classify"))
    [[_, _, label, opening]] = similar("--id", "d0")
    assert label == "'-a"
    assert opening.startswith("'=red\\x1b[2J pill long") and len(opening) < 90


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["made"], "either --id"),
        (["made", "--id", "d0", "--text", "red"], "either --id"),
        (["made", "--text", " "], "The text is empty"),
        (["mad", "--id", "d0"], "Did you mean 'made'"),
        (["made", "--id", "d9"], "Ids look like: d0"),
        (["made", "--id", "d0", "--view", "word"], "Did you mean 'words'"),
    ],
)
def test_a_wrong_request_is_explained(pills, arguments, message):
    with pytest.raises(WordlabError, match=message):
        wordlab("similar", *arguments)


def test_an_uncounted_study_names_the_stage_to_run(pills):
    shutil.rmtree(pills.paths.counts)
    with pytest.raises(WordlabError, match="dvc repro vectorize@made"):
        wordlab("similar", "made", "--id", "d0")
