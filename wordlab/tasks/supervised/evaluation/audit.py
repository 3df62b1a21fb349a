"""The leakage audit: duplicates and groups that sit on both sides of a split."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Output, Predictions
from wordlab.metrics.table import score
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut

TRAINING, UNUSED = -1, -2
DISTINCT_SHARE = 0.75


def audit(held: HeldOut) -> Outcome:
    clusters = np.load(held.study.paths.search / "duplicates.npy")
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
        clean = _only(headline, ~leaked[headline.rows])
        figures["without_leaked"] = {
            system: score(held.metric, clean.kind, clean.y_true, output) for system, output in clean.systems.items()
        }
    metrics = {"audit": figures, "notes": _mostly_copies(clusters[headline.rows])}
    return Outcome({}, metrics, details={"duplicates": _pairs(held, clusters, sides)})


def _mostly_copies(clusters: np.ndarray) -> list[str]:
    """The bootstrap draws rows or groups, so it counts each copy of a text as fresh evidence."""
    texts = len(np.unique(clusters))
    if texts >= DISTINCT_SHARE * len(clusters):
        return []
    return [
        f"The {len(clusters):,} held-out rows are copies of only {texts:,} texts, so the intervals may be too narrow."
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


def _only(predictions: Predictions, kept: np.ndarray) -> Predictions:
    systems = {name: Output(out.y_pred[kept], out.scores[kept]) for name, out in predictions.systems.items()}
    return replace(predictions, y_true=predictions.y_true[kept], systems=systems)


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
