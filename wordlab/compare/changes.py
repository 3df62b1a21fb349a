"""One score in two runs, and the verdict on its change."""

from dataclasses import dataclass, replace
from math import hypot, isnan
from typing import Any, Literal

from wordlab.compare.pairing import Pairing
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import Metric
from wordlab.metrics.tallies import ScoredRows, mean_value
from wordlab.runtime.rounding import rounded

NO_VERDICT, UNCHANGED, WORSE = "no verdict", "unchanged", "worse"

Estimate = dict[str, Any]  # a recorded score: its value, and the low and high ends of its interval


@dataclass
class Change:
    """How one metric of one system moved from run A to run B."""

    system: str
    metric: str
    a: float | None
    b: float | None
    change: float | None = None
    low: float | None = None
    high: float | None = None
    test: Literal["paired", "unpaired"] | None = None
    verdict: str = NO_VERDICT
    label: str | None = None  # the class that a decision rule's precision or recall is about


def paired(change: Change, pairing: Pairing, metric: Metric) -> Change:
    """Both runs are scored afresh, so that they are measured on the same rows and in the same way."""
    a, b = (_score(side, change.system, metric) for side in (pairing.old, pairing.new))
    change = replace(change, a=a, b=b)
    if a is None or b is None:
        return change
    if a == b and pairing.same_answers(change.system):
        return replace(change, change=0.0, low=0.0, high=0.0, test="paired", verdict=UNCHANGED)
    test = pairing.test(change.system, metric)
    low, high = (None if isnan(end) else end for end in (test.low, test.high))
    return replace(change, change=test.difference, low=low, high=high, test="paired", verdict=test.verdict)


def unpaired(change: Change, old: Estimate, new: Estimate, sign: int) -> Change:
    """From each run's own interval. Their shared luck does not cancel, so this misses small gains.

    `sign` is 1 if more is better, and -1 if less is.
    """
    if change.a is None or change.b is None:
        return change
    if old == new:
        return replace(change, change=0.0, verdict=UNCHANGED)
    difference = change.b - change.a
    change = replace(change, change=difference)
    widths = [side["high"] - side["low"] for side in (old, new) if side.get("low") is not None]
    # Intervals of no width, as when every seed agrees, say nothing about noise.
    if len(widths) < 2 or not any(widths):
        return replace(change, verdict="untested" if difference else "within noise")
    margin = hypot(*widths) / 2
    verdict = "better" if sign * difference > 0 else WORSE
    verdict = verdict if abs(difference) > margin else "within noise"
    return replace(change, low=difference - margin, high=difference + margin, test="unpaired", verdict=verdict)


def _score(predictions: Predictions, system: str, metric: Metric) -> float | None:
    rows = ScoredRows.of(predictions.kind, predictions.y_true, predictions.systems[system], predictions.folds)
    return rounded(mean_value(metric.tally(rows)))
