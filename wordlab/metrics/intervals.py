"""95% intervals, and the paired test of one system against another. docs/method.md gives the reasons."""

from dataclasses import asdict, dataclass
from math import exp, isnan, sqrt
from typing import Literal

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import stdtr

from wordlab.metrics.evidence import (
    LEVEL,
    MIN_UNITS,
    critical_value,
    degrees_of_freedom,
    effective_trials,
    wilson_interval,
)
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS, REPORTED, SHARE, Metric, suitable_metric
from wordlab.metrics.tallies import ScoredRows, Tally, mean_of_defined, mean_value

# More units are dealt at random into this many lots, and the lots are resampled. That leaves the
# variance of a sum as it was, and makes the cost of a resample independent of the size of the corpus.
MAX_UNITS = 5000
RESAMPLES = 1000  # where no study's settings give the number
RESAMPLES_AT_ONCE = 100
LEAST_P = 0.001  # further out, the t distribution is no guide to the tail
# Out of fold, the standard error of a difference is widened by these factors, set on benchmarks/honesty.py.
PAIRED_ON_SAME_FOLDS = 1.05
PAIRED_ON_OTHER_FOLDS = 1.25
# The allowance for a skewed target's unseen tail, set on prices and on lognormal and exponential errors.
SLIGHT_SKEWNESS, TAIL_PER_SKEWNESS, MOST_TAIL = 0.5, 140, 5.6
NAN = float("nan")

Verdict = Literal["better", "worse", "within noise"]


@dataclass
class Estimate:
    value: float
    low: float = NAN
    high: float = NAN


@dataclass
class Paired:
    difference: float
    low: float
    high: float
    p_value: float
    verdict: Verdict


