"""What each run's saved model does under its decision rule: how much it answers, and how often it is right."""

from typing import Any

from wordlab.compare.changes import NO_VERDICT, Change, Estimate, paired, unpaired
from wordlab.compare.held_out import SAVED
from wordlab.compare.pairing import Pairing
from wordlab.params.changes import OURS
from wordlab.tasks.supervised.decision.figures import rule_metric

EVERY_ROW: Estimate = {"value": 1.0, "low": 1.0, "high": 1.0}


def rule_of(metrics: dict[str, Any]) -> tuple[str, float, str | None] | None:
    """The name, goal and class of a run's rule."""
    decision = metrics.get("decision")
    return (decision["rule"], decision["goal"], decision["positive"]) if decision else None


def rule_changes(
    before: dict[str, Any], after: dict[str, Any], pairing: Pairing | None, same_test: bool
) -> list[Change]:
    """The figures of either run's rule, measured in both runs. `same_test` allows an unpaired verdict."""
    changes = []
    for label in dict.fromkeys(run["decision"]["positive"] for run in (after, before) if "decision" in run):
        for measure in ("answered", "accuracy") if label is None else ("precision", "recall"):
            old, new = _recorded(before, measure, label), _recorded(after, measure, label)
            change = Change(SAVED, measure, old.get("value"), new.get("value"), label=label)
            if pairing and pairing.covers(SAVED) and (label is None or label in pairing.new.classes):
                positive = None if label is None else pairing.new.classes.index(label)
                change = paired(change, pairing, rule_metric(measure, positive))
            elif same_test:
                change = unpaired(change, old, new, 1)
            changes.append(change)
    return changes


def rule_notes(before: dict[str, Any], after: dict[str, Any], changes: list[Change]) -> list[str]:
    """Both rules with their thresholds, and the reason if some of their `changes` have no verdict."""
    if not changes:
        return []
    old, new = _described(before), _described(after)
    notes = [f"The decision rule is {new}." if old == new else f"The decision rule was {old}, and is now {new}."]
    if any(change.verdict == NO_VERDICT and None not in (change.a, change.b) for change in changes):
        notes.append("Its figures get no verdict: each is of its own run's rows, as a run kept no answers to pair.")
    return notes


def _described(metrics: dict[str, Any]) -> str:
    if not (decision := metrics.get("decision")):
        return "none"
    about = "" if decision["positive"] is None else f" for '{decision['positive']}'"
    effect = "no row passes" if decision["threshold"] is None else f"threshold {decision['threshold']:.3f}"
    return f"{decision['rule']} {decision['goal']:g}{about} ({effect})"


def _recorded(metrics: dict[str, Any], measure: str, label: str | None) -> Estimate:
    """Empty if the run did not record this figure."""
    if decision := metrics.get("decision"):
        return decision["held_out"].get(measure, {}) if decision["positive"] == label else {}
    if measure == "answered":
        return EVERY_ROW
    return metrics.get("systems", {}).get(metrics.get("split"), {}).get(OURS, {}).get(measure, {})
