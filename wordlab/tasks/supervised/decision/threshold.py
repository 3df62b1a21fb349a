"""Chooses a rule's threshold from out-of-fold answers, with a margin. docs/decisions.md explains the method."""

from dataclasses import dataclass, replace
from math import log
from typing import Self

import numpy as np
from scipy.special import betainc

from wordlab.metrics.evidence import Shares, exact_lower_bound
from wordlab.metrics.target_kinds import has_class
from wordlab.model.rule import Rule
from wordlab.params.decision import Decision
from wordlab.tasks.supervised.decision.evidence import Evidence

RISK = 0.05  # of calling a goal attainable that the true rate misses
# A new file is a sample too. One of this size, beside the training rows, should fall short about one time in 40.
NEW_FILE_SHARE = 0.25
NEW_FILE_Z = 1.96
STEPS = 1000  # thresholds tried on a linear scale, and as many on a logarithmic one
HALVINGS = 20  # in the search for the highest goal that can be proved


def fit_rule(decision: Decision, positive: int | None, evidence: Evidence) -> Rule:
    assert decision.rule is not None
    goal, thresholds = getattr(decision, decision.rule), Thresholds.of(decision.rule, positive, evidence)
    return replace(thresholds.rule(goal), provable=thresholds.highest_provable(), groups=evidence.groups)


def risk_of_each_test(goal: float, most_trials: float) -> float:
    """The risk at which every threshold may be tested, so that all the tests together run no more than RISK.

    Neighbouring thresholds share most of their rows, so the chances of a fluke grow only with the logarithm of the
    rows, counted from the fewest that could prove the goal. The tests check the power of 1.5 against the exact risk.
    """
    fewest_trials = log(RISK) / log(goal)
    return RISK / (1 + log(max(most_trials / fewest_trials, 1))) ** 1.5


@dataclass
class Thresholds:
    """The thresholds that one kind of rule could take, and what some held-out rows show at each."""

    name: str  # min_accuracy, min_precision or min_recall
    positive: int | None
    values: np.ndarray
    rates: np.ndarray  # of the promised measure
    trials: np.ndarray  # what the rows behind each rate are worth
    gains: np.ndarray  # what the user gets in return, and wants most of

    @classmethod
    def of(cls, name: str, positive: int | None, evidence: Evidence) -> Self:
        if positive is None:
            scores, hits = evidence.probabilities.max(axis=1), evidence.y_pred == evidence.y_true
        else:
            scores, hits = evidence.probabilities[:, positive], has_class(evidence.y_true, positive)
        if not hits.any():
            return cls(name, positive, np.array([0.5]), np.zeros(1), np.ones(1), np.zeros(1))

        order = np.argsort(-scores, kind="stable")
        scores, hits, copies, units = scores[order], hits[order], evidence.copies[order], evidence.units[order]
        last = _last_rows(scores, hits, by_recall=name == "min_recall")
        found = np.cumsum(hits)[last]
        if name == "min_recall":
            by_text, by_row, gains = _recall(hits, copies, units).at(found - 1), found / hits.sum(), found / (last + 1)
        else:
            weights = _shared_by_copies(copies)
            by_text, by_row = Shares.running(weights * hits, weights, units).at(last), found / (last + 1)
            gains = last + 1 if positive is None else found
        # A text that is often repeated counts once when it is right, and every time when it is wrong.
        rates = np.minimum(by_text.values, by_row)
        return cls(name, positive, _half_way_down(scores, last), rates, by_text.trials_for_proof(), gains)

    def rule(self, goal: float) -> Rule:
        """If the goal is not proved, an accuracy rule answers nothing and the others come as close as they can."""
        attainable = bool(self._proved(goal).any())
        threshold = self.best(goal) if attainable or self.positive is not None else None
        return Rule(self.name, goal, self.positive, threshold, attainable, provable=goal if attainable else 0.0)

    def best(self, goal: float) -> float:
        """The threshold that gains most while it keeps the goal with a margin; failing that, the safest."""
        proved = self._proved(goal)
        if not proved.any():
            return float(self.values[exact_lower_bound(self.rates, self.trials, RISK).argmax()])
        # On the arcsine scale, a rate's standard error does not depend on the rate.
        error = np.sqrt((1 + 1 / NEW_FILE_SHARE) / (4 * self.trials))
        margins = (np.arcsin(np.sqrt(self.rates)) - np.arcsin(np.sqrt(goal))) / error
        safe = proved & (margins >= NEW_FILE_Z)
        merits = np.where(safe, self.gains, -np.inf) if safe.any() else np.where(proved, margins, -np.inf)
        return float(self.values[merits.argmax()])

    def highest_provable(self) -> float:
        proved, unproved = 0.0, 1.0
        for _ in range(HALVINGS):
            goal = (proved + unproved) / 2
            proved, unproved = (goal, unproved) if self._proved(goal).any() else (proved, goal)
        return round(proved, 5)

    def _proved(self, goal: float) -> np.ndarray:
        """For each threshold, whether the exact binomial test shows that its true rate is above the goal."""
        # Recall is measured on the same rows at every threshold and only rises as that falls, so it is one test.
        risk = RISK if self.name == "min_recall" else risk_of_each_test(goal, self.trials.max())
        hits = self.rates * self.trials
        return (hits > 0) & (betainc(np.maximum(hits, 1e-9), self.trials - hits + 1, goal) <= risk)


def _last_rows(scores: np.ndarray, hits: np.ndarray, by_recall: bool) -> np.ndarray:
    """For each threshold worth trying, the last row that passes it. The rows are in order of falling score.

    The safest threshold comes first, so that it wins among those that gain as much.
    """
    if by_recall:
        rows = np.flatnonzero(hits)[::-1][_spread_over(int(hits.sum()))]
    else:
        before_a_miss = np.flatnonzero(hits[:-1] & ~hits[1:])[:STEPS]
        rows = np.r_[_spread_over(len(scores)), before_a_miss]
    last = np.unique(np.searchsorted(-scores, -scores[rows], "right")) - 1  # rows with equal scores pass together
    return last[::-1] if by_recall else last


def _recall(hits: np.ndarray, copies: np.ndarray, units: np.ndarray) -> Shares:
    """The share of the class's texts that are found, after each of its rows."""
    weights, count = _shared_by_copies(copies[hits]), np.count_nonzero(hits)
    # All of them enter the denominator first, and then the numerator one by one.
    nothing = np.zeros(count)
    shares = Shares.running(np.r_[nothing, weights], np.r_[weights, nothing], np.tile(units[hits], 2))
    return shares.at(count + np.arange(count))


def _shared_by_copies(copies: np.ndarray) -> np.ndarray:
    """A weight for each row, such that the copies of a text weigh 1 together."""
    return 1 / np.bincount(copies)[copies]


def _spread_over(count: int) -> np.ndarray:
    """Places in a list: all of a short one, and of a long one most at its start."""
    places = np.r_[np.linspace(1, count, STEPS), np.geomspace(1, count, STEPS)]
    return np.unique(places.round().astype(np.intp)) - 1


def _half_way_down(scores: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Thresholds between each `last` row's score and the next lower one; 0 where every row passes."""
    scores = scores.astype(np.float64)
    return np.r_[(scores[:-1] + scores[1:]) / 2, 0.0][last]
