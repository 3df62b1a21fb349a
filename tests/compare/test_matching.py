import numpy as np
import pytest

from wordlab.compare.alignment import LOG_SCALE, on_scale, with_same_classes
from wordlab.compare.matching import RowKeys, label_numbers, shared_rows
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions

LABELS = np.random.default_rng(0).integers(2, size=200)
TEXTS = [f"text {number}" for number in range(200)]
CLEANED = [text.upper() for text in TEXTS]


def numbered(texts, labels):
    """Rows whose ids are their places in the file."""
    return RowKeys(range(len(texts)), texts, np.array(labels))


def pairs(old, new):
    return list(zip(*(side.tolist() for side in shared_rows(old, new)), strict=True))


def test_rows_are_followed_when_an_insertion_shifts_their_ids():
    assert pairs(numbered("abc", [0, 0, 0]), numbered("xabc", [0, 0, 0, 0])) == [(0, 1), (1, 2), (2, 3)]


def test_rows_are_followed_through_a_sort_and_each_copy_is_used_once():
    assert pairs(numbered("abbc", [0, 1, 1, 0]), numbered("cbbba", [0, 1, 1, 1, 0])) == [(3, 0), (1, 1), (2, 2), (0, 4)]


def test_a_row_whose_label_changed_is_left_out():
    assert pairs(numbered("abc", [0, 1, 0]), numbered("abc", [0, 0, 0])) == [(0, 0), (2, 2)]


def test_new_cleaning_with_a_few_mended_labels_is_matched_by_id():
    mended = np.r_[1 - LABELS[:5], LABELS[5:]]
    assert pairs(numbered(TEXTS, LABELS), numbered(CLEANED, mended)) == [(row, row) for row in range(5, 200)]


@pytest.mark.parametrize("share_of_ones", [0.5, 0.05])
def test_another_file_with_the_same_ids_shares_nothing(share_of_ones):
    first, second = (np.random.default_rng(seed).random(200) < share_of_ones for seed in (1, 2))
    assert pairs(numbered(TEXTS, first.astype(int)), numbered(CLEANED, second.astype(int))) == []


def test_a_file_whose_second_half_was_replaced_shares_its_first():
    new = numbered(TEXTS[:100] + CLEANED[100:], np.r_[LABELS[:100], LABELS[:100]])
    assert pairs(numbered(TEXTS, LABELS), new) == [(row, row) for row in range(100)]


def test_new_ids_for_the_same_texts_are_matched_by_text():
    assert pairs(numbered("aa", [0, 0]), RowKeys("xy", "aa", np.array([0, 0]))) == [(0, 0), (1, 1)]


def answers(kind, classes, y_true, y_pred, scores):
    rows = np.arange(len(y_true))
    output = Output(np.array(y_pred), np.array(scores, float))
    return Predictions(kind, classes, "given", rows, np.array(y_true), 0 * rows, {"ours": output})


def test_classes_are_matched_by_name_and_a_declined_row_stays_declined():
    old = answers("binary", ["cat", "dog"], [0, 1], [0, -1], [[0.9, 0.1], [0.4, 0.6]])
    new = answers("multiclass", ["ant", "dog", "cat"], [2, 1], [0, 1], [[0.5, 0.2, 0.3], [0, 1, 0]])
    old, new = with_same_classes(old, new)
    assert (old.kind, old.classes, new.classes) == ("multiclass", ["cat", "dog", "ant"], ["cat", "dog", "ant"])
    assert (old.y_true.tolist(), new.y_true.tolist()) == ([0, 1], [0, 1])
    assert (old.systems["ours"].y_pred.tolist(), new.systems["ours"].y_pred.tolist()) == ([0, -1], [2, 1])
    assert new.systems["ours"].scores[0].tolist() == [0.3, 0.2, 0.5]


def test_with_several_labels_a_text_only_the_shared_labels_count():
    old = answers("multilabel", ["a", "b"], [[1, 0]], [[1, 1]], [[0.9, 0.8]])
    new = answers("multilabel", ["c", "a"], [[0, 1]], [[1, 0]], [[0.7, 0.2]])
    assert [side.systems["ours"].scores.tolist() for side in with_same_classes(old, new)] == [[[0.9]], [[0.2]]]
    assert with_same_classes(old, answers("binary", ["a", "b"], [0], [0], [[1, 0]])) is None


def test_a_target_keeps_its_identity_on_the_other_scale():
    prices = np.array([0.1, 19.99, 19.99, 12345.67])
    logged = on_scale(answers("regression", [], prices, [-5, 1, 2, 3], [-5, 1, 2, 3]), LOG_SCALE)
    assert logged.systems["ours"].y_pred[:2].tolist() == [0, np.log(2)]
    before, after = label_numbers(prices, on_scale(logged, "target").y_true)
    assert before.tolist() == after.tolist() == [0, 1, 1, 2]
