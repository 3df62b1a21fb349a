"""metrics/summary.json: one score for each system of each study, and no more, so that `dvc exp show` stays narrow."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from wordlab.runtime.files import read_json, write_json
from wordlab.runtime.layout import SUMMARY, StudyPaths


def write_headlines(studies: Iterable[str]) -> None:
    """Write the scores of these studies, as far as they have results."""
    headlines: dict[str, Any] = {}
    for name in studies:
        with suppress(FileNotFoundError, ValueError, KeyError):
            metrics = read_json(StudyPaths(name).metrics)
            # Only invented samples carry the flag. It never changes, so `--only-changed` hides its column.
            beside = {
                "recipes": recipe_scores(metrics),
                "decision": rule_scores(metrics),
                "made": metrics["data"]["origin"] == "made",
            }
            headlines[name] = metrics["headline"] | {key: value for key, value in beside.items() if value}
    write_json(SUMMARY, headlines)


def add_headline(study: str, order: Iterable[str]) -> None:
    shown = read_json(SUMMARY) if SUMMARY.exists() else {}
    write_headlines(name for name in order if name == study or name in shown)


def recipe_scores(metrics: Mapping[str, Any]) -> dict[str, float | None]:
    """Each recipe's value of the headline metric, from the content of a study's metrics file."""
    metric, names = (
        next(iter(metrics["headline"]), None),
        [name for name in metrics.get("matrices", ()) if name != "ours"],
    )
    if "split" in metrics:  # a study that learns labels or a number, where each score has an interval
        return {name: metrics["systems"][metrics["split"]][name][metric]["value"] for name in names}
    return {name: metrics["systems"][name].get(metric) for name in names}


def rule_scores(metrics: Mapping[str, Any]) -> dict[str, float | None]:
    """How the saved model does under its decision rule; empty if it has none."""
    return {name: estimate["value"] for name, estimate in metrics.get("decision", {}).get("held_out", {}).items()}
