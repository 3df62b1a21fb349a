"""Square tables as heat maps."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wordlab.report.figures.lettering import fit
from wordlab.report.figures.rows import MOST_ROWS
from wordlab.report.figures.sheet import FAINT, HEADER, INK, SMALL, WIDTH, Sheet, Subject, margin, name_rows, number

SCALE_ROOM, LABEL_ROOM = 0.85, 1.9


def confusion(table: pd.DataFrame, subject: Subject) -> Sheet:
    names = pd.unique(pd.concat([table["actual"], table["predicted"]]))
    remark = "our model, on held-out documents"
    if len(names) > MOST_ROWS:
        remark = f"the largest {MOST_ROWS} of {len(names)} classes"
        largest = table.groupby("actual", sort=False)["count"].sum().nlargest(MOST_ROWS).index
        names = [name for name in names if name in largest]
    shares, counts = (_square(table, "actual", "predicted", value, names) for value in ("share", "count"))
    sheet, axes = _heat_map(
        subject,
        "Confusion matrix",
        remark,
        names,
        shares,
        ("predicted", "actual", "share of the actual class"),
    )
    if len(names) <= 24:
        # With many classes, only the cells worth a look carry their count.
        size, least = (SMALL, 0) if len(names) <= 8 else (6.5, 0.03)
        for row, column in np.argwhere(shares >= least):
            colour = "white" if shares[row, column] > 0.35 else INK
            count = counts[row, column]
            text = number(count if count < 10_000 or len(names) <= 4 else round(count, -3))
            axes.text(column, row, text, size=size, color=colour, ha="center", va="center_baseline")
    return sheet


def similarity(table: pd.DataFrame, subject: Subject) -> Sheet:
    names = pd.unique(pd.concat([table["a"], table["b"]]))[:MOST_ROWS]
    cosines = _square(table, "a", "b", "cosine", names)
    titles = ("document", "document", "cosine")
    return _heat_map(subject, "Similar documents", "", names, np.maximum(cosines, cosines.T), titles)[0]


def _square(table: pd.DataFrame, rows: str, columns: str, value: str, names: list[str]) -> np.ndarray:
    wide = table.pivot(index=rows, columns=columns, values=value)
    return wide.reindex(index=names, columns=names).fillna(0).to_numpy(float)


def _heat_map(
    subject: Subject,
    title: str,
    remark: str,
    names: list[str],
    values: np.ndarray,
    titles: tuple[str, str, str],
) -> tuple[Sheet, Axes]:
    count = len(names)
    size, cell = (SMALL, 0.42) if count <= 8 else (8, 0.27) if count <= 24 else (7, 0.125)
    side = max(2.6, count * cell)
    room = margin([fit(name, size, LABEL_ROOM) for name in names], size)
    level = room - 0.15 < side / count
    left, bottom = room + 0.3, 0.55 if level else room + 0.25
    width = max(WIDTH, left + side + SCALE_ROOM)
    sheet = Sheet(subject, title, remark, (width, HEADER + side + bottom))
    shown = [sheet.label(name, LABEL_ROOM, size) for name in names]
    axes = sheet.axes(titles[0], titles[1], left, width - left - side, bottom)
    _paint(axes, values)
    rules = np.arange(0, count, 1 if count <= 24 else 5)[1:] - 0.5
    for draw_rules in (axes.hlines, axes.vlines):
        draw_rules(rules, -0.5, count - 0.5, color=FAINT, linewidth=0.4)
    axes.spines[:].set_visible(True)
    name_rows(axes, shown, size)
    axes.set_xticks([])
    below = axes.get_xaxis_transform()
    turned = {"ha": "center", "va": "top"} if level else {"ha": "right", "va": "center_baseline", "rotation": 90}
    for column, name in enumerate(shown):
        axes.text(column, -0.06 / side, name, transform=below, size=size, rotation_mode="anchor", **turned)
    _draw_scale(sheet, left + side + 0.15, bottom, side - 2.6, titles[2])
    return sheet, axes


def _draw_scale(sheet: Sheet, left: float, bottom: float, spare: float, title: str) -> None:
    axes = sheet.axes("", left=left, right=sheet.width - left - 0.12, bottom=bottom + spare)
    _paint(axes, np.linspace(1, 0, 41)[:, None], extent=(0, 1, 0, 1))
    axes.set(xticks=[], yticks=[0, 0.5, 1])
    axes.yaxis.tick_right()
    axes.text(4.8, 0.5, title, size=SMALL, ha="center", rotation=90, rotation_mode="anchor")


def _paint(axes: Axes, values: np.ndarray, extent: tuple[int, int, int, int] | None = None) -> None:
    # On a square-root scale, so that a few percent still show beside the diagonal.
    shades = np.sqrt(values.clip(0, 1))
    axes.imshow(shades, "Blues", vmin=0, vmax=1, extent=extent, aspect="auto", interpolation="none")
