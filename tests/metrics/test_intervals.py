import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from wordlab.metrics.intervals import Bootstrap
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions


def bootstrap(y_true, groups=None, kind="binary", resamples=1000, seed=0):
    rows = np.arange(len(y_true))
    predictions = Predictions(kind, [], "given", rows, y_true, 0 * rows, {})
    return Bootstrap(predictions, rows if groups is None else groups, resamples, seed)


def right_on(rows):
    """Answers to questions whose truth is always 1."""
    y_pred = np.asarray(rows).astype(int)
    return Output(y_pred, np.eye(2)[y_pred])


@pytest.mark.parametrize("size", [1000, 60_000])
def test_an_accuracy_interval_is_the_binomial_one_also_when_rows_are_pooled(size):
    result = bootstrap(np.ones(size, int)).estimate("accuracy", right_on(np.arange(size) < 0.8 * size))
    assert result.value == 0.8
    assert result.high - result.low == pytest.approx(2 * 1.96 * np.sqrt(0.8 * 0.2 / size), rel=0.1)


@pytest.mark.parametrize(
    ("metric", "reference"),
    [("roc_auc", roc_auc_score), ("macro_f1", lambda y_true, scores: f1_score(y_true, scores > 0.5, average="macro"))],
)
def test_each_resample_agrees_with_scikit_learn(metric, reference):
    random = np.random.default_rng(0)
    y_true = random.integers(2, size=120)
    scores = (0.3 * y_true + 0.7 * random.random(120)).round(2)
    draws = bootstrap(y_true, random.integers(30, size=120), resamples=100)
    resampled = [np.repeat(np.arange(120), times[draws.lots].astype(int)) for times in draws.weights[0].T]
    output = Output((scores > 0.5).astype(int), np.column_stack([1 - scores, scores]))
    assert draws.draws(metric, output) == pytest.approx([reference(y_true[rows], scores[rows]) for rows in resampled])


def test_an_rmse_interval_agrees_with_scipy():
    errors = np.random.default_rng(0).normal(size=500)
    result = bootstrap(np.zeros(500), kind="regression").estimate("rmse", Output(errors, errors))
    expected = stats.bootstrap([errors], lambda e, axis: np.sqrt((e**2).mean(axis)), method="percentile", rng=0)
    assert [result.low, result.high] == pytest.approx(list(expected.confidence_interval), abs=0.01)


def test_copies_within_a_group_do_not_narrow_the_interval():
    right = np.arange(40) < 30
    once = bootstrap(np.ones(40, int)).estimate("accuracy", right_on(right))
    copied = bootstrap(np.ones(1000, int), np.repeat(np.arange(40), 25))
    assert vars(copied.estimate("accuracy", right_on(np.repeat(right, 25)))) == pytest.approx(vars(once))


def test_five_groups_give_no_interval_and_no_winner():
    draws = bootstrap(np.ones(100, int), np.arange(100) % 5)
    assert np.isnan(draws.estimate("accuracy", right_on(np.ones(100))).low)
    assert draws.paired("accuracy", right_on(np.ones(100)), right_on(np.zeros(100))).verdict == "within noise"


def test_pairing_sees_a_gain_that_separate_intervals_hide():
    draws, old, new = bootstrap(np.ones(1000, int)), right_on(np.arange(1000) < 800), right_on(np.arange(1000) < 815)
    assert draws.estimate("accuracy", new).low < draws.estimate("accuracy", old).value
    assert draws.paired("accuracy", new, old).verdict == "better"
    assert draws.paired("accuracy", old, new).verdict == "worse"
    same = draws.paired("accuracy", old, old)
    assert (same.difference, same.low, same.high, same.p_value) == (0, 0, 0, 1)


def test_four_disagreements_prove_nothing():
    result = bootstrap(np.ones(20, int)).paired("accuracy", right_on(np.ones(20)), right_on(np.arange(20) < 16))
    assert result.p_value == stats.binomtest(4, 4).pvalue
    assert result.verdict == "within noise"


def test_a_lower_error_is_better():
    errors = np.random.default_rng(0).normal(size=200)
    result = bootstrap(np.zeros(200), kind="regression").paired(
        "rmse", Output(errors, errors), Output(2 * errors, 2 * errors)
    )
    assert result.difference < 0
    assert result.verdict == "better"


def test_equally_good_systems_are_seldom_told_apart():
    random, draws = np.random.default_rng(0), bootstrap(np.ones(300, int), resamples=400)
    pairs = ([right_on(random.random(300) < 0.8) for _ in range(2)] for _ in range(300))
    assert np.mean([draws.paired("accuracy", *pair).verdict != "within noise" for pair in pairs]) < 0.08


def test_twenty_right_of_twenty_is_not_certainty():
    y_true = np.arange(20) % 2
    perfect = Output(y_true, np.eye(2)[y_true])
    result = Predictions("binary", ["a", "b"], "given", np.arange(20), y_true, 0 * y_true, {"ours": perfect})
    estimate = Bootstrap(result, np.arange(20), 200, 0).estimate("accuracy", perfect)
    assert (estimate.low, estimate.high) == pytest.approx((0.83, 1), abs=0.015)  # Clopper and Pearson's bound


def out_of_fold(y_true, kind="binary"):
    rows = np.arange(len(y_true))
    return Bootstrap(Predictions(kind, [], "random", rows, y_true, rows % 5, {}), rows, 200, 0)


def test_out_of_fold_intervals_are_wider_and_reach_towards_the_model_fitted_on_all_rows():
    y_true, answers = np.ones(500, int), right_on(np.arange(500) < 350)
    tested = bootstrap(y_true, resamples=200).estimate("accuracy", answers)
    folded, gaining, losing = (out_of_fold(y_true).estimate("accuracy", answers, gain) for gain in (0, 0.02, -0.02))
    assert folded.low < tested.low and folded.high > tested.high
    assert (gaining.low, gaining.high) == (folded.low, folded.high + 0.02)
    assert losing == folded


def test_a_pair_of_runs_on_other_folds_needs_a_wider_gap_but_renamed_folds_are_the_same():
    draws, rows = out_of_fold(np.ones(500, int)), np.arange(500)
    pair = right_on(rows < 400), right_on(rows < 380)
    same, renamed, other = (draws.paired("accuracy", *pair, folds) for folds in (None, 4 - rows % 5, rows // 100))
    assert same == renamed and other.low < same.low


@pytest.mark.parametrize("rows", [200, 1000])
def test_the_interval_of_a_skewed_target_holds_the_true_error(rows):
    random, draws = np.random.default_rng(0), bootstrap(np.zeros(rows), kind="regression", resamples=100)
    samples = random.lognormal(size=(200, rows)) - np.exp(0.5)
    estimates = [draws.estimate("rmse", Output(errors, errors)) for errors in samples]
    assert np.mean([each.low < np.sqrt(np.e**2 - np.e) < each.high for each in estimates]) > 0.9


def test_an_error_in_tiny_units_keeps_its_interval():
    errors, draws = np.random.default_rng(0).normal(size=200), bootstrap(np.zeros(200), kind="regression")
    usual, tiny = (draws.estimate("rmse", Output(errors * unit, errors * unit)) for unit in (1, 1e-15))
    assert [end * 1e15 for end in vars(tiny).values()] == pytest.approx(list(vars(usual).values()))


def test_a_perfect_ranking_of_a_few_positives_is_not_certainty():
    y_true = (np.arange(1000) < 6).astype(int)
    assert bootstrap(y_true).estimate("average_precision", right_on(y_true)).low < 0.7
