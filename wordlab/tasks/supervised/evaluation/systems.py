"""Every system's metrics under every split, with intervals, and our model's test against the recipe."""

from dataclasses import asdict
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.intervals import GROUPS_FILE, MIN_UNITS, Bootstrap, Estimate
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import LOWER_IS_BETTER, score
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut

METRICS = {
    "binary": ("accuracy", "macro_f1", "roc_auc"),
    "multiclass": ("accuracy", "macro_f1"),
    "multilabel": ("roc_auc", "macro_f1", "accuracy"),
    "regression": ("rmse",),
}
FEW_GROUPS = 20


def compare_systems(held: HeldOut) -> Outcome:
    headline, metric = held.headline, held.metric
    settings = held.study.params.evaluate.model_dump(include={"resamples", "seed"})
    splits: dict[str, Predictions] = {headline.split: headline}
    if headline.split == "given":
        splits["cross_validation"] = held.training
    if held.random is not None:
        splits["random"] = held.random
    bootstraps = {
        split: Bootstrap(predictions, held.groups[predictions.rows], **settings)
        for split, predictions in splits.items()
    }
    systems = {split: _estimates(splits[split], bootstraps[split], metric) for split in splits}
    table = pd.DataFrame(
        {"system": system, "split": split, "metric": name, **estimate}
        for split, by_system in systems.items()
        for system, by_metric in by_system.items()
        for name, estimate in by_metric.items()
    )

    bootstrap = bootstraps[headline.split]
    metrics: dict[str, Any] = {
        "systems": systems,
        "bootstrap": settings,
        "notes": _few_units(bootstrap.size, held.has_groups) + _no_gain(systems[headline.split], metric),
    }
    if held.recipe is not None:
        test = bootstrap.paired(metric, headline.systems["ours"], headline.systems[held.recipe])
        metrics["paired"] = {"against": held.recipe, **asdict(test)}
    groups = BytesIO()
    np.save(groups, bootstrap.groups.astype(np.int32))
    value = systems[headline.split]["ours"][metric]["value"]
    return Outcome({metric: value}, metrics, {"systems": table}, files={GROUPS_FILE: groups.getvalue()})


def _estimates(predictions: Predictions, bootstrap: Bootstrap, headline: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {system: {} for system in predictions.systems}
    for metric in dict.fromkeys([headline, *METRICS[predictions.kind]]):
        for system, output in predictions.systems.items():
            # Resampling a whole ROC curve costs more than all the rest, so only the headline pays for it.
            if metric == "roc_auc" != headline:
                estimate = Estimate(score(metric, predictions.kind, predictions.y_true, output))
            else:
                estimate = bootstrap.estimate(metric, output)
            found[system][metric] = asdict(estimate)
    return found


def _few_units(units: int, grouped: bool) -> list[str]:
    if units >= FEW_GROUPS:
        return []
    effect = "too few for an interval" if units < MIN_UNITS else "so the intervals may be too narrow"
    return [f"Held-out {'groups' if grouped else 'rows'}: only {units}, {effect}."]


def _no_gain(systems: dict[str, dict[str, Any]], metric: str) -> list[str]:
    """An accuracy of 0.99 looks fine until one sees that 99% of the rows have one class."""
    ours, constant = (systems[name][metric]["value"] for name in ("ours", "majority"))
    no_gain = ours >= constant if metric in LOWER_IS_BETTER else ours <= constant
    return ["The model scores no better than giving every text the same answer."] if no_gain else []
