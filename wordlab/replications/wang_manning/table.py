"""Turns the baselines' accuracy on each split into the table."""

from hashlib import sha256
from math import sqrt
from statistics import fmean, stdev
from typing import Any

import pandas as pd

from wordlab.corpora.table import CorpusInfo
from wordlab.tasks.outcome import Outcome

HEADLINE_METHOD = "NBSVM-bi"


def summarise(run: dict[str, Any]) -> tuple[Outcome, CorpusInfo]:
    """Make the table of what `run_baselines` returned. A set with a single split has no standard deviation."""
    cells: dict[str, dict[str, dict[str, Any]]] = {
        method: {
            name: {"accuracy": fmean(values), "std": stdev(values) if len(values) > 1 else None}
            for name, values in sets.items()
        }
        for method, sets in run["scores"].items()
    }
    table = pd.DataFrame(
        {"method": method, "set": name, **cell} for method in cells for name, cell in cells[method].items()
    ).astype({"std": float})
    sets = run["sets"]
    digest = sha256("".join(name + data["digest"] for name, data in sets.items()).encode()).hexdigest()[:16]
    best = {name: cell["accuracy"] for name, cell in cells[HEADLINE_METHOD].items()}
    mean = fmean(best.values())
    # Each set's accuracy is taken as binomial over its tested rows.
    margin = 1.96 * sqrt(sum(p * (1 - p) / sets[name]["tested"] for name, p in best.items())) / len(best)
    outcome = Outcome(
        {"accuracy": mean},
        {
            "digest": digest,
            "intervals": {"accuracy": {"low": mean - margin, "high": min(mean + margin, 1.0)}},
            "sets": {name: {key: data[key] for key in ("origin", "rows", "protocol")} for name, data in sets.items()},
            "cells": cells,
        },
        {"baselines": table},
    )
    about = CorpusInfo("; ".join(dict.fromkeys(data["source"] for data in sets.values())))
    about.notes.append(f"The headline is the mean accuracy of {HEADLINE_METHOD} over {len(sets)} sets.")
    origins = {data["origin"] for data in sets.values()}
    if "made" in origins:
        about.origin = "made"
    elif "subset" in origins or run["absent"]:
        about.origin = "subset"
    if run["absent"]:
        about.notes.append(f"The corpora of this run do not hold {', '.join(run['absent'])}.")
    return outcome, about
