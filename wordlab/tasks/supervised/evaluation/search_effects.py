"""Every candidate's score, and how each searched parameter moved it while the others stood still."""

from io import StringIO

import pandas as pd

from wordlab.metrics.table import METRICS
from wordlab.tasks.outcome import Outcome

FIGURES = ("candidate", "score", "std", "weight")


def search_effects(table: str, metric: str) -> Outcome:
    """`table` is the search's CSV table of candidates."""
    # Parameter values stay as written: `none` is a choice of norm, not a missing value.
    candidates = pd.read_csv(StringIO(table), dtype=str, keep_default_na=False)
    for name in FIGURES:
        candidates[name] = pd.to_numeric(candidates[name], errors="coerce")
    best_first = candidates.dropna(subset="score").sort_values(
        "score", ascending=METRICS[metric].lower_is_better, kind="stable"
    )
    parameters = list(candidates.columns.drop(list(FIGURES)))
    effects = [
        {"parameter": name, "value": value, "best": rows["score"].iloc[0], "mean": rows["score"].mean()}
        for name in parameters
        for value, rows in _varied_alone(best_first, name, parameters)
    ]
    tables = {"search": candidates} | ({"search_effects": pd.DataFrame(effects)} if effects else {})
    figures = {"candidates": len(candidates), "members": int((candidates["weight"] > 0).sum())}
    return Outcome({}, {"search": figures}, tables)


def _varied_alone(best_first: pd.DataFrame, name: str, parameters: list[str]) -> list[tuple[str, pd.DataFrame]]:
    """Values of a parameter, each with its candidates, such that every value meets the same other settings.

    A series is the candidates that differ in this parameter alone. The best series says which values are shown.
    """
    readers = best_first[best_first[name] != ""]
    other_settings = [tuple(row) for row in readers[[other for other in parameters if other != name]].to_numpy()]
    values_by_series: dict[tuple[str, ...], set[str]] = {}
    for settings, value in zip(other_settings, readers[name], strict=True):
        values_by_series.setdefault(settings, set()).add(value)
    shown = next((values for values in values_by_series.values() if len(values) > 1), set())
    complete = readers.loc[[shown <= values_by_series[settings] for settings in other_settings]]
    in_grid_order = complete.sort_values("candidate")[name].unique()
    return [(value, complete[complete[name] == value]) for value in in_grid_order if value in shown]
