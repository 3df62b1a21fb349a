"""Two runs' predictions of the same rows, fetched from DVC's cache for the paired test."""

from dataclasses import dataclass
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from wordlab.compare.revisions import Run
from wordlab.metrics.intervals import Bootstrap, Paired
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS
from wordlab.metrics.units import LEFT_OUT, UNIT_FILES
from wordlab.runtime.layout import StudyPaths
from wordlab.runtime.rounding import places_for

CROSS_VALIDATION = "cross_validation"


@dataclass
class Pairing:
    old: Predictions
    new: Predictions
    bootstrap: Bootstrap

    @classmethod
    def between(cls, a: Run, b: Run, study: str, split: str) -> Self | None:
        """On the rows that both runs scored. None unless the cache holds both, with the same rows and labels."""
        if not (settings := b.metrics(study).get("bootstrap")):
            return None
        first, second = _fetch(a, study, split), _fetch(b, study, split)
        if first is None or second is None:
            return None
        (old, old_units), (new, new_units) = first, second
        if not (np.array_equal(old.rows, new.rows) and np.array_equal(old.y_true, new.y_true)):
            return None
        in_both = (old_units != LEFT_OUT) & (new_units != LEFT_OUT)
        if old.classes != new.classes or not in_both.any():
            return None
        old, new, old_units, new_units = old.only(in_both), new.only(in_both), old_units[in_both], new_units[in_both]
        # Either run may know of copies that the other does not. The fewer units make the safer test.
        units = min(new_units, old_units, key=lambda numbers: len(np.unique(numbers)))
        return cls(old, new, Bootstrap(new, units, **settings))

    def covers(self, system: str, metric: str) -> bool:
        return system in self.old.systems and system in self.new.systems and metric in METRICS

    def test(self, system: str, metric: str) -> Paired:
        return self.bootstrap.paired(metric, self.new.systems[system], self.old.systems[system], self.old.folds)


def _fetch(run: Run, study: str, split: str) -> tuple[Predictions, np.ndarray] | None:
    """A run's predictions under one split, and the units that are resampled."""
    paths, stage = StudyPaths(study), f"evaluate@{study}"
    part = "train" if split == CROSS_VALIDATION else "headline"
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if not run.copy(stage, paths.predictions, part, folder):
            return None
        predictions = Predictions.load(folder / part)
        if run.copy(stage, paths.results, UNIT_FILES[part], folder):
            units = np.load(folder / UNIT_FILES[part])
        elif part == "train":
            units = np.arange(len(predictions.rows))  # release 0.2.0 kept none for these rows
        else:
            return None
    recorded = run.metrics(study).get("systems", {}).get(split, {}).get("ours", {})
    if len(units) != len(predictions.rows) or not _agrees(predictions.only(units != LEFT_OUT), recorded):
        return None  # dvc.lock and the metrics file are of different runs
    return predictions, units


def _agrees(predictions: Predictions, recorded: dict[str, Any]) -> bool:
    metric = "rmse" if predictions.target.numeric else "accuracy"  # every release counts these in the same way
    value = recorded.get(metric, {}).get("value")
    return value is not None and isclose(predictions.score(metric), value, abs_tol=10 ** -places_for(value))
