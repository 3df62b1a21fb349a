"""The rows on which each point of a learning curve is fitted, weighed and scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
import pandas as pd

from wordlab.tasks.supervised.fits import Split
from wordlab.tasks.supervised.params.evaluate import Curve
from wordlab.tasks.supervised.splits.folds import strata
from wordlab.tasks.supervised.targets import Targets

SMALLEST_SHARE = 1 / 16
TRAIN_ROWS_SCORED = 2000
WEIGHING_ROWS = 5000  # more would not move a handful of weights
# A sample above the second share of its pool leaves too few rows over to fit a blend's weights on. It takes the
# weights of one that lies between the two shares.
LENDING_SHARES = (0.3, 0.6)


@dataclass(eq=False)
class Sample:
    """One fit of a learning curve."""

    size: int  # its place on the curve, which is the same in every repeat
    fitting: np.ndarray
    # The rows that it scores: "validation", maybe "train", and "weighing" unless it has a lender.
    parts: dict[str, np.ndarray]
    lender: "Sample | None" = None

    @cached_property
    def split(self) -> Split:
        return Split(self.fitting, np.concatenate(list(self.parts.values())))

    def by_part(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        ends = np.cumsum([len(rows) for rows in self.parts.values()])
        return dict(zip(self.parts, np.split(scores, ends[:-1]), strict=True))


def curve_samples(targets: Targets, folds: np.ndarray, units: np.ndarray, curve: Curve, seed: int) -> list[Sample]:
    """Each repeat holds another fold out, and draws training sets of rising size from the rest, its pool.

    `folds` and `units` have a number for each training row.
    """
    held_folds = [repeat % (folds.max() + 1) for repeat in range(curve.repeats)]
    largest = fmean(min(int((folds != fold).sum()), curve.max_rows) for fold in held_folds)
    smallest = min(max(largest * SMALLEST_SHARE, 2 * len(targets.classes), 2), largest)
    sizes = np.unique(np.geomspace(largest, smallest, curve.points).round().astype(int))
    random, rows = np.random.default_rng(seed), targets.train
    samples: list[Sample] = []
    for repeat, fold in enumerate(held_folds):
        others = np.flatnonzero(folds != fold)
        order = others[_balanced_order(targets, rows[others], random)]
        validation = np.sort(random.permutation(rows[folds == fold])[: curve.max_rows])
        # Only the first repeat scores its own rows. The others' largest fits are then the search's, and are not redone.
        pool = _Pool(rows[order], units[order], validation, scores_own_rows=repeat == 0)
        samples += pool.samples(sizes, min(len(order), curve.max_rows))
    return samples


@dataclass
class _Pool:
    rows: np.ndarray  # in the order in which they are drawn
    units: np.ndarray
    validation: np.ndarray
    scores_own_rows: bool

    def samples(self, sizes: np.ndarray, largest: int) -> Iterator[Sample]:
        """Pools differ a little in length, so each size is scaled to this one's `largest` sample."""
        least, most = (share * len(self.rows) for share in LENDING_SHARES)
        lender = None
        for size in sizes.tolist():
            count = max(round(size / sizes[-1] * largest), 1)
            if count > most:
                yield self._sample(size, count, lender := lender or self._sample(0, len(self.rows) // 2))
            else:
                yield (sample := self._sample(size, count))
                lender = sample if count >= least else None

    def _sample(self, size: int, count: int, lender: Sample | None = None) -> Sample:
        parts = {"train": np.sort(self.rows[: min(count, TRAIN_ROWS_SCORED)])} if self.scores_own_rows else {}
        parts["validation"] = self.validation
        if lender is None:
            parts["weighing"] = self._left_over(count)
        return Sample(size, np.sort(self.rows[:count]), parts, lender)

    def _left_over(self, count: int) -> np.ndarray:
        """As many other rows as the sample has, since a study of that size would fit its weights on as many."""
        rest = self.rows[count:]
        # The sample's own groups and copies would favour the members that learn by heart.
        apart = rest[~np.isin(self.units[count:], self.units[:count])]
        return np.sort((apart if 4 * len(apart) >= len(rest) else rest)[: min(count, WEIGHING_ROWS)])


def _balanced_order(targets: Targets, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A shuffle in which every beginning holds the classes in about their proportions, each at least once.

    Groups come one after another, so that a small sample has few of them, as a smaller corpus would.
    """
    shuffled = random.permutation(len(rows))
    if targets.groups is not None:
        group = np.unique(targets.groups[rows[shuffled]], return_inverse=True)[1]
        shuffled = shuffled[np.argsort(random.permutation(group.max() + 1)[group], kind="stable")]
    classes = pd.Series(strata(targets.y[rows])[shuffled])
    position = classes.groupby(classes).cumcount() / classes.map(classes.value_counts())
    return shuffled[np.argsort(position.to_numpy(), kind="stable")]
