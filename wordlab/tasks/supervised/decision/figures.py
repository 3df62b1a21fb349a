"""What a rule achieved on rows that had no part in choosing it."""

from typing import Any

import numpy as np

from wordlab.metrics.target_kinds import has_class
from wordlab.model.rule import DECLINED, Rule
from wordlab.tasks.supervised.decision.evidence import Evidence

Figures = dict[str, dict[str, Any]]
KEPT, NOT_MEASURED = "kept", "not measured"


def rule_figures(rule: Rule, evidence: Evidence, decided: np.ndarray, labelled: np.ndarray | bool = True) -> Figures:
    """`decided` holds the answers under the rule."""
    every = np.ones(len(decided), bool)
    if rule.positive is None:
        answered = decided != DECLINED
        return {
            "accuracy": evidence.rate(decided == evidence.y_true, answered & labelled),
            "answered": evidence.rate(answered, every),
        }
    flagged, actual = (has_class(y, rule.positive) for y in (decided, evidence.y_true))
    return {
        "precision": evidence.rate(actual, flagged & labelled),
        "recall": evidence.rate(flagged, actual & labelled),
        "flagged": evidence.rate(flagged, every),
    }


def verdict(rule: Rule, figures: Figures) -> str:
    promised = figures[rule.measure]
    if not promised["rows"]:
        return NOT_MEASURED
    if promised["value"] >= rule.goal:
        return KEPT
    return "missed within noise" if promised["high"] >= rule.goal else "missed"


def in_words(figures: Figures) -> str:
    return ", ".join(
        "{} {value:.3f} ({low:.3f} to {high:.3f})".format(name, **figure)
        for name, figure in figures.items()
        if figure["rows"]
    )
