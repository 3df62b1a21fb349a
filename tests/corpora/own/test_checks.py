"""Columns given in the wrong role are refused, and `add` looks the file over."""

import pytest

from tests.support.tables import ROWS, delimited
from wordlab.corpora.own.corpus import survey
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError

TICKETS = delimited(
    [
        ["id", "ticket", "text", "label", "verdict", "code", "subject", "price", "cost"],
        *(
            [n, f"T-{n}", text, label, label.upper(), n % 2, text[4:9], n + 0.5, f"{n}.50"]
            for n, (text, label) in enumerate(ROWS)
        ),
    ]
)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"text": ["Ticket", "text"], "id": "ticket"}, "'Ticket' is the id"),
        ({"text": ["text", "label"]}, "'label' is the label"),
        ({"categories": ["label"]}, "cannot be a category"),
        ({"text": ["text", "price"], "label": [], "target": "price"}, "'price' is the target"),
        ({"text": ["id", "text"]}, "is the id, or a copy of it"),
        ({"text": ["text", "verdict"]}, "is a copy of what is to be predicted"),
        ({"text": ["text", "cost"], "label": [], "target": "price"}, "is a copy of what is to be predicted"),
        ({"text": ["text", "code"]}, "under other names"),
        ({"text": ["ticket", "text"]}, "serial numbers"),
    ],
)
def test_the_id_and_the_answer_are_not_text(built, settings, message):
    with pytest.raises(WordlabError, match=message):
        built(TICKETS, **{"label": ["label"]} | settings)


def test_a_short_subject_beside_the_text_is_text(built):
    assert len(built(TICKETS, text=["subject", "text"], label=["label"])[0]["text"]) == len(ROWS)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, ROWS[0]], "nearly all different"),
        (ROWS * 3, "read like messages"),
        (ROWS * 30, "read like messages"),
        ([["kettle " * 50, "a"], ["fine", "b"]] * 5, "read like messages"),
    ],
)
def test_texts_given_as_labels_are_refused_without_quoting_them(built, rows, message):
    with pytest.raises(WordlabError, match=message) as refusal:
        built(delimited([["label", "text"], *rows]), label=["label"])
    assert "kettle" not in str(refusal.value)


def test_wordy_classes_and_classes_of_two_rows_are_classes(built):
    wordy = [[f"{text}. " * 3, f"A problem with part {n % 12} of the order"] for n, (text, _) in enumerate(ROWS * 5)]
    pairs = [[text, f"intent_{n // 2}"] for n, (text, _) in enumerate(ROWS)]
    jobs = [[f"job {chr(97 + n)}", f"Workers in trade {n // 2} and related"] for n in range(24)]
    for rows in (wordy, pairs, jobs):
        assert len(built(delimited([["text", "label"], *rows]), label=["label"])[0]["text"]) == len(rows)


def with_texts(labels):
    return [[text, label] for (text, _), label in zip(ROWS, labels, strict=False)]


def surveyed(save, rows, **settings):
    path = save("t.csv", delimited([["text", "label"], *rows]))
    return survey(OwnCorpus(path="t.csv", **settings), path.parent)


def test_add_asks_about_labels_that_seem_joined(save):
    rows = with_texts(["a", "b", "a; b"] * 2)
    with pytest.raises(WordlabError, match='--label-separator ";"'):
        surveyed(save, rows, label=["label"])
    assert set(surveyed(save, rows, label=["label"], label_separator="").classes()) == {"a", "b", "a; b"}
    assert len(surveyed(save, with_texts(["Bath, UK", "Bath"] * 2), label=["label"]).classes()) == 2


@pytest.mark.parametrize(("mark", "option"), [("#", '"#"'), (" ", "space"), ("\n", "newline")])
def test_the_separator_that_add_suggests_works(save, mark, option):
    rows = with_texts(["bill", "login", f"bill{mark}login", f"login{mark}bill"] * 2)
    with pytest.raises(WordlabError, match=f"use --label-separator {option}"):
        surveyed(save, rows, label=["label"])
    assert surveyed(save, rows, label=["label"], label_separator=option.strip('"')).classes() == {"bill": 6, "login": 6}


def test_classes_of_several_words_raise_no_question(save):
    labels = ["good", "very good", "bad", "very bad", "C#", "n/a"]
    assert set(surveyed(save, with_texts(labels * 2), label=["label"]).classes()) == set(labels)


def test_add_refuses_texts_that_no_study_could_run_on(save):
    with pytest.raises(WordlabError, match="are all the same"):
        surveyed(save, [["thank you", ""], ["Thank you!", ""]] * 20)
    with pytest.raises(WordlabError, match="has 4 texts, and topics need 6"):
        surveyed(save, ROWS[:4])


def test_add_turns_on_the_decoding_of_entities_only_where_there_are_some(save):
    scan = surveyed(save, [["fish &amp; chips", ""], *ROWS])
    assert (scan.spec.clean.html_entities, scan.sample[0]) == (True, "fish & chips")
    assert not surveyed(save, [["R&D; see ?a=1&copy=2", ""], *ROWS]).spec.clean.html_entities


def test_the_sample_is_drawn_from_the_whole_file(save):
    sample = surveyed(save, [["early", ""]] * 4000 + [["late", ""]] * 1000 + ROWS).sample
    assert 0.15 < sample.count("late") / len(sample) < 0.25


def test_a_row_without_an_id_can_be_found_in_its_file(built):
    table, _, _ = built('Title\nid,text\n,"two\nlines"\n\n,next\nx7,last\n')
    assert (table["id"], table["place_in_file"]) == (["1", "2", "x7"], ["line 3", "line 6", None])
