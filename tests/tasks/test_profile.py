from statistics import mean, stdev

import pytest

from wordlab.corpora import table
from wordlab.tasks.profile import profile

ROWS = [
    {"id": "1", "text": "one two  four", "labels": ["a", "b"], "split": "train"},
    {"id": "2", "text": "", "labels": [], "split": "train"},
    {"id": "3", "text": "한국어\nstill one", "labels": ["b"], "split": "train"},
    {"id": "4", "text": "a long test row is not described", "labels": ["c"], "split": "test"},
]


@pytest.fixture
def profile_of(tmp_path):
    def build(rows):
        table.write_corpus(tmp_path, rows, table.CorpusInfo())
        return profile(table.StoredCorpus(tmp_path))

    return build


def test_training_rows_by_hand(profile_of):
    outcome = profile_of(ROWS)
    assert outcome.metrics["profile"] == {
        "rows": "train",
        "documents": 3,
        "empty": 1,
        "words": pytest.approx({"mean": mean([4, 0, 2]), "std": stdev([4, 0, 2]), "max": 4}),
        "labels": pytest.approx({"a": 1 / 3, "b": 2 / 3}),
        "no_label": pytest.approx(1 / 3),
    }
    assert outcome.tables["lengths"]["count"].tolist() == [1, 0, 1, 0, 1]


def test_one_empty_text_and_no_labels(profile_of):
    outcome = profile_of([{"id": "1", "text": ""}])
    assert list(outcome.tables) == ["lengths"]
    assert outcome.tables["lengths"].to_numpy().tolist() == [[0, 1, 1]]


def test_batching_changes_nothing(profile_of, monkeypatch):
    whole = profile_of(ROWS).metrics
    monkeypatch.setattr(table, "BATCH_ROWS", 1)
    assert profile_of(ROWS).metrics == whole


@pytest.mark.parametrize("edit", [{"text": "x"}, {"labels": ["a"]}, {"split": "train"}, {"group": "g"}, {"target": 1}])
def test_any_edit_changes_the_digest(profile_of, edit):
    assert profile_of([*ROWS[:3], ROWS[3] | edit]).metrics["digest"] != profile_of(ROWS).metrics["digest"]


def test_the_digest_of_the_rows_ignores_only_the_texts(profile_of):
    def digest(edit):
        return profile_of([*ROWS[:3], ROWS[3] | edit]).metrics["rows_digest"]

    assert digest({}) == digest({"text": "x"}) != digest({"labels": ["a"]})


def longest(profile_of, texts):
    return profile_of([{"id": str(row), "text": text} for row, text in enumerate(texts)]).metrics["profile"]["words"][
        "max"
    ]


def test_each_letter_of_an_unspaced_script_counts_as_a_word(profile_of):
    assert longest(profile_of, ["two words", "我的iPhone很好用。"]) == 6


def test_a_stray_unspaced_text_leaves_a_corpus_measured_by_spaces(profile_of):
    assert longest(profile_of, ["two words"] * 99 + ["我的手机很好用"]) == 2


def test_lengths_have_bins_of_one_width_and_one_for_the_tail(profile_of):
    sizes = [*range(1, 49)] * 5 + [900]
    bins = profile_of([{"id": str(row), "text": "x " * (size - 1) + "x"} for row, size in enumerate(sizes)]).tables[
        "lengths"
    ]
    assert bins.to_numpy().tolist() == [[low, low + 2, 10] for low in range(1, 49, 2)] + [[49, 901, 1]]