class Bootstrap:
    """Resamples of the rows of `predictions`. Every system meets the same ones, so differences are paired.

    `units` has a number for each of those rows. Rows that share one, a group or the copies of a text, are drawn
    together. A metric is given by its name, or as a record that need not be registered.
    """

    def __init__(self, predictions: Predictions, units: np.ndarray, resamples: int, seed: int) -> None:
        self.predictions = predictions
        random = np.random.default_rng(seed)
        _, self.units, sizes = np.unique(units, return_inverse=True, return_counts=True)
        # Kish's count: how many units of one size would be as much evidence as these.
        self.effective_units = float(sizes.sum() ** 2 / max((sizes**2).sum(), 1))
        self.size = size = min(len(sizes), MAX_UNITS)
        self.lots = random.permutation(len(sizes))[self.units] % max(size, 1)
        batches = [min(RESAMPLES_AT_ONCE, resamples - start) for start in range(0, resamples, RESAMPLES_AT_ONCE)]
        self.weights = [_times_drawn(size, count, random) for count in batches]

    def estimate(self, metric: str | Metric, output: Output, learning_gain: float = 0.0) -> Estimate:
        """`learning_gain` is how far the metric is expected to move when the model is fitted on all rows."""
        metric, rows = self._metric(metric), self._scored(output)
        value, draws = self._value_and_draws(metric, rows)
        error = self._standard_error(draws)
        if isnan(value) or isnan(error):
            return Estimate(value)
        critical = float(critical_value(self.effective_units, self.predictions.out_of_fold))
        if metric.bounds == SHARE:
            trials = effective_trials(value, error**2, self._units_behind(metric, rows))
            low, high = map(float, wilson_interval(value, trials, critical))
        elif rows.target.numeric and metric.lower_is_better and value > 0:
            # An error's size cannot be negative, and is far more often measured too low than too high.
            low = value * exp(-self._quantile * error / value)
            high = value + max(critical * error, value * _unseen_tail(rows.y_true - rows.y_pred.ravel()))
        else:
            low, high = value - critical * error, value + critical * error
        if metric.gain(learning_gain) > 0:
            low, high = min(low, low + learning_gain), max(high, high + learning_gain)
        return Estimate(value, max(low, metric.bounds[0]), min(high, metric.bounds[1]))

    def reported(self, system: str, headline: str, every_interval: bool = True) -> dict[str, dict[str, float]]:
        """Value, low and high of a system's headline, and then of the other metrics that are reported for its target.

        Resampling a whole curve costs more than all the rest. Without `every_interval`, only the headline pays for it.
        """
        rows = self.predictions

        def estimate(metric: str) -> Estimate:
            if not every_interval and metric != headline and METRICS[metric].reads == "scores":
                return Estimate(rows.score(metric, system))
            # A recipe is taken to gain from more rows as ours does.
            gain = 0.0 if system == "majority" else rows.learning_gains.get(metric, 0.0)
            return self.estimate(metric, rows.systems[system], gain)

        return {name: asdict(estimate(name)) for name in dict.fromkeys([headline, *REPORTED[rows.kind]])}

    def paired(
        self, metric: str | Metric, output: Output, against: Output, against_folds: np.ndarray | None = None
    ) -> Paired:
        """The metric of `output` minus that of `against`. Give the latter's folds if they may be other ones."""
        metric, ours, theirs = self._metric(metric), self._scored(output), self._scored(against, against_folds)
        (value, draws), (other_value, other_draws) = (self._value_and_draws(metric, rows) for rows in (ours, theirs))
        difference = value - other_value
        error = self._standard_error(draws - other_draws)
        if self.predictions.out_of_fold:
            factors = PAIRED_ON_SAME_FOLDS, PAIRED_ON_OTHER_FOLDS
            error *= float(np.interp(_reshuffled(ours.folds, theirs.folds), (0, 1), factors))
        if isnan(difference) or isnan(error):
            return Paired(difference, NAN, NAN, 1.0, "within noise")

        distance = abs(difference) / error if error else np.inf if difference else 0.0
        freedom = degrees_of_freedom(self.effective_units)
        # A handful of disagreements prove nothing, so the sign test's least p is a floor.
        tail = max(float(stdtr(freedom, -distance)), 0.5 ** self._disagreeing_units(metric, output, against))
        p_value = min(max(2 * tail, LEAST_P), 1.0)
        verdict: Verdict = "within noise" if p_value >= LEVEL else "better" if metric.gain(difference) > 0 else "worse"
        margin = self._quantile * error
        return Paired(difference, difference - margin, difference + margin, p_value, verdict)

    def draws(self, metric: str | Metric, output: Output) -> np.ndarray:
        """The metric on each resample; NaN where it is undefined."""
        return self._value_and_draws(self._metric(metric), self._scored(output))[1]

    def _metric(self, metric: str | Metric) -> Metric:
        return suitable_metric(metric, self.predictions.kind) if isinstance(metric, str) else metric

    def _scored(self, output: Output, folds: np.ndarray | None = None) -> ScoredRows:
        predictions = self.predictions
        return ScoredRows.of(
            predictions.kind, predictions.y_true, output, predictions.folds if folds is None else folds
        )

    def _value_and_draws(self, metric: Metric, rows: ScoredRows) -> tuple[float, np.ndarray]:
        values, parts = [], []
        for tally in metric.tally(rows):
            values.append(mean_value([tally]))
            if self.size >= MIN_UNITS:
                parts.append(self._resampled(tally))
        return float(mean_of_defined(np.array(values))), mean_of_defined(np.array(parts)) if parts else np.zeros(0)

    def _resampled(self, tally: Tally) -> np.ndarray:
        amounts, cells, lots = map(np.ravel, np.broadcast_arrays(tally.amounts, tally.cells, self.lots))
        by_lot = csr_matrix((amounts.astype(np.float64), (cells, lots)), (tally.size, self.size))
        return np.concatenate([tally.finish(by_lot @ weights) for weights in self.weights])

    def _standard_error(self, draws: np.ndarray) -> float:
        draws = draws[~np.isnan(draws)]
        # Resamples of n units vary less than fresh samples, by (n - 1) / n.
        return float(draws.std()) * sqrt(self.size / (self.size - 1)) if len(draws) > 1 else NAN

    @property
    def _quantile(self) -> float:
        return float(critical_value(self.effective_units))

    def _units_behind(self, metric: Metric, rows: ScoredRows) -> float:
        """How many trials a perfect score would stand for. A mean over classes is as weak as its small classes."""
        if not metric.by_class:
            return self.effective_units
        sizes = np.array([min(yes.sum(), (~yes).sum()) for _, yes in rows.questions()])
        sizes = sizes[sizes > 0]
        return min(self.effective_units, len(sizes) ** 2 / (1 / sizes).sum()) if len(sizes) else self.effective_units

    def _disagreeing_units(self, metric: Metric, a: Output, b: Output) -> int:
        differs = a.scores != b.scores if metric.reads == "scores" else a.y_pred != b.y_pred
        return len(np.unique(self.units[differs.reshape(len(self.units), -1).any(axis=1)]))


def _times_drawn(lots: int, resamples: int, random: np.random.Generator) -> np.ndarray:
    """Lots by resamples."""
    drawn = random.integers(lots, size=(resamples, lots))
    cells = drawn * resamples + np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=lots * resamples).reshape(lots, resamples).astype(np.float64)


def _unseen_tail(residuals: np.ndarray) -> float:
    """By what share the true error may exceed the measured one, because a skewed target's worst misses are rare.

    Most samples hold none of them, and then neither does any resample. The sample's skewness is the only sign.
    """
    centred = residuals - residuals.mean()
    skewness = abs(np.mean((centred / (centred.std() or 1)) ** 3))
    rows = len(residuals)
    return float(np.clip(TAIL_PER_SKEWNESS * (skewness - SLIGHT_SKEWNESS) / rows, 0, MOST_TAIL / rows ** (1 / 3)))


def _reshuffled(folds: np.ndarray, others: np.ndarray) -> float:
    """0 where two cuts make the same folds, and about 1 where they have nothing to do with each other."""
    together = csr_matrix((np.ones(len(folds)), (folds, others))).toarray()
    kept = min(together.max(axis=0).sum(), together.max(axis=1).sum()) / len(folds)
    return min(2 * (1 - kept), 1.0)
