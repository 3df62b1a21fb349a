"""Spellings and lists of labels, in a training file and in a file to score."""

import json

import pytest

from tests.support.tables import delimited
from wordlab.corpora.label_names import label_key, label_keys
from wordlab.corpora.own.answer_key import AnswerKey
from wordlab.corpora.own.base import Source, Table, chunks_of
from wordlab.corpora.own.labels import resolve_labels
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError


def labels_of(built, cells, **settings):
    content = delimited([["text", "l"], *(["some words", cell] for cell in cells * 2)])
    table, about, _ = built(content, label=["l"], **settings)
    return table["labels"][: len(table["labels"]) // 2], about.multilabel


@pytest.mark.parametrize(
    "spellings",
    [
        ["1", "1.0", "1,00", "+1", "1.000000e+00"],
        ["-2", "−2.0"],
        ["4.5", "4,5"],
        ["didn't", "Didn’t", "didn´t."],
        ["R&D - new", "r&amp;d – new\u200b"],
    ],
)
def test_spellings_of_one_class(spellings):
    assert len(set(map(label_key, spellings))) == 1


def test_codes_stay_apart():
    codes = ["7", "007", "1.1", "1.10", "1", "1.000", "1,000", "1000", "1e3", "C", "C+", "C#", "."]
    assert len(set(map(label_key, codes))) == len(codes)


def test_turkish_capitals_are_spellings_but_the_two_small_letters_stay_apart():
    keys = label_keys(["iade", "İADE", "arıza", "ARIZA", "Işık", "IŞIK", "sınır", "sinir", "SİNİR", "info", "INFO"])
    assert list(keys.values()) == [*["iade"] * 2, *["arıza"] * 2, *["ışık"] * 2, "sınır", *["sinir"] * 2, *["info"] * 2]


def test_labels_are_resolved_without_a_file():
    labels = resolve_labels({"tags": [("a", "B"), "b", "", (), "b"]})
    assert (labels.rows, labels.multilabel, labels.merged) == ([("a", "b"), ("b",), (), (), ("b",)], True, [["b", "B"]])
    assert resolve_labels({"tags": [("a", "b"), "", ()]}, blank_is_unlabelled=True).rows == [("a", "b"), None, ()]


def test_whole_numbers_lose_their_point_only_if_the_file_has_both_forms(built):
    assert labels_of(built, ["1.0", "1.0", "1", "0"])[0] == [["1"], ["1"], ["1"], ["0"]]
    assert labels_of(built, ["1.0", "0.0"])[0] == [["1.0"], ["0.0"]]


@pytest.mark.parametrize(
    "cells",
    [
        ["['a']", "['a', 'b c']", "[]"],
        ['["a"]', '["a","\\u0062 c"]', "[]"],
        ["['a']", "['a' 'b c']", ""],
        ["('a',)", "{'a', 'b c'}", "[]"],
        ["a", 'c("a", "b c")', ""],
        ["[a]", "[a, b c]", "[]"],
        ["{a}", "{a,b c}", "{}"],
    ],
)
def test_lists_written_into_a_cell(built, cells):
    assert labels_of(built, cells) == ([["a"], ["a", "b c"], []], True)


@pytest.mark.parametrize("cells", [["[deleted]", "kept"], ["[bug]", "[idea]"], ["[0, 5]", "(5, 10]"], ["(none)", "x"]])
def test_brackets_can_be_part_of_a_label(built, cells):
    assert labels_of(built, cells) == ([[cell] for cell in cells], False)


@pytest.mark.parametrize(
    ("cells", "settings"),
    [
        (["[1, 0, 1]", "[0, 1, 0]", "[0, 0, 0]"], {}),
        (["[1. 0. 1.]", "[0. 1. 0.]", "[0. 0. 0.]"], {}),
        (["[True, False, True]", "[False, True, False]", "[False, False, False]"], {}),
        (["1;0;1", "0;1;0", "0;0;0"], {"label_separator": ";"}),
    ],
)
def test_vectors_name_labels_by_position(built, cells, settings):
    assert labels_of(built, cells, **settings) == ([["label_1", "label_3"], ["label_2"], []], True)


def test_one_hot_vectors_are_classes_and_lists_of_numbers_are_labels(built):
    assert labels_of(built, ["[1, 0]", "[0, 1]"]) == ([["label_1"], ["label_2"]], False)
    assert labels_of(built, ["[0, 1]", "[1]", "[0, 2]"]) == ([["0", "1"], ["1"], ["0", "2"]], True)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([[0.2, 0.8]], "a list of scores"),
        ([[[0, 4, "PER"]]], "a list of lists"),
        (["[{'name': 'a'}]"], "a record"),
        ([[], [{"name": "a"}]], r"line 2: 'l' holds a record or a list of records.*l\.name"),
        ([[1, 0], [0, 0, 1]], "2 items in some rows and 3 in others"),
    ],
)
def test_other_shapes_are_refused_by_name(built, labels, message):
    with pytest.raises(WordlabError, match=message):
        built({"t.jsonl": "\n".join(json.dumps({"text": "t", "l": label}) for label in labels)}, label=["l"])


def answers(key, *cells):
    rows = ((line, [cell]) for line, cell in enumerate(cells, 2))
    table = Table(Source("new.csv", ReadOptions([key.columns])), "line", key.columns, chunks_of(rows))
    return key.read(list(table), [True] * len(cells))


def test_a_new_files_labels_take_the_models_spelling(built):
    _, about, _ = built("text,Tags\nt,a|b\nu,a\n", label=["Tags"], label_separator="|")
    key = AnswerKey.like_training(about.facts["reading"], ["a", "b"], multilabel=True)
    assert key.columns == ["Tags"]
    assert answers(key, "A | b", "", "new", "#N/A") == [["a", "b"], [], ["new"], None]
    assert answers(AnswerKey.like_training({}, ["0", "1"], False), "1.0", "", "0") == [["1"], None, ["0"]]


def test_a_new_files_targets_settle_their_own_decimal_mark():
    key = AnswerKey.like_training({"target": "price"}, [], multilabel=False)
    assert answers(key, "1.234", "2,5", "") == [1234, 2.5, None]
    with pytest.raises(WordlabError, match="--decimal"):
        answers(key, "1.234", "950")
    assert answers(AnswerKey.like_training({"decimal_point": True}, [], False), "1.234", "950") == [1.234, 950]
    with pytest.raises(WordlabError, match=r"new\.csv, line 3: the target 'dear'"):
        answers(key, "1", "dear")
