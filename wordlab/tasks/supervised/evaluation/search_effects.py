"""Every candidate's score, and how each searched parameter moved it."""

from pathlib import Path

import pandas as pd

from wordlab.metrics.table import LOWER_IS_BETTER
from wordlab.tasks.outcome import Outcome

FIGURES = ("candidate", "score", "std", "weight")


def search_effects(folder: Path, metric: str) -> Outcome:
    # Parameter values stay as written: `none` is a choice of norm, not a missing value.
    candidates = pd.read_csv(folder / "candidates.csv", dtype=str, keep_default_na=False)
    for name in FIGURES:
        candidates[name] = pd.to_numeric(candidates[name], errors="coerce")
    best = "min" if metric in LOWER_IS_BETTER else "max"
    effects = [
        {"parameter": name, "value": value, "best": scores.agg(best), "mean": scores.mean()}
        for name in candidates.columns.drop(list(FIGURES))
        for value, scores in candidates.dropna(subset="score").groupby(name, sort=False)["score"]
        if value != ""
    ]
    tables = {"search": candidates} | ({"search_effects": pd.DataFrame(effects)} if effects else {})
    figures = {"candidates": len(candidates), "members": int((candidates["weight"] > 0).sum())}
    return Outcome({}, {"search": figures}, tables)
