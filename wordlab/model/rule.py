"""A fitted decision rule, as a saved model applies it."""

from dataclasses import dataclass
from math import floor
from typing import Any

import numpy as np

from wordlab.corpora.label_names import label_key
from wordlab.metrics.target_kinds import TargetKind
from wordlab.params.decision import Decision
from wordlab.runtime.errors import WordlabError, choices

DECLINED = -1  # in place of a class number
RULE_FILE = "rule.json"  # among the predictions, since not every model can be saved


@dataclass(frozen=True)
class Rule:
    name: str  # min_accuracy, min_precision or min_recall
    goal: float
    positive: int | None  # the class's number; None for a rule about all answers
    threshold: float | None  # on the confidence, or on the positive class's probability; None if no row passes
    attainable: bool  # whether the training rows prove the goal
    provable: float  # the goal that they would have proved
    groups: int | None = None  # how many the training rows came in, if they had any

    @property
    def measure(self) -> str:
        return self.name.removeprefix("min_")

    @property
    def traded(self) -> str:
        """The measure that is given up for the promised one."""
        return {"accuracy": "answered", "precision": "recall", "recall": "precision"}[self.measure]

    def described(self, classes: list[str]) -> dict[str, Any]:
        """As the metrics show it."""
        positive = None if self.positive is None else classes[self.positive]
        terms = {"rule": self.name, "goal": self.goal, "positive": positive}
        return terms | {"threshold": self.threshold, "attainable": self.attainable}

    def apply(self, target: TargetKind, y_pred: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        threshold = np.inf if self.threshold is None else self.threshold
        if self.positive is None:
            return np.where(confidence(target, y_pred, probabilities) >= threshold, y_pred, DECLINED)
        flagged = probabilities[:, self.positive] >= threshold
        is_positive = np.arange(probabilities.shape[1]) == self.positive
        if target.is_multilabel:
            return np.where(is_positive, flagged[:, None], y_pred).astype(y_pred.dtype)
        return np.where(flagged, self.positive, np.where(is_positive, -1, probabilities).argmax(axis=1))

    @property
    def caveat(self) -> str | None:
        """Names no class, since git tracks the notes."""
        if self.attainable:
            return None
        effect = "answers no row" if self.positive is None else "uses the threshold that comes closest"
        lower = floor(self.provable * 100) / 100
        rows = f"the training rows, which come from {self.groups:,} groups," if self.groups else "the training rows"
        more = "labelled rows from other groups" if self.groups else "labelled rows"
        remedy = f"Lower it to {lower:g}, or add {more}." if lower else f"Add {more}."
        return (
            f"{self.name}: {self.goal:g} cannot be kept: {rows} do not prove it at any threshold, "
            f"so the model {effect}. {remedy}"
        )


def confidence(target: TargetKind, y_pred: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The probability that each answer is right: with several labels, that all its yeses and noes are.

    A declined row has that of its likeliest class.
    """
    if target.is_multilabel:
        return np.where(y_pred, probabilities, 1 - probabilities).prod(axis=1)
    chosen = np.where(y_pred == DECLINED, probabilities.argmax(axis=1), y_pred)
    return probabilities[np.arange(len(chosen)), chosen]


def positive_class(decision: Decision, classes: list[str], is_multilabel: bool) -> int | None:
    """The number of the class that the rule is about. Refuses a rule that does not suit these classes."""
    if decision.min_accuracy is not None and is_multilabel:
        raise WordlabError(
            "min_accuracy needs one class for each text: where a text may have several labels or none, an empty "
            "answer already has a meaning. Name one label as positive, and set min_precision or min_recall."
        )
    if decision.positive is None:
        return None
    if decision.positive in classes:
        return classes.index(decision.positive)
    keys = list(map(label_key, classes))
    if label_key(decision.positive) not in keys:
        raise WordlabError(
            f"positive: No training row has the class '{decision.positive}'. {choices(decision.positive, classes)}"
        )
    return keys.index(label_key(decision.positive))
