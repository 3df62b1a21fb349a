"""Figures with a named row for each class, system or setting. They grow taller with the rows."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordlab.report.figures.style import (
    COLOURS,
    FAINT,
    MOST_ROWS,
    MUTED,
    PICKED_ROWS,
    PLOT_HEIGHT,
    ROW_HEIGHT,
    SMALL,
    SPACE,
    WIDTH,
    Legend,
    dots,
    look,
)
from wordlab.report.wording import decimal, display_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wordlab.report.figures.canvas import Canvas

NAME_ROOM, LEAST_PLOT_WIDTH = 2.5, 3.4  # inches
INTERVAL_HEIGHT = 0.17  # inches


def systems(canvas: "Canvas", table: pd.DataFrame) -> None:
    metric = canvas.subject.metric
    table = table[table["metric"] == metric].astype(dict.fromkeys(["value", "low", "high"], float))
    remark = "bars are 95% intervals"
    # A constant answer scores so far from the rest that it would squeeze their intervals to nothing.
    if (constant := table["system"] == "majority").any() and not constant.all():
        remark += f"; a constant answer gets {decimal(table['value'][constant].iloc[0])}"
        table = table[~constant]
    looks = {split: look(place) for place, split in enumerate(table["split"].unique())}
    legend = [(display_name(split), style) for split, style in looks.items()]
    names, row_height = map(display_name, table["system"].unique()), INTERVAL_HEIGHT * (len(looks) + 1)
    axes = named_rows(canvas, "Systems compared", remark, names, canvas.subject.scale, legend, row_height)
    by_system = table.groupby("system", sort=False)
    from_middle = by_system.cumcount() - (by_system["split"].transform("size") - 1) / 2
    heights = by_system.ngroup() + from_middle * INTERVAL_HEIGHT / row_height
    for row, y in zip(table.itertuples(), heights, strict=True):
        low, high = (row.value, row.value) if pd.isna(row.low) else (row.low, row.high)
        axes.plot([low, row.value, high], [y] * 3, markevery=[1], **looks[row.split])
        axes.text(high, y, 2 * SPACE + decimal(row.value), size=SMALL, va="center_baseline")
    _leave_room_for_values(axes)


def search_effects(canvas: "Canvas", table: pd.DataFrame) -> None:
    order = np.lexsort((pd.to_numeric(table["value"], errors="coerce"), pd.factorize(table["parameter"])[0]))
    table = table.iloc[order]
    names = [f"{name} = {value}" for name, value in zip(table["parameter"], table["value"], strict=True)]
    series = {"best candidate": table["best"], "mean of candidates": table["mean"]}
    axes = dot_rows(
        canvas, "What each parameter did", "other settings held the same", names, series, canvas.subject.scale
    )
    _rule_above(axes, np.flatnonzero(table["parameter"].ne(table["parameter"].shift()))[1:])


def classes(canvas: "Canvas", table: pd.DataFrame) -> None:
    table, remark = table.sort_values("f1", ascending=False, kind="stable"), "weakest last"
    if len(table) > MOST_ROWS:
        table, remark = table.dropna(subset="f1").tail(PICKED_ROWS), f"the weakest {PICKED_ROWS} of {len(table):,}"
    series = {display_name(name): table[name] for name in ("f1", "precision", "recall")}
    dot_rows(canvas, "Scores by class", remark, table["label"], series, "score")


def methods(canvas: "Canvas", table: pd.DataFrame) -> None:
    measures = [name for name in ("modularity", "coherence", "diversity", "stability", "nmi", "ari") if name in table]
    series = {display_name(row["method"]): row[measures] for _, row in table.iterrows()}
    names = map(display_name, measures)
    dot_rows(canvas, "Topic methods compared", "higher is better", names, series, "score", dodge=True)


def labels(canvas: "Canvas", table: pd.DataFrame) -> None:
    table, remark = table.sort_values("count", ascending=False, kind="stable"), "with document counts"
    if len(table) > MOST_ROWS:
        each = PICKED_ROWS // 3
        remark = f"the largest {each} and smallest {each} of {len(table):,}"
        table = pd.concat([table.head(each), table.tail(each)])
    _shares(canvas, "Labels", remark, table["label"], table["share"], [f"{count:,}" for count in table["count"]])


def topic_sizes(canvas: "Canvas", table: pd.DataFrame) -> None:
    remark = ""
    if len(table) > MOST_ROWS:
        table, remark = table.nlargest(PICKED_ROWS, "share"), f"the largest {PICKED_ROWS} of {len(table):,}"
    names = [f"topic {topic}" for topic in table["topic"]]
    _shares(canvas, "Topic sizes", remark, names, table["share"], [f"{share:.1%}" for share in table["share"]])


def named_rows(
    canvas: "Canvas",
    title: str,
    remark: str,
    names: Iterable[object],
    x_label: str,
    legend: Legend = (),
    row_height: float = ROW_HEIGHT,
    name_room: float = NAME_ROOM,
) -> "Axes":
    """Empty axes whose rows 0, 1, ... carry these names. A few rows get twice the height."""
    shown = [canvas.label(name, name_room) for name in names]
    height = max(len(shown) * row_height, min(len(shown) * 2 * ROW_HEIGHT, PLOT_HEIGHT))
    width = max(WIDTH, max(canvas.text_width(name, SMALL) for name in shown) + LEAST_PLOT_WIDTH)
    canvas.start(title, remark, legend, height, width)
    axes = canvas.axes(x_label, grid="x")
    axes.locator_params("x", nbins=5)
    canvas.name_rows(axes, shown)
    return axes


def dot_rows(
    canvas: "Canvas",
    title: str,
    remark: str,
    names: Iterable[object],
    series: Mapping[str, pd.Series],
    x_label: str,
    dodge: bool = False,
) -> "Axes":
    """A dot for each series in each row. `dodge` gives each series a line of its own within the row."""
    looks = [dots(place) for place in range(len(series))]
    row_height = 0.14 + 0.06 * len(series) if dodge else ROW_HEIGHT
    axes = named_rows(canvas, title, remark, names, x_label, list(zip(series, looks, strict=True)), row_height)
    values = np.array([column.to_numpy(float) for column in series.values()])
    rows = np.arange(values.shape[1])
    if dodge:
        _rule_above(axes, rows[1:])
    else:
        axes.hlines(rows, np.fmin.reduce(values), np.fmax.reduce(values), color=FAINT, linewidth=1.2)
    for place in reversed(range(len(values))):  # the first series on top
        shift = 0.75 * ((place + 0.5) / len(values) - 0.5) if dodge else 0
        axes.plot(values[place], rows + shift, **looks[place])
    return axes


def _leave_room_for_values(axes: "Axes") -> None:
    """Lengthen the x axis, without a tick that no score could reach."""
    start, end = axes.get_xlim()
    axes.set_xticks([tick for tick in axes.get_xticks() if start <= tick <= end])
    axes.set_xlim(start, end + 0.16 * (end - start))


def _rule_above(axes: "Axes", rows: np.ndarray) -> None:
    axes.hlines(rows - 0.5, 0, 1, transform=axes.get_yaxis_transform(), color=FAINT, linewidth=0.8)


def _shares(
    canvas: "Canvas", title: str, remark: str, names: Iterable[object], shares: pd.Series, notes: list[str]
) -> None:
    axes = named_rows(canvas, title, remark, names, "share of documents, %")
    percent = 100 * shares.to_numpy(float)
    canvas.bars(axes, range(len(percent)), percent, COLOURS[0])
    for row, (end, note) in enumerate(zip(percent, notes, strict=True)):
        longest = row == percent.argmax()
        axes.text(end, row, SPACE + note, size=SMALL, color=MUTED, va="center_baseline", in_layout=longest)
    axes.set_xlim(0, 1.18 * percent.max() or 1)
