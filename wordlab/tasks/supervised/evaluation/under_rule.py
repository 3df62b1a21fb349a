"""The decision rule's part of a study's evaluation: what the saved model does, and what other goals would give."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.evidence import Shares
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.units import DECIDED_FILE, unit_file
from wordlab.model.rule import Rule
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.figures import KEPT, NOT_MEASURED, in_words, rule_figures, rule_rates, verdict
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.evaluation.rehearsal import Rehearsal

COVERAGE_POINTS = 100
GOALS = (0.7, 0.8, 0.9, 0.95, 0.98, 0.99)


@dataclass
class UnderRule:
    """A study's held-out rows as its saved model answers them."""

    held: HeldOut

    @cached_property
    def decided(self) -> np.ndarray | None:
        """The answers under the rule; None if there is no rule."""
        rule = self.held.trained.rule
        return None if rule is None else self._rehearsal.answers(rule)

    @cached_property
    def predictions(self) -> Predictions:
        """With the answers that a rule about one class changes. A declined row keeps its likeliest answer."""
        scored, rule = self.held.scored, self.held.trained.rule
        if rule is None or rule.positive is None or self.decided is None:
            return scored
        return replace(scored, systems=scored.systems | {"ours": Output(self.decided, scored.systems["ours"].scores)})

    def outcome(self) -> Outcome:
        target, rule = self.held.scored.target, self.held.trained.rule
        if target.numeric or (target.is_multilabel and rule is None):
            return Outcome({})
        tables = {"goals": self._goals(sorted({*GOALS, rule.goal}) if rule else list(GOALS))}
        if not target.is_multilabel:
            tables["coverage"] = _coverage(self._rehearsal.evidence)
        if rule is None or self.decided is None:
            return Outcome({}, tables=tables)
        decision = self._judged(rule, self.decided)
        metrics = {"decision": decision, "notes": [decision["summary"]]}
        return Outcome({}, metrics, tables, files={DECIDED_FILE: unit_file(self.decided)})

    @cached_property
    def _rehearsal(self) -> Rehearsal:
        return Rehearsal(self.held)

    def _judged(self, rule: Rule, decided: np.ndarray) -> dict[str, Any]:
        scored, figures = self.held.scored, rule_figures(rule, self._rehearsal.evidence, decided)
        judged_on, outcome = "held-out folds" if scored.out_of_fold else "test rows", verdict(rule, figures)
        summary = f"Rule {rule.name}: {rule.goal:g}. On {judged_on}: {in_words(figures)}."
        if rule.attainable and outcome not in (KEPT, NOT_MEASURED):
            summary += f" There the goal was {outcome}."
        return {
            **rule.described(scored.classes),
            "summary": " ".join(filter(None, [rule.caveat, summary])),
            "judged_on": judged_on,
            "verdict": outcome,
            "held_out": figures,
        }

    def _goals(self, goals: list[float]) -> pd.DataFrame:
        """For each goal, the threshold that training would save and the figures that the report would then show."""
        rows = []
        for rule in map(self._rehearsal.rule, goals):
            rates = rule_rates(rule.positive, self.held.scored.y_true, self._rehearsal.answers(rule))
            figures = {name: hits[among].mean() if among.any() else np.nan for name, (hits, among) in rates.items()}
            threshold = np.nan if rule.threshold is None else rule.threshold
            rows.append({"goal": rule.goal, "attainable": rule.attainable, "threshold": threshold, **figures})
        return pd.DataFrame(rows)


def _coverage(evidence: Evidence) -> pd.DataFrame:
    """The accuracy of the surest answers, for one share of the rows after another."""
    confidence, right = evidence.probabilities.max(axis=1), evidence.y_pred == evidence.y_true
    quantiles = np.quantile(confidence, np.linspace(0, 1, COVERAGE_POINTS, endpoint=False), method="lower")
    thresholds, order = np.unique(quantiles)[::-1], np.argsort(-confidence, kind="stable")
    answered = np.searchsorted(-confidence[order], -thresholds, "right")
    accuracy = Shares.running(right[order], np.ones(len(order)), evidence.units[order]).at(answered - 1)
    low, high = accuracy.interval(evidence.out_of_fold)
    columns = {"threshold": thresholds, "answered": answered / len(order), "accuracy": accuracy.values}
    return pd.DataFrame(columns | {"low": low, "high": high})
