"""What twice the labelled rows would probably gain, read off our model's learning curve."""

from dataclasses import dataclass
from math import isfinite, sqrt

import numpy as np
import pandas as pd

from wordlab.metrics.table import SHARE, Metric
from wordlab.runtime.rounding import places_for

FEWEST_ROWS = 100  # with fewer, the curve is mostly chance
LEAST_ERROR = 0.001  # as a share of the largest on the curve; a perfect score has no logarithm
# The two constants below were set on real corpora. benchmarks/forecasts.py checks them on other draws and corpora.
# A curve starts slowly, while the model has met few of the words. At this many rows, the next doubling gains twice
# what the curve so far suggests, and the excess falls in proportion to the rows.
SLOW_START_ROWS = 250
RELATIVE_MISS = 0.3  # of the gain, beside what chance adds


@dataclass
class Forecast:
    """The improvement of a metric that twice the rows would bring, and the range that it probably lies in."""

    rows: int
    gain: float
    low: float
    high: float

    def sentence(self, metric: Metric) -> str:
        # An error in the target's own units can have any size.
        places = 3 if metric.bounds == SHARE else places_for(self.high, usual=3, significant=2)
        gain, low, high = (f"{value:,.{places}f}" for value in (self.gain, self.low, self.high))
        twice = f"Twice the labelled texts ({2 * self.rows:,} in place of {self.rows:,}) would probably"
        change = f"{'lower' if metric.lower_is_better else 'raise'} {metric.display_name}"
        if not round(self.gain, places):
            return f"{twice} not {change} much: the learning curve is level."
        return f"{twice} {change} by about {gain} (between {low} and {high})."


def forecast(curves: pd.DataFrame, metric: Metric, rows: int) -> Forecast | None:
    """Fits a power law, by which each doubling removes the same share of the error that is left.

    None if the rows are too few, or the metric has no best value to measure an error from.
    """
    ours = curves[(curves["system"] == "ours") & (curves["part"] == "validation")]
    best = metric.bounds[0 if metric.lower_is_better else 1]
    if rows < FEWEST_ROWS or len(ours) < 2 or not isfinite(best):
        return None
    errors = np.abs(best - ours["mean"].to_numpy())
    if not errors.any():
        return Forecast(rows, 0.0, 0.0, 0.0)
    slope, intercept = np.polyfit(np.log2(ours["size"]), np.log2(np.maximum(errors, LEAST_ERROR * errors.max())), 1)
    slope = min(slope, 0.0)
    error = float(2 ** (intercept + slope * np.log2(rows))) if slope else float(errors.mean())
    gain = error * min((1 - 2**slope) * (1 + min(SLOW_START_ROWS / rows, 1)), 1)
    miss = RELATIVE_MISS * gain + error / sqrt(rows)
    return Forecast(rows, gain, max(gain - miss, 0.0), min(gain + miss, error))
