"""Sets new rows beside a model's reference. A difference is drift if it is both beyond chance and large."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from wordlab.model.drift_reference import Reference
from wordlab.tasks.supervised.drift.measures import repeated_share

DRAWS = 4000
P_VALUE = 0.002  # for each check
# Beyond this many rows, any difference that is large enough to count is also beyond chance.
ROWS_DRAWN = 300
# What is large: a share of the training rows' standard deviation, and for shares also a plain difference.
LEAST_EFFECT = 0.4
LEAST_DIFFERENCE = 0.03
LEAST_MIX_DISTANCE = 0.3  # for two classes this is Cohen's h: from 50% to 65%, or from 3% to 10%
LEAST_PROBABILITY_DISTANCE = 0.1
# A flood is at least this many rows of one text or group. Ordinary files repeat some texts, so it must also fill
# much more of the file than any did in training, or else be made of words that the model has not met.
FLOOD_ROWS = 10
LEAST_FLOOD, LEAST_UNFAMILIAR_FLOOD = 0.3, 0.1
UNFAMILIAR_QUANTILE, LEAST_UNFAMILIAR_WORDS = 0.99, 0.2


@dataclass
class Check:
    training: float | dict[str, float] | None
    new: float | dict[str, float]
    p_value: float | None = None
    drifted: bool | None = None  # None where there is nothing to compare with


def unseen_words(reference: Reference, shares: np.ndarray) -> Check:
    return _shift(reference.unseen, reference.rows, shares, np.positive, LEAST_DIFFERENCE)


def repeats(reference: Reference, copies: np.ndarray) -> Check:
    """Whether a text, or a few, flood the file. The other checks count the copies of a text once, and cannot tell."""
    share, usual = repeated_share(copies), reference.repeats
    if usual is None:
        return Check(None, share)
    large = share - usual >= LEAST_FLOOD and np.bincount(copies).max() >= FLOOD_ROWS
    return _rise(usual, share, len(copies), large)


def unfamiliar_repeats(reference: Reference, shares: np.ndarray, units: np.ndarray) -> Check:
    """The rows that have more unseen words than almost any training text, and come in a crowd of copies or a group."""
    limit = max(float(np.quantile(reference.unseen, UNFAMILIAR_QUANTILE, method="higher")), LEAST_UNFAMILIAR_WORDS)
    share = float(np.mean((shares > limit) & (np.bincount(units)[units] >= FLOOD_ROWS)))
    usual = float(np.mean(reference.unseen > limit))
    return _rise(usual, share, len(units), large=share - usual >= LEAST_UNFAMILIAR_FLOOD)


def _rise(usual: float, share: float, rows: int, large: bool) -> Check:
    p_value = float(bdtrc(round(share * rows) - 1, rows, usual))
    return Check(usual, share, p_value, bool(large and p_value <= P_VALUE))


def lower_confidence(reference: Reference, confidence: np.ndarray) -> Check:
    return _shift(reference.confidence, reference.rows, confidence, np.negative, LEAST_DIFFERENCE)


def other_numbers(reference: Reference, usual: np.ndarray, numbers: np.ndarray) -> Check:
    # Predictions of a weak model hardly vary, so a shift must also be large beside the targets.
    return _shift(usual, reference.rows, numbers, np.abs, LEAST_EFFECT / 2 * float(reference.actual.std()))


def _shift(
    usual: np.ndarray, rows: int, new: np.ndarray, worse: Callable[[np.ndarray], np.ndarray], least: float
) -> Check:
    """Of the mean. `usual` stands for `rows` training rows; `worse` turns a difference into how bad it is."""
    random, sizes = np.random.default_rng(0), (min(rows, ROWS_DRAWN), min(len(new), ROWS_DRAWN))
    # If nothing has changed, both sides come from one population. Drawing from it, not from a normal curve,
    # keeps the test true for a few rows of a skewed measure.
    pool = np.r_[np.repeat(usual, max(round(rows / len(usual)), 1)), new]
    before, after = (random.choice(pool, (DRAWS, size)).mean(axis=1) for size in sizes)
    change = worse(new.mean() - usual.mean(dtype=np.float64))
    p_value = _p_value(worse(after - before), change)
    large = change >= max(LEAST_EFFECT * usual.std(), least)
    return Check(float(usual.mean(dtype=np.float64)), float(new.mean()), p_value, bool(large and p_value <= P_VALUE))


def other_mix(reference: Reference, usual: np.ndarray, counts: np.ndarray, names: list[str]) -> Check:
    """`usual` has the training rows' share of each class, and `counts` the new rows of each."""
    random, rows = np.random.default_rng(0), int(counts.sum())
    pool = (usual * reference.rows + counts) / (reference.rows + rows)
    by_chance = _distance(*(random.multinomial(size, pool, DRAWS) / size for size in (reference.rows, rows)))
    distance = _distance(usual, counts / rows)
    p_value = _p_value(by_chance, distance)
    # Few rows over many classes lie far from any mix, so what chance alone gives is taken off.
    large = distance**2 - (by_chance**2).mean() >= LEAST_MIX_DISTANCE**2
    return Check(named_shares(usual, names), named_shares(counts, names), p_value, bool(large and p_value <= P_VALUE))


def probabilities_moved(reference: Reference, probabilities: np.ndarray) -> bool:
    """Where a model is unsure, a refit can flip many answers and hardly move a probability. That is no drift."""
    before, after = (
        np.r_[means, max(1 - np.sum(means), 0)] for means in (reference.probabilities, probabilities.mean(axis=0))
    )
    return bool(_distance(before, after) >= LEAST_PROBABILITY_DISTANCE)


def named_shares(counts: np.ndarray, names: list[str]) -> dict[str, float]:
    return dict(zip(names, (counts / counts.sum()).tolist(), strict=True))


def _distance(shares: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The Hellinger distance, scaled. It gives a rare class's change its due, and is finite where a class is absent."""
    return 2 * np.linalg.norm(np.sqrt(shares) - np.sqrt(others), axis=-1)


def _p_value(by_chance: np.ndarray, observed: np.ndarray) -> float:
    return float(np.count_nonzero(by_chance >= observed - 1e-12) + 1) / (DRAWS + 1)
