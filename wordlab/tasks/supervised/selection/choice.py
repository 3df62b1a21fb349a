"""Chooses the winner, or the members of a blend, from out-of-fold scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Kind
from wordlab.metrics.table import METRICS, score
from wordlab.metrics.target_kinds import TARGET_KINDS
from wordlab.model.blend import Blend
from wordlab.model.candidate import Candidate
from wordlab.runtime.blas import one_blas_thread

SHORTLIST = 12
_LEAST_SHARE = 0.01  # of the greatest, for a member to stay
# Candidates that differ only in these make much the same mistakes, so a blend needs just the best of them.
_TUNING = {"C", "alpha", "beta", "min_df", "max_df", "tol", "seed", "options"}


@dataclass
class Choice:
    winner: int
    members: list[int]
    blend: Blend
    shares: list[float]  # how much of the blended score each member supplies


def choose(
    candidates: Sequence[Candidate],
    scores: Mapping[int, np.ndarray],
    y: np.ndarray,
    kind: Kind,
    metric: str,
    most: int,
) -> Choice:
    """`scores` has the out-of-fold scores of each usable candidate, by its number. `most` limits the members."""
    ranked = _best_first(scores, y, kind, metric)
    best_of_family: dict[str, int] = {}
    for number in ranked:
        best_of_family.setdefault(candidates[number].model_dump_json(exclude=_TUNING), number)
    members = list(best_of_family.values())[: 1 if most == 1 else max(SHORTLIST, most)]
    import_module("scipy.optimize")  # loads SciPy's own BLAS, which can be limited only once it is there
    with one_blas_thread():
        return _blend_the_useful(ranked[0], members, scores, y, kind, most)


def _blend_the_useful(
    winner: int, members: list[int], scores: Mapping[int, np.ndarray], y: np.ndarray, kind: Kind, most: int
) -> Choice:
    spreads = {number: scores[number].std(dtype=np.float64) for number in members}
    while True:
        member_scores = [scores[number] for number in members]
        blend = Blend.weigh(kind, member_scores, y)
        shares = blend.weights.mean(axis=1) * [spreads[number] for number in members]
        useful = max(int(np.count_nonzero(shares > _LEAST_SHARE * shares.max())), 1)
        if len(members) <= min(useful, most):
            return Choice(winner, members, blend.calibrate(member_scores, y), list(shares / (shares.sum() or 1)))
        # A few at a time: two near twins each look weak until one of them is gone.
        keep = min(useful, max(most, (len(members) + most) // 2))
        members = [members[place] for place in np.argsort(-shares, kind="stable")[:keep]]


def _best_first(scores: Mapping[int, np.ndarray], y: np.ndarray, kind: Kind, metric: str) -> list[int]:
    def gain(number: int) -> float:
        value = score(metric, kind, y, Output(*TARGET_KINDS[kind].decide(scores[number])))
        return -np.inf if np.isnan(value) else METRICS[metric].gain(value)

    return sorted(scores, key=gain, reverse=True)
