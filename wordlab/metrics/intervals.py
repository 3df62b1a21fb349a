"""Bootstrap intervals, and the paired test of one system against another."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.metrics.predictions import Output, Predictions
from wordlab.metrics.table import METRICS, score
from wordlab.metrics.tallies import ScoredRows, mean_of_defined

# More rows or groups are dealt at random into this many lots, and the lots are resampled. That leaves the
# variance of a sum as it was, and makes the cost of a resample independent of the size of the corpus.
MAX_UNITS = 5000
# Even if all of five units favour one side, a two-sided sign test gives p = 0.06. Fewer show nothing.
MIN_UNITS = 6
RESAMPLES_AT_ONCE = 100
NAN = float("nan")
# Among a study's results: the group of each held-out row, so that two runs can be resampled alike.
GROUPS_FILE = "groups.npy"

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

    `groups` has a number for each of those rows. A group is drawn whole.
    """

    def __init__(self, predictions: Predictions, groups: np.ndarray, resamples: int, seed: int) -> None:
        self.kind, self.y_true = predictions.kind, predictions.y_true
        random = np.random.default_rng(seed)
        names, self.groups = np.unique(groups, return_inverse=True)
        self.size = size = min(len(names), MAX_UNITS)
        self.units = random.permutation(len(names))[self.groups] % size
        times_drawn = [np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples)]
        self.weights = [
            np.stack(times_drawn[start : start + RESAMPLES_AT_ONCE], axis=1, dtype=np.float64)
            for start in range(0, resamples, RESAMPLES_AT_ONCE)
        ]

    def estimate(self, metric: str, output: Output) -> Estimate:
        value, (low, high) = self._value(metric, output), _interval(self._draws(metric, output))
        if low == 1 and not METRICS[metric].lower_is_better:
            # Every resample of a perfect score is perfect. The exact binomial bound says how little that proves.
            low = 0.025 ** (1 / (self.groups.max() + 1))
        return Estimate(value, low, high)

    def paired(self, metric: str, output: Output, against: Output) -> Paired:
        """The metric of `output` minus that of `against`."""
        difference = self._value(metric, output) - self._value(metric, against)
        draws = self._draws(metric, output) - self._draws(metric, against)
        draws = draws[~np.isnan(draws)]
        low, high = _interval(draws)
        tail = (min((draws <= 0).sum(), (draws >= 0).sum()) + 1) / (len(draws) + 1)
        # The bootstrap is too sure of a handful of disagreements, so the sign test's least p is a floor.
        floor = 0.5 ** self._disagreeing_groups(metric, output, against)
        p_value = min(2 * max(float(tail), floor), 1.0)
        verdict: Verdict = "within noise"
        if p_value < 0.05 and (low > 0 or high < 0):
            verdict = "better" if (high < 0) == METRICS[metric].lower_is_better else "worse"
        return Paired(difference, low, high, p_value, verdict)

    def _value(self, metric: str, output: Output) -> float:
        return score(metric, self.kind, self.y_true, output)

    def _draws(self, metric: str, output: Output) -> np.ndarray:
        if self.size < MIN_UNITS:
            return np.zeros(0)
        parts = []
        for tally in METRICS[metric].tally(ScoredRows.of(self.kind, self.y_true, output)):
            amounts, cells, units = map(np.ravel, np.broadcast_arrays(tally.amounts, tally.cells, self.units))
            by_unit = csr_matrix((amounts, (cells, units)), (tally.size, self.size))
            parts.append(np.concatenate([tally.finish(by_unit @ weights) for weights in self.weights]))
        # Rounded, so that equal systems differ by zero whatever the order of their sums.
        return mean_of_defined(np.array(parts)).round(12)

    def _disagreeing_groups(self, metric: str, a: Output, b: Output) -> int:
        differs = a.scores != b.scores if METRICS[metric].reads == "scores" else a.y_pred != b.y_pred
        return len(np.unique(self.groups[differs.reshape(len(self.groups), -1).any(axis=1)]))


def _interval(draws: np.ndarray) -> tuple[float, float]:
    if np.isnan(draws).all():
        return NAN, NAN
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return float(low), float(high)
