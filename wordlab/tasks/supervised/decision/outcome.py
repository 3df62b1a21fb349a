"""The decision rule's part of a study's evaluation."""

from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions
from wordlab.model.rule import Rule
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.figures import KEPT, NOT_MEASURED, in_words, rule_figures, verdict
from wordlab.tasks.supervised.decision.threshold import fit_rule
from wordlab.tasks.supervised.evaluation.held_out import HeldOut

COVERAGE_POINTS = 100


def decision_outcome(held: HeldOut) -> Outcome:
    scored = held.scored
    if scored.target.numeric:
        return Outcome({})
    evidence = Evidence.of(scored, held.copies[scored.rows], held.units(scored))
    tables = {} if scored.target.several else {"coverage": _coverage(evidence)}
    if (rule := held.trained.rule) is None:
        return Outcome({}, tables=tables)
    return Outcome({}, _judged(held, rule, scored, evidence), tables)


def _coverage(evidence: Evidence) -> pd.DataFrame:
    """The accuracy of the surest answers, for one share of the rows after another."""
    confidence, right = evidence.probabilities.max(axis=1), evidence.y_pred == evidence.y_true
    thresholds = np.quantile(confidence, np.linspace(0, 1, COVERAGE_POINTS, endpoint=False), method="lower")
    points = []
    for threshold in np.unique(thresholds)[::-1]:
        answered = confidence >= threshold
        accuracy = evidence.rate(right, answered)
        points.append((threshold, answered.mean(), accuracy["value"], accuracy["low"], accuracy["high"]))
    return pd.DataFrame(points, columns=["threshold", "answered", "accuracy", "low", "high"])


def _judged(held: HeldOut, rule: Rule, scored: Predictions, evidence: Evidence) -> dict[str, Any]:
    if scored.out_of_fold:
        judged_on, decided = "held-out folds", _each_fold_by_the_others(held, rule, scored, evidence)
    else:
        judged_on, decided = "test rows", rule.apply(scored.target, evidence.y_pred, evidence.probabilities)
    figures = rule_figures(rule, evidence, decided)
    outcome = verdict(rule, figures)
    summary = f"Rule {rule.name}: {rule.goal:g}. On {judged_on}: {in_words(figures)}."
    if rule.attainable and outcome not in (KEPT, NOT_MEASURED):
        summary += f" There the goal was {outcome}."
    decision = {
        **rule.described(scored.classes),
        "summary": " ".join(filter(None, [rule.caveat, summary])),
        "judged_on": judged_on,
        "verdict": outcome,
        "held_out": figures,
    }
    return {"decision": decision, "notes": [decision["summary"]]}


def _each_fold_by_the_others(held: HeldOut, rule: Rule, scored: Predictions, evidence: Evidence) -> np.ndarray:
    """These rows chose the saved threshold, so each fold is judged under one that the other folds chose."""
    decided = evidence.y_pred.copy()
    for fold in np.unique(scored.folds):
        inside = scored.folds == fold
        own = fit_rule(held.study.params.decision, rule.positive, evidence.only(~inside))
        own = own if rule.threshold is not None else rule  # a model that answers nothing is reported as such
        decided[inside] = own.apply(scored.target, evidence.y_pred[inside], evidence.probabilities[inside])
    return decided
