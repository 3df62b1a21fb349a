import numpy as np
import pytest

from wordlab.compare.pairing import Pairing
from wordlab.compare.row_changes import ClassChange, classes_that_moved, fixed_and_broken
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions


def pairing(kind, classes, y_true, *outputs):
    rows = np.arange(len(y_true))
    old, new = (
        Predictions(kind, classes, "given", rows, np.array(y_true), 0 * rows, {"ours": Output(*map(np.array, output))})
        for output in outputs
    )
    return Pairing(old, new, (None, None), rows, {}, [])


def positions(paired):
    return [rows.tolist() for rows in fixed_and_broken(paired, "ours")]


def test_fixed_and_broken_texts_come_with_the_largest_swing_first_and_are_counted_by_class():
    scores = np.eye(3)[[1, 1, 1, 2]], [[0.6, 0.4, 0], [0.9, 0.1, 0], [1, 0, 0], [0, 0, 1]]
    paired = pairing("multiclass", [*"abc"], [0, 0, 1, 2], ([1, 1, 1, 2], scores[0]), ([0, 0, 0, 2], scores[1]))
    assert positions(paired) == [[1, 0], [2]]
    assert classes_that_moved(paired, "ours") == [
        ClassChange("a", 2, 0.0, pytest.approx(0.8), 2, 0),
        ClassChange("b", 1, 0.5, 0.0, 0, 1),
    ]


def test_a_text_with_several_labels_is_fixed_only_when_all_are_right():
    old, new = [[1, 0], [0, 0], [0, 1]], [[1, 1], [1, 0], [1, 1]]
    assert positions(pairing("multilabel", [*"ab"], [[1, 1], [1, 1], [0, 1]], (old, old), (new, new))) == [[0], [2]]


def test_a_number_counts_when_its_error_moves_by_half_the_rmse():
    old, new = [2.0, 2.0, -2.0, 2.0], [0.5, 1.5, 5.0, 0.0]
    paired = pairing("regression", [], [0.0] * 4, (old, old), (new, new))
    assert positions(paired) == [[3, 0], [2]] and classes_that_moved(paired, "ours") == []
