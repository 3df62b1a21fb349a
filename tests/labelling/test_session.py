import numpy as np
import pytest

from tests.support.labelling import TELLING, answer, corpus_of, key, label, session_of, tickets
from wordlab.labelling.answers import Entry
from wordlab.labelling.progress import measure
from wordlab.runtime.errors import WordlabError

TRUTH = tickets(300)
TEXTS = list(TRUTH)


def test_a_fifth_is_random_with_no_guess_and_those_rows_depend_on_no_answer_and_no_order(tmp_path):
    drawn = []
    for number, (texts, truth) in enumerate([(TEXTS, TRUTH), (TEXTS[::-1], dict.fromkeys(TEXTS, "login"))]):
        corpus = corpus_of(texts)
        asked = answer(session_of(corpus, tmp_path / str(number)), corpus, truth, 50)
        assert all((each.guess is None) == (each.asked == "random") for each in asked)
        drawn.append(corpus.texts(each.row for each in asked if each.asked == "random"))
    assert drawn[0] == drawn[1] and len(drawn[0]) == 10


def test_every_text_is_asked_once_but_no_copy_no_labelled_row_and_no_test_row(tmp_path):
    originals = TEXTS[:30]
    truth = TRUTH | {f"{text} ref {1000 + number}": TRUTH[text] for number, text in enumerate(originals)}
    labels = {text: [TRUTH[text]] for text in originals[:5]}
    corpus = corpus_of([*originals, *originals[10:], *list(truth)[300:]], labels, test=originals[3:5])
    asked = answer(session_of(corpus, tmp_path), corpus, truth, 100)
    assert sorted(text.partition(" ref ")[0] for text in corpus.texts(each.row for each in asked)) == sorted(
        originals[5:]
    )


def test_answers_follow_their_texts_into_a_sorted_and_grown_file(tmp_path):
    corpus = corpus_of(TEXTS[:100])
    texts = corpus.texts(each.row for each in answer(session_of(corpus, tmp_path), corpus, TRUTH, 20))
    grown = corpus_of(sorted(TEXTS))
    labels = session_of(grown, tmp_path).labels
    assert list(zip(grown.texts(labels.rows), labels.names, strict=True)) == [(text, (TRUTH[text],)) for text in texts]
    assert labels.measuring.sum() == 4


def test_a_skipped_row_returns_only_in_a_later_sitting_when_no_other_is_left(tmp_path):
    corpus = corpus_of(TEXTS[:12])
    session = session_of(corpus, tmp_path)
    (skipped,) = session.questions(1)
    session.record([Entry(action="skip", text=key(TEXTS[skipped.row]), asked=skipped.asked)])
    assert len(answer(session, corpus, TRUTH, 6)) == 6
    later = answer(session_of(corpus, tmp_path), corpus, TRUTH, 100)
    assert [each.row == skipped.row for each in later] == [False] * 5 + [True]


def test_the_files_labels_measure_until_as_many_rows_are_random_and_chosen_rows_never_do(tmp_path):
    corpus = corpus_of(TEXTS, {text: [TRUTH[text]] for text in TEXTS[:40]})
    session = session_of(corpus, tmp_path)
    asked = answer(session, corpus, TRUTH, 150, at_once=50)
    assert session.labels.rows[session.labels.measuring].tolist() == list(range(40))
    asked += answer(session, corpus, TRUTH, 50, at_once=50)
    assert session.labels.rows[session.labels.measuring].tolist() == [q.row for q in asked if q.asked == "random"]


def test_a_class_can_be_added_on_the_way_and_is_then_guessed(tmp_path):
    corpus = corpus_of(TEXTS)
    session = session_of(corpus, tmp_path)
    with pytest.raises(WordlabError, match="'refund' is not a class"):
        session.checked(["refund"])
    session.add_class(" refund ")
    session.add_class("Refund")
    assert session_of(corpus, tmp_path).labels.classes == [*TELLING, "refund"]
    assert session.checked(["REFUND"]) == ("refund",)
    assert ["refund"] in [question.guess for question in session.questions(60)]


def test_an_easy_task_levels_off_and_coin_flips_score_no_better_than_chance(tmp_path):
    corpus = corpus_of(TEXTS)
    session = session_of(corpus, tmp_path / "easy")
    answer(session, corpus, TRUTH, 30)
    assert (early := measure(session.pool, session.labels)).verdict == "too early" and not early.curve
    answer(session, corpus, TRUTH, 90, at_once=30)
    progress = measure(session.pool, session.labels)
    assert (progress.verdict, progress.measuring, progress.curve[-1].labels) == ("levelled off", 24, 120)
    assert progress.curve[-1].value == 1 and progress.curve[-1].low < 0.9

    flips = dict(zip(TEXTS, np.random.default_rng(0).choice(list(TELLING), len(TEXTS)).tolist(), strict=True))
    answer(session := session_of(corpus, tmp_path / "flips"), corpus, flips, 150, at_once=50)
    now = measure(session.pool, session.labels).curve[-1]
    assert now.low < 1 / 3 < now.high


def test_several_labels_a_row_are_learnt_and_no_label_is_an_answer(tmp_path):
    truth = {text: tuple(name for name in (TRUTH[text],) if name != "login") for text in TEXTS}
    truth = {text: (*names, "login") if "balam" in text else names for text, names in truth.items()}
    corpus = corpus_of(TEXTS, multilabel=True)
    answer(session := session_of(corpus, tmp_path), corpus, truth, 120, at_once=20)
    assert {len(names) for names in session.labels.names} == {0, 1, 2}
    assert measure(session.pool, session.labels).curve[-1].value > 0.95


def test_answers_with_several_labels_are_refused_once_the_corpus_has_one_class_a_row(tmp_path):
    session_of(corpus_of(TEXTS[:9], multilabel=True), tmp_path).record([label(TEXTS[0], ("login", "billing"))])
    with pytest.raises(WordlabError, match="multi_label: true"):
        session_of(corpus_of(TEXTS[:9]), tmp_path)


def test_all_planted_errors_come_first_in_a_review_with_no_guess_for_a_measuring_row_and_no_random_row(tmp_path):
    wrong = {"billing": "login", "login": "delivery", "delivery": "billing"}
    labels = {text: [wrong[TRUTH[text]] if number < 20 else TRUTH[text]] for number, text in enumerate(TEXTS[:298])}
    session = session_of(corpus_of(TEXTS, labels), tmp_path)
    session.record([label(TEXTS[298], TRUTH[TEXTS[298]], "chosen"), label(TEXTS[299], "login", "random")])
    doubts = session.doubts()
    assert sorted(each.row for each in doubts[:20]) == list(range(20)) and len(doubts) == 299
    assert [(each.row, each.guess) for each in doubts if each.guess] == [(298, [TRUTH[TEXTS[298]]])]
