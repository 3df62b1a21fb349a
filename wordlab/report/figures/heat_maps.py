"""Square tables as heat maps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wordlab.report.figures.matrix_rows import matrix_classes
from wordlab.report.figures.style import (
    FAINT,
    INK,
    MOST_ROWS,
    PICKED_ROWS,
    PLOT_HEIGHT,
    POINTS_PER_INCH,
    SMALL,
    WIDTH,
    number,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wordlab.report.figures.canvas import Canvas

# In inches: a class's name at most, and the axis's label and the colour scale together.
NAME_ROOM, SIDE_ROOM = 1.9, 1.35
# Up to so many classes every cell carries its count; up to the second, those that hold this share of their class.
FEW, SEVERAL, NOTABLE = 8, PICKED_ROWS, 0.03
DARK = 0.35  # from this share on, a count is written in white


def confusion(canvas: "Canvas", table: pd.DataFrame) -> None:
    names, remark = matrix_classes(list(zip(table["actual"], table["predicted"], table["count"], strict=True)))
    shares, counts = (_square(table, "actual", "predicted", value, names) for value in ("share", "count"))
    titles = ("predicted", "actual", "share of the actual class")
    axes = _heat_map(canvas, "Confusion matrix", remark, names, shares, titles)
    if len(names) <= SEVERAL:
        size, least = (SMALL, 0.0) if len(names) <= FEW else (6.5, NOTABLE)
        for row, column in np.argwhere(shares >= least):
            count, colour = counts[row, column], "white" if shares[row, column] > DARK else INK
            text = number(count if count < 10_000 or len(names) <= 4 else round(count, -3))
            axes.text(column, row, text, size=size, color=colour, ha="center", va="center_baseline", in_layout=False)


def similarity(canvas: "Canvas", table: pd.DataFrame) -> None:
    names = list(pd.unique(pd.concat([table["a"], table["b"]]))[:MOST_ROWS])
    cosines = _square(table, "a", "b", "cosine", names)
    titles = ("document", "document", "cosine")
    _heat_map(canvas, "Similar documents", "", names, np.maximum(cosines, cosines.T), titles)


def _square(table: pd.DataFrame, rows: str, columns: str, value: str, names: Sequence[str]) -> np.ndarray:
    shown = table[table[rows].isin(names) & table[columns].isin(names)]
    wide = shown.pivot(index=rows, columns=columns, values=value)
    return wide.reindex(index=names, columns=names).fillna(0).to_numpy(float)


def _heat_map(
    canvas: "Canvas", title: str, remark: str, names: Sequence[str], values: np.ndarray, titles: tuple[str, str, str]
) -> "Axes":
    """`titles` are those of the columns, the rows and the colours."""
    count = len(names)
    size, cell = (SMALL, 0.42) if count <= FEW else (8, 0.25) if count <= SEVERAL else (7, 0.125)
    side = max(PLOT_HEIGHT, count * cell)
    shown = [canvas.label(name, NAME_ROOM, size) for name in names]
    longest = max(shown, key=lambda name: canvas.text_width(name, size))
    room = canvas.text_width(longest, size)
    turned = room > 0.9 * side / count
    canvas.start(title, remark, height=side + turned * (room - 0.15), width=max(WIDTH, room + side + SIDE_ROOM))
    axes = canvas.axes(titles[0], titles[1], grid=None)
    # On a square-root scale, so that a few percent still show beside the diagonal.
    image = axes.imshow(np.sqrt(values.clip(0, 1)), "Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    scale = canvas.figure.colorbar(
        image, shrink=PLOT_HEIGHT / side, anchor=(0, 1), fraction=0.05, pad=0.03, label=titles[2]
    )
    scale.set_ticks(np.sqrt([0, 0.1, 0.5, 1]).tolist(), labels=["0", "0.1", "0.5", "1"])
    rules = np.arange(0, count, 1 if count <= SEVERAL else 5)[1:] - 0.5
    for draw_rules in (axes.hlines, axes.vlines):
        draw_rules(rules, -0.5, count - 0.5, color=FAINT, linewidth=0.4)
    axes.spines[:].set_visible(True)

    # Names are plain texts, which are quicker than ticks, so the axes' labels must be moved clear of them.
    canvas.name_rows(axes, shown, size)
    axes.set_xticks([])
    below: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "size": size, "rotation_mode": "anchor"}
    below |= {"ha": "right", "va": "center_baseline", "rotation": 90} if turned else {"ha": "center", "va": "top"}
    for column, name in enumerate(shown):
        axes.text(column, -0.06 / side, name, in_layout=False, **below)
    axes.yaxis.labelpad = POINTS_PER_INCH * room + 10
    axes.xaxis.labelpad = (POINTS_PER_INCH * room if turned else size) + 10
    return axes
