"""The metrics. Each is a function of a few sums over rows, so that resampling only has to add them again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from wordlab.metrics.predictions import Kind, Output
from wordlab.runtime.errors import WordlabError, choices

Metric = Literal["accuracy", "macro_f1", "roc_auc", "rmse"]
LOWER_IS_BETTER = frozenset({"rmse"})


@dataclass
class Tally:
    """Row `i` adds `amounts[:, i]` to the sums numbered `cells[:, i]`.

    `finish` turns sums of shape (size, resamples) into a value for each resample, NaN where there is none.
    """

    cells: np.ndarray
    size: int
    finish: Callable[[np.ndarray], np.ndarray]
    amounts: np.ndarray | float = 1.0


def default_metric(kind: Kind) -> Metric:
    if kind == "regression":
        return "rmse"
    return "roc_auc" if kind == "multilabel" else "accuracy"


def score(metric: str, kind: Kind, y_true: np.ndarray, output: Output, weights: np.ndarray | None = None) -> float:
    """A mean over classes skips those for which the metric is undefined. NaN if that leaves none."""
    values = []
    for tally in tallies(metric, kind, y_true, output):
        amounts = np.broadcast_to(tally.amounts * (1.0 if weights is None else weights), tally.cells.shape)
        sums = np.bincount(tally.cells.ravel(), amounts.ravel(), tally.size)
        values.append(tally.finish(sums[:, None]))
    return float(mean_of_defined(np.array(values))[0])


def tallies(metric: str, kind: Kind, y_true: np.ndarray, output: Output) -> Iterator[Tally]:
    """The parts whose mean is the metric."""
    allowed = [name for name in get_args(Metric) if (name == "rmse") == (kind == "regression")]
    if metric not in allowed:
        raise WordlabError(f"search.metric: '{metric}' does not suit a {kind} task. {choices(metric, allowed)}")
    if metric == "rmse":
        yield _rmse(y_true, output.y_pred)
    elif metric == "accuracy":
        right = y_true == output.y_pred
        yield _share(right.all(axis=1) if kind == "multilabel" else right)
    elif metric == "macro_f1" and kind == "multilabel":
        for actual, y_pred in zip(y_true.T, output.y_pred.T, strict=True):
            yield _f1(actual, y_pred, classes=slice(1, 2))
    elif metric == "macro_f1":
        yield _f1(y_true, output.y_pred, classes=slice(None))
    else:
        for column, positive in positives(kind, y_true, output.scores.shape[1]):
            yield _auc(positive, output.scores[:, column])


def positives(kind: Kind, y_true: np.ndarray, width: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each yes-or-no question in a task: its column of scores, and the rows where the answer is yes."""
    for column in [1] if kind == "binary" else range(width):
        yield column, y_true[:, column] == 1 if kind == "multilabel" else y_true == column


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN, and no warning, where `below` is zero."""
    return above / np.where(below > 0, below, np.nan)


def mean_of_defined(values: np.ndarray) -> np.ndarray:
    return ratio(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))


def _share(right: np.ndarray) -> Tally:
    return Tally(right[None].astype(np.intp), 2, lambda sums: ratio(sums[1], sums.sum(axis=0)))


def _rmse(y_true: np.ndarray, predicted: np.ndarray) -> Tally:
    squares = (y_true.astype(np.float64) - predicted.ravel()) ** 2
    amounts = np.stack([squares, np.ones_like(squares)])
    cells = np.broadcast_to(np.arange(2)[:, None], amounts.shape)
    return Tally(cells, 2, lambda sums: np.sqrt(ratio(sums[0], sums[1])), amounts)


def _f1(y_true: np.ndarray, y_pred: np.ndarray, classes: slice) -> Tally:
    # A row counts for its true class and for its predicted one: twice a hit, or one miss for each.
    both = np.stack([y_true, y_pred]).astype(np.intp)
    width = int(both.max(initial=1)) + 1

    def finish(sums: np.ndarray) -> np.ndarray:
        misses, hits = sums[:width][classes], sums[width:][classes]
        return mean_of_defined(ratio(hits, hits + misses))

    return Tally(both + width * (y_true == y_pred), 2 * width, finish)


def _auc(positive: np.ndarray, scores: np.ndarray) -> Tally:
    # Neighbouring scores that hold only positives, or only negatives, are one step of the ROC curve.
    distinct, level = np.unique(scores, return_inverse=True)
    holds = np.zeros(len(distinct), np.int8)
    holds[level[positive]] = 1
    holds[level[~positive]] += 2
    step = np.cumsum((np.diff(holds, prepend=holds[:1]) != 0) | (holds == 3))
    steps = int(step.max(initial=0)) + 1

    def finish(sums: np.ndarray) -> np.ndarray:
        no, yes = sums[:steps], sums[steps:]
        ordered_pairs = (yes * (np.cumsum(no, axis=0) - no / 2)).sum(axis=0)
        return ratio(ordered_pairs, yes.sum(axis=0) * no.sum(axis=0))

    return Tally((step[level] + steps * positive)[None], 2 * steps, finish)
