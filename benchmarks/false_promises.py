"""How often a rule promises a goal that it does not keep, when the rows come in a few groups.

The answers are simulated, so that the true rate is known. `python -m benchmarks decisions` prints this too.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.threshold import Thresholds

GROUPS = (6, 8, 12, 20, 50, 200)
GOALS = (0.4, 0.6, 0.8, 0.95)  # a handful of groups can prove only the lowest
# The share of a row's luck that it has in common with its group. At 1, a group is right or wrong as a whole.
TOGETHERNESS = (0.3, 1.0)
SIZE_SPREADS = (0.0, 1.0)  # of the logarithm of the groups' sizes
GROUP_ROWS = 10
RUNS = 1000
JUST_UNDER = 1e-4

Trial = Callable[[np.ndarray, float, float, np.random.Generator], bool]


def false_promises(runs: int = RUNS) -> Iterator[tuple[str, str]]:
    for groups in GROUPS:
        worst = {
            name: max(rate(trial, groups, *setting, runs) for setting in product(GOALS, TOGETHERNESS, SIZE_SPREADS))
            for name, trial in (("accuracy", accuracy_promise), ("recall", recall_promise))
        }
        yield f"False promises with {groups} groups", ", ".join(f"{name} {share:.1%}" for name, share in worst.items())


def rate(trial: Trial, groups: int, goal: float, togetherness: float, size_spread: float, runs: int) -> float:
    random, broken = np.random.default_rng([groups, round(100 * goal)]), 0
    for _ in range(runs):
        sizes = np.ceil(GROUP_ROWS * random.lognormal(0, size_spread, groups)).astype(int)
        broken += trial(np.repeat(np.arange(groups), sizes), goal, togetherness, random)
    return broken / runs


def accuracy_promise(units: np.ndarray, goal: float, togetherness: float, random: np.random.Generator) -> bool:
    """The hardest case: the true accuracy is just under the goal at every threshold, so any promise is false."""
    right = _luck(units, togetherness, random) < ndtri(goal - JUST_UNDER)
    confidence = 0.5 + ndtr(_luck(units, togetherness, random)) / 2
    return Thresholds.of("min_accuracy", None, _evidence(right, confidence, units)).rule(goal).attainable


def recall_promise(units: np.ndarray, goal: float, togetherness: float, random: np.random.Generator) -> bool:
    """The class's probabilities are uniform, so a threshold of t truly finds 1 - t of it."""
    found = ndtr(_luck(units, togetherness, random))
    # As many rows of the other class lie below, so that a bolder threshold always gains precision.
    probabilities, y_true = np.r_[found, found * random.random(len(units))], np.repeat([1, 0], len(units))
    rule = Thresholds.of("min_recall", 1, _evidence(y_true, probabilities, np.tile(units, 2))).rule(goal)
    return rule.attainable and 1 - (rule.threshold or 0) < goal


def _luck(units: np.ndarray, togetherness: float, random: np.random.Generator) -> np.ndarray:
    """A standard normal number for each row."""
    shared, own = random.normal(size=units.max() + 1)[units], random.normal(size=len(units))
    return np.sqrt(togetherness) * shared + np.sqrt(1 - togetherness) * own


def _evidence(y_true: np.ndarray, probability: np.ndarray, units: np.ndarray) -> Evidence:
    y_pred, probabilities = (probability > 0.5).astype(int), np.c_[1 - probability, probability]
    return Evidence(y_true.astype(int), y_pred, probabilities, np.arange(len(units)), units)
