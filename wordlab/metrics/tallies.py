"""How each metric is counted: as a function of a few sums over rows, so that a resample only adds them up again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import Self

import numpy as np

from wordlab.metrics.imbalance import MIN_LABEL_ROWS
from wordlab.metrics.output import Output
from wordlab.metrics.target_kinds import TARGET_KINDS, Kind, TargetKind


@dataclass
class ScoredRows:
    """One system's answers beside the truth."""

    target: TargetKind
    y_true: np.ndarray
    y_pred: np.ndarray
    scores: np.ndarray  # a column for each class
    folds: np.ndarray  # which fitted model answered each row

    @classmethod
    def of(cls, kind: Kind, y_true: np.ndarray, output: Output, folds: np.ndarray | None = None) -> Self:
        folds = np.zeros(len(y_true), np.intp) if folds is None else folds
        return cls(TARGET_KINDS[kind], y_true, output.y_pred, output.scores, folds)

    def has_label(self) -> np.ndarray:
        """Rows by classes."""
        return self.target.indicator(self.y_true, self.scores.shape[1])

    def questions(self, of_two: int = 1) -> Iterator[tuple[int, np.ndarray]]:
        """Each yes-or-no question that can be measured: its column, and the rows where the answer is yes.

        Two classes make one question, which is asked about class `of_two`.
        """
        has_label = self.has_label()
        if self.target.outputs(has_label.shape[1]) < has_label.shape[1]:
            columns = [of_two]
        else:
            columns = np.flatnonzero(measurable(has_label, self.folds)).tolist()
        return ((column, has_label[:, column]) for column in columns)


@dataclass
class Tally:
    """Row `i` adds `amounts[:, i]` to the sums numbered `cells[:, i]`.

    `finish` turns sums of shape (size, resamples) into a value for each resample, NaN where there is none.
    """

    cells: np.ndarray
    size: int
    finish: Callable[[np.ndarray], np.ndarray]
    amounts: np.ndarray | float = 1.0


def rarer_class(y_true: np.ndarray) -> int:
    """Of two. The second, if they are level."""
    return int(2 * np.count_nonzero(y_true) <= len(y_true))


