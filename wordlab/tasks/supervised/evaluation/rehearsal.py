"""Tries a kind of rule on a study's held-out rows, to see what the saved model would do under any goal."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordlab.model.rule import Rule
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.threshold import Thresholds
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.train import training_evidence


@dataclass
class Rehearsal:
    """Rules of the study's own kind, or of the kind `min_accuracy` if the study has no rule."""

    held: HeldOut

    @cached_property
    def evidence(self) -> Evidence:
        """The rows that the rules are judged on."""
        held, scored = self.held, self.held.scored
        return Evidence.of(scored, held.copies[scored.rows], held.units(scored))

    def rule(self, goal: float) -> Rule:
        """The rule that training would save for this goal."""
        return self._on_training_rows.rule(goal)

    def answers(self, rule: Rule) -> np.ndarray:
        """Each held-out row's answer under the rule, by a threshold that the row had no part in choosing."""
        scored, evidence = self.held.scored, self.evidence
        if not scored.out_of_fold or rule.threshold is None:
            return rule.apply(scored.target, evidence.y_pred, evidence.probabilities)
        decided = evidence.y_pred.copy()
        for fold, thresholds in self._without_each_fold.items():
            own, inside = replace(rule, threshold=thresholds.best(rule.goal)), scored.folds == fold
            decided[inside] = own.apply(scored.target, evidence.y_pred[inside], evidence.probabilities[inside])
        return decided

    @cached_property
    def _on_training_rows(self) -> Thresholds:
        targets = self.held.targets
        return self._thresholds(training_evidence(self.held.searched, targets).only(targets.measuring(targets.train)))

    @cached_property
    def _without_each_fold(self) -> dict[int, Thresholds]:
        folds, by_fold = self.held.scored.folds, {}
        for fold in np.unique(folds).tolist():
            others = folds != fold
            thresholds = self._thresholds(self.evidence.only(others))
            # Counted as if they were all the rows. Fewer would choose more timidly than the saved model did.
            by_fold[fold] = replace(thresholds, trials=thresholds.trials / (others.mean() or 1))
        return by_fold

    def _thresholds(self, evidence: Evidence) -> Thresholds:
        saved = self.held.trained.rule
        name, positive = (saved.name, saved.positive) if saved else ("min_accuracy", None)
        return Thresholds.of(name, positive, evidence)
