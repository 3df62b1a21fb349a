"""Chooses a rule's threshold from out-of-fold answers, with a margin. docs/decisions.md explains the method."""

from dataclasses import dataclass

import numpy as np

from wordlab.metrics.target_kinds import has_class
from wordlab.model.rule import Rule
from wordlab.params.decision import Decision
from wordlab.tasks.supervised.decision.evidence import Evidence, lower_bound

RISK = 0.05  # of calling a goal attainable that the true rate misses
# A new file is a sample too. One of this size, beside the training rows, should fall short about one time in 40.
NEW_FILE_SHARE = 0.25
NEW_FILE_Z = 1.96
STEPS = 1000  # thresholds tried on a linear scale, and as many on a logarithmic one


@dataclass
class _Ladder:
    """Thresholds in the order in which they are tested: from the safest to the boldest."""

    thresholds: np.ndarray
    rates: np.ndarray  # of the promised measure
    trials: np.ndarray  # the distinct texts behind each rate
    gains: np.ndarray  # what the user gets in return, and wants most of


def fit_rule(decision: Decision, positive: int | None, evidence: Evidence) -> Rule:
    assert decision.rule is not None
    goal = getattr(decision, decision.rule)
    if positive is None:
        scores, hits = evidence.probabilities.max(axis=1), evidence.y_pred == evidence.y_true
    else:
        scores, hits = evidence.probabilities[:, positive], has_class(evidence.y_true, positive)
    if not hits.any():
        return Rule(decision.rule, goal, positive, None if positive is None else 0.5, False, 0.0)

    by_recall = decision.min_recall is not None
    ladder = _rising(scores, hits, evidence) if by_recall else _falling(scores, hits, evidence, positive is None)
    # Rows of one group tend to be right or wrong together. That is measured where the threshold would otherwise lie.
    passed = scores >= ladder.thresholds[_step(ladder, goal) or 0]
    outcome, among = (passed, hits) if by_recall else (hits, passed)
    ladder.trials = ladder.trials / evidence.design_effect(outcome, among, evidence.weights(among))

    step = _step(ladder, goal)
    declines_all = step is None and positive is None
    threshold = None if declines_all else _into_gap(ladder.thresholds[step or 0], scores)
    provable = float(lower_bound(ladder.rates[0], ladder.trials[0], RISK))
    return Rule(decision.rule, goal, positive, threshold, step is not None, round(provable, 5))


def _step(ladder: _Ladder, goal: float) -> int | None:
    """The best step that keeps the goal; None if not even the first is proved to."""
    # Testing in a fixed order and stopping at the first failure keeps the risk at RISK, however many are tested.
    proved = np.logical_and.accumulate(lower_bound(ladder.rates, ladder.trials, RISK) >= goal)
    if not proved.any():
        return None
    # On the arcsine scale, a rate's standard error does not depend on the rate.
    error = np.sqrt((1 + 1 / NEW_FILE_SHARE) / (4 * ladder.trials))
    margins = (np.arcsin(np.sqrt(ladder.rates)) - np.arcsin(np.sqrt(goal))) / error
    safe = proved & (margins >= NEW_FILE_Z)
    return int(np.where(safe, ladder.gains, -np.inf).argmax() if safe.any() else margins[proved].argmax())


def _falling(scores: np.ndarray, hits: np.ndarray, evidence: Evidence, every_row_gains: bool) -> _Ladder:
    """For accuracy and precision: the share of hits among the rows at or above a falling threshold."""
    order = np.argsort(-scores, kind="stable")
    weights = evidence.weights(np.ones(len(scores), bool))[order]
    scores, hits = scores[order], hits[order]
    before_a_miss = np.flatnonzero(hits[:-1] & ~hits[1:])[:STEPS]
    thresholds = np.unique(scores[np.r_[_spread_over(len(scores)), before_a_miss]])[::-1]
    last = np.searchsorted(-scores, -thresholds, "right") - 1

    trials, found = np.cumsum(weights)[last], np.cumsum(hits)[last]
    # A text that is often repeated counts once when it is right, and every time when it is wrong.
    rates = np.minimum(np.cumsum(weights * hits)[last] / trials, found / (last + 1))
    # The very surest rows are too few to prove anything. Start where the probabilities themselves, without a look
    # at the labels, promise the best bound.
    expected = np.minimum(np.cumsum(weights * scores)[last] / trials, 1)
    start = int(lower_bound(expected, trials, RISK).argmax())
    gains = last + 1 if every_row_gains else found
    return _Ladder(thresholds[start:], rates[start:], trials[start:], gains[start:])


def _rising(scores: np.ndarray, hits: np.ndarray, evidence: Evidence) -> _Ladder:
    """For recall: the share of the class's rows at or above a rising threshold. The gain is precision."""
    order = np.argsort(scores[hits], kind="stable")
    own, weights = scores[hits][order], evidence.weights(hits)[order]
    thresholds = np.unique(own[_spread_over(len(own))])
    missed = np.searchsorted(own, thresholds)
    flagged = len(scores) - np.searchsorted(np.sort(scores), thresholds)
    missed_share = np.maximum(np.r_[0, np.cumsum(weights)][missed] / weights.sum(), missed / len(own))
    trials = np.full(len(thresholds), weights.sum())
    return _Ladder(thresholds, 1 - missed_share, trials, (len(own) - missed) / flagged)


def _spread_over(count: int) -> np.ndarray:
    """Places in a list: all of a short one, and of a long one most at its start."""
    places = np.r_[np.linspace(1, count, STEPS), np.geomspace(1, count, STEPS)]
    return np.unique(places.round().astype(np.intp)) - 1


def _into_gap(threshold: float, scores: np.ndarray) -> float:
    """Half way down to the next score, which passes the same rows; 0 if it passes all."""
    below = scores[scores < threshold]
    return (float(threshold) + float(below.max())) / 2 if len(below) else 0.0
