"""Every system's metrics under every split, with intervals, and our model's test against the recipe."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.evidence import MIN_UNITS
from wordlab.metrics.intervals import Bootstrap
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS
from wordlab.metrics.units import LEFT_OUT, UNIT_FILES, unit_file
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut

FEW_UNITS = 20


def compare_systems(held: HeldOut) -> Outcome:
    metric = held.metric
    settings = held.study.params.evaluate.model_dump(include={"resamples", "seed"})
    bootstraps = {split: Bootstrap(rows, held.units(rows), **settings) for split, rows in _splits(held).items()}
    systems = {
        split: {system: each.reported(system, metric, every_interval=False) for system in each.predictions.systems}
        for split, each in bootstraps.items()
    }
    table = pd.DataFrame(
        {"system": system, "split": split, "metric": name, **estimate}
        for split, by_system in systems.items()
        for system, by_metric in by_system.items()
        for name, estimate in by_metric.items()
    )

    bootstrap, outputs = bootstraps[held.split], held.scored.systems
    metrics: dict[str, Any] = {
        "systems": systems,
        "bootstrap": settings,
        "notes": _few_units(bootstrap, held.has_groups) + _no_gain(bootstrap, metric),
    }
    if held.recipe is not None and held.recipe in outputs:
        test = bootstrap.paired(metric, outputs["ours"], outputs[held.recipe])
        metrics["paired"] = {"against": held.recipe, **asdict(test)}
    value = systems[held.split]["ours"][metric]["value"]
    return Outcome({metric: value}, metrics, {"systems": table}, files=_unit_files(held))


def _splits(held: HeldOut) -> dict[str, Predictions]:
    splits = {held.split: held.scored}
    if held.leaves_out_copies:
        splits["with_leaked"] = held.headline
    if not held.headline.out_of_fold:
        splits.setdefault("cross_validation", held.measured(held.training))
    if held.random is not None:
        splits["random"] = held.random
    return splits


def _unit_files(held: HeldOut) -> dict[str, bytes]:
    def units_among(every_row: Predictions, scored: Predictions) -> bytes:
        in_score = np.isin(every_row.rows, scored.rows)
        units = np.full(len(in_score), LEFT_OUT)
        if in_score.any():
            units[in_score] = held.units(scored)
        return unit_file(units)

    files = {UNIT_FILES["headline"]: units_among(held.headline, held.scored)}
    if not held.headline.out_of_fold:
        files[UNIT_FILES["train"]] = units_among(held.training, held.measured(held.training))
    return files


def _few_units(bootstrap: Bootstrap, grouped: bool) -> list[str]:
    if bootstrap.size >= FEW_UNITS:
        return []
    effect = "too few for an interval" if bootstrap.size < MIN_UNITS else "so the scores say little"
    units = "groups, counting those that share a text as one" if grouped else "texts, counting copies as one"
    return [f"Held-out {units}: only {bootstrap.size}, {effect}."]


def _no_gain(bootstrap: Bootstrap, metric: str) -> list[str]:
    """An accuracy of 0.99 looks fine until one sees that 99% of the rows have one class."""
    systems = bootstrap.predictions.systems
    # A constant owes nothing to the folds, so none of their luck cancels.
    no_folds = np.zeros_like(bootstrap.predictions.folds)
    test = bootstrap.paired(metric, systems["ours"], systems["majority"], no_folds)
    no_better = "The model scores no better than giving every text the same answer"
    if METRICS[metric].gain(test.difference) <= 0:
        return [f"{no_better}."]
    tested = not np.isnan(test.low)
    return [f"{no_better}: its lead is within noise."] if tested and test.verdict != "better" else []
