"""How much evidence some rows are for a share, such as an accuracy, when they come in groups.

A *unit* is a set of rows that go together: a group, or the copies of a text. Intervals and decision rules both ask
how many independent trials the rows are worth, and both get the answer from `effective_trials`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betaincinv, stdtrit

LEVEL = 0.05
# Even if all of five units favour one side, a two-sided sign test gives p = 0.06. Fewer show nothing.
MIN_UNITS = 6
# Each out-of-fold row also trains the other folds' models, so their errors move together, which the finished answers
# cannot show. This factor on the standard error was set on benchmarks/honesty.py.
SHARED_TRAINING = 1.25

Numbers = np.ndarray | float


def effective_trials(share: Numbers, variance: Numbers, effective_units: Numbers) -> Numbers:
    """The number of independent trials that would measure `share` with this variance.

    That is share * (1 - share) / variance, after allowing for one more unit that goes wholly the other way. Without
    the allowance, ten customers with no mistake would have no variance and be worth all their rows. With it they are
    worth ten trials, and independent rows are still worth one trial each.
    """
    return (share * (1 - share) + 1 / effective_units) / (variance + 1 / effective_units**2)


def degrees_of_freedom(effective_units: Numbers) -> Numbers:
    return np.maximum(effective_units - 1, 1)


def critical_value(effective_units: Numbers, out_of_fold: bool = False) -> Numbers:
    """How many standard errors a 95% interval extends to each side, by Student's t."""
    return stdtrit(degrees_of_freedom(effective_units), 1 - LEVEL / 2) * (SHARED_TRAINING if out_of_fold else 1)


def wilson_interval(share: Numbers, trials: Numbers, critical: Numbers) -> tuple[np.ndarray, np.ndarray]:
    pull = critical**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(np.maximum(pull * share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)


def exact_lower_bound(share: Numbers, trials: Numbers, risk: float) -> np.ndarray:
    """Clopper and Pearson's bound: the true share lies below it with a chance of at most `risk`."""
    hits = np.multiply(share, trials)
    return np.where(hits > 0, betaincinv(np.maximum(hits, 1e-9), trials - hits + 1, risk), 0.0)


@dataclass
class Shares:
    """A share and its evidence, measured again after each row of a list. Thresholds are judged in one pass this way."""

    values: np.ndarray
    sizes: np.ndarray  # their denominators
    variances: np.ndarray
    pooled_variances: np.ndarray  # the same if large and small units go wrong equally often
    units: np.ndarray  # how many there are
    effective_units: np.ndarray  # Kish's count: how many units of one size would be as much evidence

    @classmethod
    def running(cls, hits: np.ndarray, sizes: np.ndarray, units: np.ndarray) -> Self:
        """Row `i` adds `hits[i]` to the share's numerator and `sizes[i]` to its denominator. The first has a size."""
        hits, sizes = hits.astype(np.float64), sizes.astype(np.float64)
        by_unit = np.argsort(units, kind="stable")
        first_of_unit = np.searchsorted(units[by_unit], units[by_unit])

        def earlier_in_unit(amounts: np.ndarray) -> np.ndarray:
            before, sums = np.r_[0, np.cumsum(amounts[by_unit])[:-1]], np.empty(len(amounts))
            sums[by_unit] = before - before[first_of_unit]
            return sums

        # Sums over the units of their hits squared, their hits times their size, and their size squared.
        unit_hits, unit_size = earlier_in_unit(hits), earlier_in_unit(sizes)
        hits_squared = np.cumsum(hits * (2 * unit_hits + hits))
        hits_by_size = np.cumsum(hits * unit_size + sizes * unit_hits + hits * sizes)
        size_squared = np.cumsum(sizes * (2 * unit_size + sizes))

        total, count = np.cumsum(sizes), np.cumsum(np.bincount(by_unit[first_of_unit], minlength=len(hits)) > 0)
        values = np.minimum(np.cumsum(hits) / total, 1)
        # The cluster-robust variance of a ratio, which is what resampling whole units estimates.
        deviations = hits_squared - 2 * values * hits_by_size + values**2 * size_squared
        pooled = hits_squared - hits_by_size + values * (1 - values) * size_squared
        scale = count / np.maximum(count - 1, 1) / total**2
        return cls(values, total, np.maximum(deviations, 0) * scale, pooled * scale, count, total**2 / size_squared)

    def at(self, places: np.ndarray | list[int]) -> Self:
        return type(self)(*(values[places] for values in vars(self).values()))

    def trials_for_proof(self) -> np.ndarray:
        """The trials for an exact binomial test. Independent rows count in full, and groups with two precautions."""
        # A share looks both high and certain when, by luck, the large groups are the ones that went right.
        variances = np.maximum(self.variances, self.pooled_variances)
        # The binomial test has no Student's t to allow for few units. This is Korn and Graubard's correction.
        few_units = np.minimum(critical_value(self.sizes) / critical_value(self.effective_units), 1) ** 2
        return np.asarray(effective_trials(self.values, variances, self.effective_units) * few_units)

    def interval(self, out_of_fold: bool) -> tuple[np.ndarray, np.ndarray]:
        """The ends of each 95% interval; NaN where the units are too few."""
        trials = effective_trials(self.values, self.variances, self.effective_units)
        low, high = wilson_interval(self.values, trials, critical_value(self.effective_units, out_of_fold))
        enough = self.units >= MIN_UNITS
        return np.where(enough, low, np.nan), np.where(enough, high, np.nan)
