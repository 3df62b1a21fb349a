import numpy as np
import pytest
from scipy import special

from wordlab.model.blend import Blend


def fitted(kind, scores, y):
    return Blend.weigh(kind, scores, y).calibrate(scores, y)


def softmax(logits):
    return special.softmax(logits, axis=1)


def test_a_known_temperature_is_recovered_and_noise_gets_no_weight():
    random = np.random.default_rng(0)
    logits = 2 * random.normal(size=(6000, 4))
    y = (random.random((6000, 1)) > softmax(logits + [0, 0, 0, 1]).cumsum(axis=1)).sum(axis=1)
    blend = fitted("multiclass", [logits * 5, random.normal(size=logits.shape)], y)
    assert blend.weights[:, 0] == pytest.approx([0.2, 0], abs=0.03)
    assert blend.bias[3] - blend.bias[0] == pytest.approx(1, abs=0.15)


def test_scores_that_are_too_sure_only_at_the_top_are_evened_out():
    random = np.random.default_rng(0)
    logits = 1.5 * random.normal(size=(8000, 6))
    y = (random.random((8000, 1)) > softmax(logits).cumsum(axis=1)).sum(axis=1)
    bent = logits * (0.3 + 2 * softmax(logits).max(axis=1, keepdims=True) ** 2)
    blend = fitted("multiclass", [bent], y)
    y_pred, found = blend.answer([bent])
    assert np.array_equal(y_pred, found.argmax(axis=1))
    assert np.abs(found - softmax(logits)).mean() < np.abs(softmax(blend.logits([bent])) - softmax(logits)).mean() / 2


def test_answers_are_as_sure_as_they_are_right_though_some_labels_are_random():
    random = np.random.default_rng(0)
    logits = 4 * random.normal(size=(40_000, 10))
    y = (random.random((40_000, 1)) > softmax(logits).cumsum(axis=1)).sum(axis=1)
    y = np.where(random.random(len(y)) < 0.1, random.integers(0, 10, len(y)), y)
    y_pred, found = fitted("multiclass", [logits[::2]], y[::2]).answer([logits[1::2]])
    sure, right = found.max(axis=1), y_pred == y[1::2]
    for third in np.array_split(np.argsort(sure), 3):
        assert sure[third].mean() == pytest.approx(right[third].mean(), abs=0.015)


@pytest.mark.parametrize("signal", [0, 50])
def test_scores_that_are_useless_or_never_wrong_give_honest_probabilities(signal):
    random = np.random.default_rng(0)
    y = random.integers(0, 4, 2000)
    scores = signal * np.eye(4)[y] + random.normal(size=(2000, 4))
    sure = fitted("multiclass", [scores], y).answer([scores])[1].max(axis=1)
    assert sure.mean() == pytest.approx(1 if signal else 0.25, abs=0.03)


def test_a_member_that_is_wrong_is_ignored_not_inverted():
    scores = np.random.default_rng(0).normal(size=(500, 1))
    assert fitted("binary", [scores], (scores[:, 0] < 0).astype(int)).weights[0, 0] == 0


def test_each_label_gets_its_own_slope_and_a_rare_one_a_low_threshold():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20000, 2))
    y = (random.random(scores.shape) < special.expit(scores * [3, 1] + [0, -3])).astype(np.int8)
    blend = fitted("multilabel", [scores], y)
    assert blend.weights[0] == pytest.approx([3, 1], abs=0.15)
    assert blend.thresholds[1] < 0.25 < blend.thresholds[0]


def test_regression_recovers_a_line():
    scores = np.random.default_rng(0).normal(1000, 50, size=(2000, 1))
    assert np.allclose(
        fitted("regression", [scores], 2 * scores[:, 0] + 7).answer([scores])[0], 2 * scores[:, 0] + 7, atol=0.5
    )


@pytest.mark.parametrize("rows", [3, 30])
def test_a_rare_label_without_a_signal_is_not_given_to_everyone(rows):
    random = np.random.default_rng(0)
    y = (np.arange(400) < rows)[:, None].astype(np.int8)
    blend = fitted("multilabel", [random.normal(size=(400, 1))], y)
    assert blend.answer([random.normal(size=(400, 1))])[0].mean() < 0.05


def test_a_sample_of_many_rows_holds_every_class(monkeypatch):
    monkeypatch.setattr("wordlab.model.blend.FITTING_CELLS", 4000)
    y = np.arange(2000) % 4
    blend = fitted("multiclass", [np.eye(4)[y] + np.random.default_rng(0).normal(size=(2000, 4))], y)
    assert np.abs(blend.bias).max() < 0.3


@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1, 1.7e9)])
def test_a_regressions_blend_is_the_same_in_any_units(unit, offset):
    random = np.random.default_rng(0)
    y = random.normal(size=300)
    scores = [(y + random.normal(size=300))[:, None], np.full((300, 1), 0.1)]
    plain = fitted("regression", scores, y)
    moved = fitted("regression", [own * unit + offset for own in scores], y * unit + offset)
    np.testing.assert_allclose(moved.weights, plain.weights, atol=1e-4)
    assert plain.weights[:, 0] == pytest.approx([0.5, 0], abs=0.06)
