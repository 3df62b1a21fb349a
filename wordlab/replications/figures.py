"""The published studies' own figures."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordlab.report.figures.rows import dot_rows
from wordlab.report.figures.style import MUTED, SMALL, dots

if TYPE_CHECKING:
    from wordlab.report.figures.canvas import Canvas

NAMED_AT_EACH_END = 5
LINE_HEIGHT = 0.17  # inches
BAND_LINES = 3
GOLDEN_RATIO = 0.618  # steps of this size spread neighbours evenly


def baselines(canvas: "Canvas", table: pd.DataFrame) -> None:
    sets = table["set"].unique()
    series = {
        method: rows.set_index("set")["accuracy"].reindex(sets) for method, rows in table.groupby("method", sort=False)
    }
    dot_rows(canvas, "Methods by data set", "", sets, series, "accuracy", dodge=True)


def groups(canvas: "Canvas", table: pd.DataFrame) -> None:
    """Every group as a dot on one axis, in a band for its label, with the outermost named below."""
    table = table[table["system"] == "ours"].sort_values("score", kind="stable")
    first, second = canvas.subject.classes
    bands = [(label, table[table["label"] == label]) for label in (first, second, "")]
    outermost = [rows.drop(rows.index[NAMED_AT_EACH_END:-NAMED_AT_EACH_END]) for _, rows in bands]
    names = [name for rows in outermost if len(rows) for name in (*[""] * BAND_LINES, *rows["group"])]
    remark = f"all {len(table):,} as dots, the outermost by name"
    canvas.start("Groups on one axis", remark, height=LINE_HEIGHT * len(names))
    axes = canvas.axes(f"← {canvas.label(first, 1)}    log-odds    {canvas.label(second, 1)} →", grid="x")
    axes.axvline(0, color=MUTED, linewidth=0.8)
    canvas.name_rows(axes, [canvas.label(name, 1.9) for name in names])
    top = 0
    for place, ((label, rows), named) in enumerate(zip(bands, outermost, strict=True)):
        if rows.empty:
            continue
        style, middle = dots(place), top + 1.2
        heading = canvas.label(f"{label or 'unlabelled'}: all {len(rows):,}", 1.65)
        canvas.write_beside(axes, middle, heading, size=SMALL, weight="bold", ha="right")
        scatter = (np.arange(len(rows)) * GOLDEN_RATIO) % 1 * 1.6 - 0.8
        axes.plot(rows["score"], middle + scatter, markersize=3.5, markeredgewidth=0, alpha=0.6, **style)
        y = top + BAND_LINES + np.arange(len(named))
        axes.hlines(y, 0, named["score"], color=style["color"], linewidth=0.8)
        axes.plot(named["score"], y, **style)
        top += BAND_LINES + len(named)