def measurable(has_label: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """For each label, whether it has the rows to count in a mean. If none has, the commonest ones count."""
    rows_with = has_label.sum(axis=0)
    rows = np.minimum(rows_with, len(has_label) - rows_with)
    if folds.any():
        # A label that lies in one fold is only ever put to a model that has not met it.
        folds_with = sum(has_label[folds == fold].any(axis=0) for fold in np.unique(folds))
        rows = np.where(folds_with > 1, rows, np.minimum(rows, 1))
    return rows >= np.clip(rows.max(initial=0), 1, MIN_LABEL_ROWS)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN, and no warning, where `below` is zero."""
    return above / np.where(below > 0, below, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    return ratio(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))


def mean_value(parts: Iterable[Tally], weights: np.ndarray | None = None) -> float:
    """The mean of the parts that are defined, with each row counted `weights` times."""
    values = []
    for tally in parts:
        amounts = np.broadcast_to(tally.amounts * (1.0 if weights is None else weights), tally.cells.shape)
        sums = np.bincount(tally.cells.ravel(), amounts.ravel(), tally.size)
        values.append(tally.finish(sums[:, None])[0])
    return float(mean_of_defined(np.array(values)))


def mean_over_rows(values: np.ndarray, then: Callable[[np.ndarray], np.ndarray] = lambda mean: mean) -> Tally:
    """The tally of any metric that is the mean of a number for each row, or a function of that mean."""
    amounts = np.stack([values, np.ones(len(values))])
    cells = np.broadcast_to(np.arange(2)[:, None], amounts.shape)
    return Tally(cells, 2, lambda sums: then(ratio(sums[0], sums[1])), amounts)


def share_among(hits: np.ndarray, among: np.ndarray) -> Tally:
    """The tally of a metric that is the share of hits in some of the rows, as precision is."""
    return replace(mean_over_rows(hits), amounts=np.stack([hits & among, among]))


def accuracy(rows: ScoredRows) -> Iterator[Tally]:
    right = rows.y_true == rows.y_pred
    yield mean_over_rows(right.all(axis=1) if rows.target.is_multilabel else right)


def rmse(rows: ScoredRows) -> Iterator[Tally]:
    yield mean_over_rows((rows.y_true.astype(np.float64) - rows.y_pred.ravel()) ** 2, np.sqrt)


def balanced_accuracy(rows: ScoredRows) -> Iterator[Tally]:
    yield _hit_rate(rows.y_true[None], rows.y_true == rows.y_pred)


def macro_f1(rows: ScoredRows) -> Iterator[Tally]:
    # F1 is a hit rate in which a row counts for its true class and for its predicted one.
    if not rows.target.is_multilabel:
        yield _hit_rate(np.stack([rows.y_true, rows.y_pred]), rows.y_true == rows.y_pred)
        return
    for column, positive in rows.questions():
        chosen = rows.y_pred[:, column] == 1
        yield _hit_rate(np.stack([positive, chosen]), positive == chosen, averaged=slice(1, 2))


def roc_auc(rows: ScoredRows) -> Iterator[Tally]:
    """Only rows of one fold are set against each other.

    A fold that holds more of a label leaves less of it to learn from, so its model scores every text lower.
    Across folds, that would count against the model.
    """
    for column, positive in rows.questions():
        yield _ordered_pairs(positive, rows.scores[:, column], rows.folds)


def average_precision(rows: ScoredRows) -> Iterator[Tally]:
    for column, positive in rows.questions(of_two=rarer_class(rows.y_true)):
        yield _precision_at_positives(positive, rows.scores[:, column])


def _hit_rate(counted_for: np.ndarray, right: np.ndarray, averaged: slice = slice(None)) -> Tally:
    """Hits over hits and misses, averaged over classes.

    `counted_for[:, i]` are the classes that row `i` counts for. A negative number, an answer that is no class, is none.
    """
    classes = int(counted_for.max(initial=1)) + 1

    def finish(sums: np.ndarray) -> np.ndarray:
        misses, hits = sums[:classes][averaged], sums[classes:][averaged]
        return mean_of_defined(ratio(hits, hits + misses))

    return Tally(np.maximum(counted_for.astype(np.intp), 0) + classes * right, 2 * classes, finish, counted_for >= 0)


def _ordered_pairs(positive: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> Tally:
    """The share of pairs, a positive and a negative row of one fold, in which the positive scores higher."""
    step = np.zeros(len(scores), np.intp)
    for fold in np.unique(folds):
        inside = folds == fold
        step[inside] = _steps(positive[inside], scores[inside], join_positives=True)
    shape = (2, int(folds.max(initial=0)) + 1, int(step.max(initial=0)) + 1)

    def finish(sums: np.ndarray) -> np.ndarray:
        negatives, positives = sums.reshape(*shape, -1)  # each: folds by steps by resamples
        negatives_below = np.cumsum(negatives, axis=1) - negatives / 2  # a tie counts half
        pairs = (positives.sum(axis=1) * negatives.sum(axis=1)).sum(axis=0)
        return ratio((positives * negatives_below).sum(axis=(0, 1)), pairs)

    return Tally(np.ravel_multi_index((positive.astype(np.intp), folds, step), shape)[None], prod(shape), finish)


def _precision_at_positives(positive: np.ndarray, scores: np.ndarray) -> Tally:
    step = _steps(positive, -scores, join_positives=False)
    steps = int(step.max(initial=0)) + 1

    def finish(sums: np.ndarray) -> np.ndarray:
        negatives, positives = sums[:steps], sums[steps:]
        precision = ratio(np.cumsum(positives, axis=0), np.cumsum(positives + negatives, axis=0))
        return ratio(np.nansum(positives * precision, axis=0), positives.sum(axis=0))

    return Tally((step + steps * positive)[None], 2 * steps, finish)


def _steps(positive: np.ndarray, scores: np.ndarray, join_positives: bool) -> np.ndarray:
    """Number the rows by rising score, with as few numbers as keep the curve's shape.

    Tied rows share a step. So does a run of negatives, and with `join_positives` a run of positives.
    """
    distinct, level = np.unique(scores, return_inverse=True)
    has_positive, has_negative = (
        np.bincount(level[side], minlength=len(distinct)) > 0 for side in (positive, ~positive)
    )
    continues_run = ~has_positive[1:] & ~has_positive[:-1]
    if join_positives:
        continues_run |= ~has_negative[1:] & ~has_negative[:-1]
    return np.r_[0, np.cumsum(~continues_run)][level]
