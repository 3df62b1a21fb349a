"""Which table gets which figure."""

import warnings
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from wordlab.report.figures import curves, heat_maps, rows, words
from wordlab.report.figures.sheet import Sheet, Subject, style

FIGURES: dict[str, Callable[[pd.DataFrame, Subject], Sheet]] = {
    "learning_curve": curves.learning_curve,
    "search": curves.search,
    "roc": curves.roc,
    "precision_recall": curves.precision_recall,
    "calibration": curves.calibration,
    "lengths": curves.lengths,
    "residuals": curves.residuals,
    "silhouette": curves.silhouette,
    "sweep": curves.sweep,
    "map": curves.cluster_map,
    "systems": rows.systems,
    "search_effects": rows.search_effects,
    "classes": rows.classes,
    "methods": rows.methods,
    "baselines": rows.baselines,
    "labels": rows.labels,
    "topic_sizes": rows.topic_sizes,
    "confusion": heat_maps.confusion,
    "similarity": heat_maps.similarity,
    "words": words.words,
    "topic_words": words.topic_words,
    "cluster_terms": words.cluster_terms,
    "groups": words.groups,
}


def draw(name: str, table: pd.DataFrame, subject: Subject, folder: Path) -> Path | None:
    """Write the figure of the table called `name`, if such a table has one, and return its path."""
    if name not in FIGURES or table.empty:
        return None
    with style(), warnings.catch_warnings():
        # Such labels go into an SVG as text, and are only measured here.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        suffix, content = FIGURES[name](table, subject).encode()
    path = folder / f"{name}{suffix}"
    path.write_bytes(content)
    return path
