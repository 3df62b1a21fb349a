"""Chooses the winner, or the members of a blend, from out-of-fold scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wordlab.metrics.predictions import Kind, Output
from wordlab.metrics.table import LOWER_IS_BETTER, score
from wordlab.tasks.supervised.model.blend import Blend
from wordlab.tasks.supervised.params.candidate import Candidate

SHORTLIST = 12
# Candidates that differ only in these make much the same mistakes, so a blend needs just the best of them.
_TUNING = {"C", "alpha", "beta", "min_df", "max_df", "tol", "seed", "options"}


@dataclass
class Choice:
    winner: int
    members: list[int]
    blend: Blend
    shares: list[float]  # how much of the blended score each member supplies


def uncalibrated(kind: Kind, scores: np.ndarray) -> Output:
    """A single model's own decisions, and its scores with a column for each class."""
    if kind == "regression":
        return Output(scores[:, 0], scores[:, 0])
    if kind == "multilabel":
        return Output((scores > 0).astype(np.int8), scores)
    scores = scores * [-1, 1] if scores.shape[1] == 1 else scores
    return Output(scores.argmax(axis=1), scores)


def choose(
    candidates: Sequence[Candidate],
    scores: Mapping[int, np.ndarray],
    y: np.ndarray,
    kind: Kind,
    metric: str,
    most: int,
) -> Choice:
    sign = 1 if metric in LOWER_IS_BETTER else -1
    marks = {n: sign * score(metric, kind, y, uncalibrated(kind, found)) for n, found in scores.items()}
    ranked = sorted(scores, key=lambda number: np.nan_to_num(marks[number], nan=np.inf))
    families: dict[str, int] = {}
    for number in ranked:
        families.setdefault(candidates[number].model_dump_json(exclude=_TUNING), number)
    members = list(families.values())[: 1 if most == 1 else max(SHORTLIST, most)]
    while True:
        blend = Blend.fit(kind, [scores[number] for number in members], y)
        shares = blend.weights.mean(axis=1) * [scores[number].std(dtype=np.float64) for number in members]
        useful = max(int(np.count_nonzero(shares > 0.01 * shares.max())), 1)
        if len(members) <= min(useful, most):
            return Choice(ranked[0], members, blend, list(shares / (shares.sum() or 1)))
        # A few at a time: two near twins each look weak until one of them is gone.
        keep = min(useful, max(most, (len(members) + most) // 2))
        members = [members[place] for place in np.argsort(-shares, kind="stable")[:keep]]
