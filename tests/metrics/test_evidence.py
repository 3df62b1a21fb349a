import numpy as np
import pytest
from scipy.stats import binomtest

from wordlab.metrics.evidence import Shares
from wordlab.metrics.intervals import Bootstrap
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions


def share(hits, units):
    return Shares.running(hits, np.ones(len(hits)), units).at([-1])


def test_independent_rows_are_one_trial_each_and_get_wilsons_interval():
    measured = share(np.arange(500) < 450, np.arange(500))
    assert measured.trials_for_proof() == pytest.approx(500, abs=1)
    expected = binomtest(450, 500).proportion_ci(method="wilson")
    assert np.ravel(measured.interval(out_of_fold=False)) == pytest.approx(tuple(expected), abs=2e-4)


@pytest.mark.parametrize("wrong_groups", [0, 5])
def test_groups_that_are_right_or_wrong_together_are_at_most_one_trial_each(wrong_groups):
    units = np.arange(1000) % 50
    assert 45 < share(units >= wrong_groups, units).trials_for_proof() <= 50


def test_each_running_figure_is_that_of_the_rows_so_far():
    random = np.random.default_rng(0)
    hits, sizes, units = random.random(60) < 0.7, random.random(60) + 0.1, random.integers(12, size=60)
    running = Shares.running(hits * sizes, sizes, units)
    for rows in (7, 30, 60):
        unit_hits, unit_sizes = (np.bincount(units[:rows], amounts[:rows]) for amounts in (hits * sizes, sizes))
        count, total = np.count_nonzero(unit_sizes), unit_sizes.sum()
        value = unit_hits.sum() / total
        variance = ((unit_hits - value * unit_sizes) ** 2).sum() / total**2 * count / (count - 1)
        found = running.at(rows - 1)
        assert (found.values, found.variances, found.units) == pytest.approx((value, variance, count))
        assert found.effective_units == pytest.approx(total**2 / (unit_sizes**2).sum())


@pytest.mark.parametrize("split", ["given", "grouped"])
@pytest.mark.parametrize(("groups", "accuracy"), [(10, 1), (10, 0.8), (60, 0.95), (600, 0.9)])
def test_a_rules_interval_is_the_one_that_the_headline_gets(groups, accuracy, split):
    random, rows = np.random.default_rng(0), np.arange(600)
    units, right = random.integers(groups, size=600), random.random(600) < accuracy
    bootstrap = Bootstrap(Predictions("binary", [], split, rows, np.ones(600, int), 0 * rows, {}), units, 2000, 0)
    headline = bootstrap.estimate("accuracy", Output(right.astype(int), np.eye(2)[right.astype(int)]))
    ends = np.ravel(share(right, units).interval(out_of_fold=split != "given"))
    assert ends == pytest.approx([headline.low, headline.high], abs=0.003)


def test_five_groups_get_no_interval():
    assert np.isnan(share(np.ones(100), np.arange(100) % 5).interval(out_of_fold=False)).all()
