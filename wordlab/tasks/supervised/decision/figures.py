"""What a rule achieved on rows that had no part in choosing it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordlab.metrics.table import CLASSES, SHARE, Metric
from wordlab.metrics.tallies import ScoredRows, Tally, share_among
from wordlab.metrics.target_kinds import has_class
from wordlab.model.rule import DECLINED, Rule
from wordlab.tasks.supervised.decision.evidence import Evidence

Figures = dict[str, dict[str, Any]]
KEPT, NOT_MEASURED = "kept", "not measured"


def rule_rates(
    positive: int | None, y_true: np.ndarray, decided: np.ndarray, labelled: np.ndarray | bool = True
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each measure of a rule, the rows that count as hits and the rows that they are a share of.

    `decided` holds the answers under the rule.
    """
    every = np.ones(len(decided), bool)
    if positive is None:
        answered = decided != DECLINED
        return {"accuracy": (decided == y_true, answered & labelled), "answered": (answered, every)}
    flagged, actual = (has_class(y, positive) for y in (decided, y_true))
    return {
        "precision": (actual, flagged & labelled),
        "recall": (flagged, actual & labelled),
        "flagged": (flagged, every),
    }


def rule_figures(rule: Rule, evidence: Evidence, decided: np.ndarray, labelled: np.ndarray | bool = True) -> Figures:
    rates = rule_rates(rule.positive, evidence.y_true, decided, labelled)
    figures = {name: evidence.rate(hits, among) for name, (hits, among) in rates.items()}
    if rule.threshold is None:  # that it answers nothing is a certainty, not an estimate
        figures["answered"] |= {"low": None, "high": None}
    return figures


def rule_metric(measure: str, positive: int | None) -> Metric:
    """One of a rule's measures as a metric, for the paired test. It is to be given the answers under the rule."""

    def tally(rows: ScoredRows) -> Iterator[Tally]:
        yield share_among(*rule_rates(positive, rows.y_true, rows.y_pred)[measure])

    return Metric(measure, measure, "", CLASSES, tally, by_class=positive is not None, bounds=SHARE)


def verdict(rule: Rule, figures: Figures) -> str:
    promised = figures[rule.measure]
    if not promised["rows"]:
        return NOT_MEASURED
    if promised["value"] >= rule.goal:
        return KEPT
    return "missed" if promised["high"] is not None and promised["high"] < rule.goal else "missed within noise"


def in_words(figures: Figures) -> str:
    def one(name: str, figure: dict[str, Any]) -> str:
        interval = "" if figure["low"] is None else " ({low:.3f} to {high:.3f})".format(**figure)
        return f"{name} {figure['value']:.3f}{interval}"

    return ", ".join(one(name, figure) for name, figure in figures.items() if figure["rows"])
