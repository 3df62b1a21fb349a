import numpy as np
import pandas as pd
import pytest

from tests.support.supervised import made_rows, trained
from wordlab.metrics.table import METRICS
from wordlab.tasks.supervised.evaluation.forecast import forecast

SIZES = np.array([1000, 2000, 4000, 8000])


def curve(means):
    return pd.DataFrame({"system": "ours", "part": "validation", "size": SIZES, "mean": means})


def test_an_error_that_halves_with_four_times_the_rows_is_carried_on():
    expected = forecast(curve(1 - 10 / np.sqrt(SIZES)), METRICS["accuracy"], 10_000)
    assert expected.gain == pytest.approx(0.1 * (1 - 0.5**0.5) * 1.025)
    assert expected.sentence(METRICS["accuracy"]) == (
        "Twice the labelled texts (20,000 in place of 10,000) would probably raise accuracy by about 0.030 "
        "(between 0.020 and 0.040)."
    )


def test_an_error_in_the_targets_own_units_is_lowered():
    usual, tiny = (forecast(curve(unit / np.sqrt(SIZES)), METRICS["rmse"], 10_000) for unit in (1, 1e-9))
    assert tiny.gain * 1e9 == pytest.approx(usual.gain)
    assert "lower RMSE by about 0.0030" in usual.sentence(METRICS["rmse"])


@pytest.mark.parametrize("means", [[0.52, 0.5, 0.51, 0.49], [1, 1, 1, 1], [0.9, 1, 1, 1]])
def test_a_level_curve_promises_nothing(means):
    assert "level" in forecast(curve(means), METRICS["accuracy"], 10_000).sentence(METRICS["accuracy"])


def test_a_few_dozen_rows_get_no_forecast():
    assert forecast(curve([0.5, 0.6, 0.7, 0.8]), METRICS["accuracy"], 60) is None


def test_a_studys_metrics_hold_the_sentence(tmp_path):
    outcome = trained(tmp_path, made_rows(120), views={"words": {}}, search={}).evaluate()
    assert outcome.metrics["learning"]["summary"].startswith("Twice the labelled texts (240 in place of 120)")
