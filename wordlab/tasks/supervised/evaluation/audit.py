"""The leakage audit: duplicates and groups that sit on both sides of a split."""

from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut

TRAINING, UNUSED = -1, -2
MOSTLY_DISTINCT = 0.9


def audit(held: HeldOut) -> Outcome:
    clusters = held.copies
    sizes = np.bincount(clusters)
    headline = held.headline
    sides = _sides(held, headline)
    leaked = straddling(clusters, sides)
    figures: dict[str, Any] = {
        "duplicate_rows": int(sizes[sizes > 1].sum()),
        "duplicate_clusters": int((sizes > 1).sum()),
        "conflicting_clusters": _conflicting(clusters, held.labelled),
        **_leaks(held, headline, clusters),
    }
    if held.random is not None:
        figures["random_split"] = _leaks(held, held.random, clusters)
    if figures["leaked_rows"]:
        clean = headline.only(~leaked[headline.rows])
        figures["without_leaked"] = {system: clean.score(held.metric, system) for system in clean.systems}
    metrics = {"audit": figures, "notes": _copies_note(held) + _leak_note(held, figures["leaked_rows"])}
    return Outcome({}, metrics, details={"duplicates": _pairs(held, clusters, sides)})


def _copies_note(held: HeldOut) -> list[str]:
    rows = held.scored.rows
    texts = len(np.unique(held.copies[rows]))
    if texts > MOSTLY_DISTINCT * len(rows):
        return []
    return [f"The {len(rows):,} held-out rows are copies of only {texts:,} texts. The intervals count each text once."]


def _leak_note(held: HeldOut, leaked: int) -> list[str]:
    headline = held.headline
    if headline.out_of_fold and leaked:
        return [f"{leaked:,} rows have a copy in another fold, which flatters. Set search.keep_copies_together: true."]
    if not held.leaves_out_copies:
        return []
    basis = "the training rows' cross-validation" if held.scored.out_of_fold else "that of the other test rows"
    return [
        f"{leaked:,} of the {len(headline.rows):,} test rows are copies of training rows, so the score is {basis}. "
        f"On all test rows it would be {headline.score(held.metric):.3g}."
    ]


def straddling(sets: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """True for the rows of each set that has members on two sides."""
    used = sides != UNUSED
    return _varies(sets[used], sides[used], int(sets.max()) + 1)[sets] & used


def _varies(sets: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    one_of_each = np.zeros((size, *values.shape[1:]), values.dtype)
    one_of_each[sets] = values
    differs = (values != one_of_each[sets]).reshape(len(sets), -1).any(axis=1)
    return np.bincount(sets[differs], minlength=size) > 0


def _sides(held: HeldOut, predictions: Predictions) -> np.ndarray:
    """For each row of the corpus: the fold that held it out, or that it was only trained on, or neither."""
    sides = np.full(len(held.groups), UNUSED)
    sides[held.training.rows] = TRAINING
    sides[predictions.rows] = predictions.folds
    return sides


def _leaks(held: HeldOut, predictions: Predictions, clusters: np.ndarray) -> dict[str, int | None]:
    sides = _sides(held, predictions)
    shared = len(np.unique(held.groups[straddling(held.groups, sides)])) if held.has_groups else None
    return {"leaked_rows": int(straddling(clusters, sides)[predictions.rows].sum()), "shared_groups": shared}


def _conflicting(clusters: np.ndarray, labelled: list[Predictions]) -> int:
    rows = np.concatenate([part.rows for part in labelled])
    y_true = np.concatenate([part.y_true for part in labelled])
    return int(_varies(clusters[rows], y_true, len(clusters)).sum())


def _pairs(held: HeldOut, clusters: np.ndarray, sides: np.ndarray) -> pd.DataFrame:
    """Each copy beside the first row of its cluster. Those that cross the split come first."""
    first = np.unique(clusters, return_index=True)[1][clusters]
    copies = np.flatnonzero(first != np.arange(len(first)))
    here, there = sides[copies], sides[first[copies]]
    table = pd.DataFrame(
        {
            "id": held.cells("id", copies),
            "other": held.cells("id", first[copies]),
            "same_split": (here == there) | (here == UNUSED) | (there == UNUSED),
        }
    )
    return table.sort_values("same_split", kind="stable", ignore_index=True)
