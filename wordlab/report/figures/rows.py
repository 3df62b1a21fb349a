"""Figures with a named row for each class, system or setting. They grow taller with the rows."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from wordlab.report.figures.sheet import (
    COLOURS,
    FAINT,
    HEADER,
    MUTED,
    SMALL,
    WIDTH,
    Legend,
    Sheet,
    Subject,
    dots,
    look,
    margin,
    name_rows,
)
from wordlab.report.wording import decimal, display_name

MOST_ROWS = 100


def systems(table: pd.DataFrame, subject: Subject) -> Sheet:
    table = table[table["metric"] == subject.metric].astype(dict.fromkeys(["value", "low", "high"], float))
    remark = "bars are 95% intervals"
    # A constant answer scores so far from the rest that it would squeeze their intervals to nothing.
    if (constant := table["system"] == "majority").any() and not constant.all():
        remark += f"; a constant answer gets {decimal(table['value'][constant].iloc[0])}"
        table = table[~constant]
    by_system = table.groupby("system", sort=False)
    looks = {split: look(place) for place, split in enumerate(table["split"].unique())}
    legend = [(display_name(split), style) for split, style in looks.items()]
    names, pitch = map(display_name, table["system"].unique()), 0.16 + 0.17 * len(looks)
    sheet, axes = _rows(subject, "Systems compared", remark, names, display_name(subject.metric), legend, pitch)
    y = by_system.ngroup() + (by_system.cumcount() - (by_system["split"].transform("size") - 1) / 2) * 0.17 / pitch
    for row, height in zip(table.itertuples(), y, strict=True):
        low, high = (row.value, row.value) if pd.isna(row.low) else (row.low, row.high)
        axes.plot([low, row.value, high], [height] * 3, markevery=[1], **looks[row.split])
        axes.text(high, height, f"  {decimal(row.value)}", size=SMALL, va="center_baseline")
    start, end = axes.get_xlim()
    axes.set_xticks([tick for tick in axes.get_xticks() if start <= tick <= end])
    axes.set_xlim(start, end + 0.16 * (end - start))
    return sheet


def search_effects(table: pd.DataFrame, subject: Subject) -> Sheet:
    order = np.lexsort((pd.to_numeric(table["value"], errors="coerce"), pd.factorize(table["parameter"])[0]))
    table = table.iloc[order]
    names = [f"{name} = {value}" for name, value in zip(table["parameter"], table["value"], strict=True)]
    series = {"best candidate": table["best"], "mean of candidates": table["mean"]}
    sheet, axes = _dot_rows(
        subject,
        "What each parameter did",
        "candidates with each value",
        names,
        series,
        "cross-validated score",
    )
    changes = np.flatnonzero(table["parameter"].ne(table["parameter"].shift()))[1:]
    axes.hlines(changes - 0.5, 0, 1, transform=axes.get_yaxis_transform(), color=FAINT, linewidth=0.8)
    return sheet


def classes(table: pd.DataFrame, subject: Subject) -> Sheet:
    remark = "weakest last" if len(table) <= MOST_ROWS else f"the weakest {MOST_ROWS} of {len(table)}"
    table = table.sort_values("f1", ascending=False, kind="stable").tail(MOST_ROWS)
    series = {display_name(name): table[name] for name in ("f1", "precision", "recall")}
    return _dot_rows(subject, "Scores by class", remark, table["label"], series, "score")[0]


def methods(table: pd.DataFrame, subject: Subject) -> Sheet:
    measures = [name for name in ("coherence", "diversity", "stability", "nmi") if name in table]
    series = {display_name(row["method"]): row[measures] for _, row in table.iterrows()}
    names = map(display_name, measures)
    return _dot_rows(subject, "Topic methods compared", "higher is better", names, series, "score", dodge=True)[0]


def baselines(table: pd.DataFrame, subject: Subject) -> Sheet:
    sets = table["set"].unique()
    series = {
        method: rows.set_index("set")["accuracy"].reindex(sets) for method, rows in table.groupby("method", sort=False)
    }
    return _dot_rows(subject, "Methods by data set", "", sets, series, "accuracy", dodge=True)[0]


def labels(table: pd.DataFrame, subject: Subject) -> Sheet:
    remark = "with document counts" if len(table) <= MOST_ROWS else f"the largest {MOST_ROWS} of {len(table)}"
    table = table.sort_values("count", ascending=False, kind="stable").head(MOST_ROWS)
    notes = [f"{count:,}" for count in table["count"]]
    return _shares(subject, "Labels", remark, table["label"], table["share"], notes)


def topic_sizes(table: pd.DataFrame, subject: Subject) -> Sheet:
    names = [f"topic {topic}" for topic in table["topic"]]
    return _shares(subject, "Topic sizes", "", names, table["share"], [f"{s:.1%}" for s in table["share"]])


def draw_bars(axes: Axes, rows: Iterable[float], lengths: Iterable[float], colours: str | list[str]) -> None:
    """One collection instead of a patch for each bar, which is many times quicker."""
    corners = [[(0, y - 0.36), (x, y - 0.36), (x, y + 0.36), (0, y + 0.36)] for y, x in zip(rows, lengths, strict=True)]
    axes.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0), autolim=False)


def _shares(
    subject: Subject, title: str, remark: str, names: Iterable[object], shares: pd.Series, notes: list[str]
) -> Sheet:
    sheet, axes = _rows(subject, title, remark, names, "share of documents, %")
    percent = 100 * shares.to_numpy(float)
    draw_bars(axes, range(len(percent)), percent, COLOURS[0])
    for row, (end, note) in enumerate(zip(percent, notes, strict=True)):
        axes.text(end, row, f" {note}", size=SMALL, color=MUTED, va="center_baseline")
    axes.set_xlim(0, 1.18 * percent.max() or 1)
    return sheet


def _dot_rows(
    subject: Subject,
    title: str,
    remark: str,
    names: Iterable[object],
    series: Mapping[str, pd.Series],
    x_label: str,
    dodge: bool = False,
) -> tuple[Sheet, Axes]:
    """A dot for each series in each row. `dodge` gives each series a line of its own within the row."""
    looks = [dots(place) for place in range(len(series))]
    pitch = 0.14 + 0.06 * len(series) if dodge else 0.2
    sheet, axes = _rows(subject, title, remark, names, x_label, list(zip(series, looks, strict=True)), pitch)
    values = np.array([column.to_numpy(float) for column in series.values()])
    y = np.arange(values.shape[1])
    if dodge:
        axes.hlines(y[1:] - 0.5, 0, 1, transform=axes.get_yaxis_transform(), color=FAINT, linewidth=0.8)
    else:
        axes.hlines(y, np.fmin.reduce(values), np.fmax.reduce(values), color=FAINT, linewidth=1.2)
    for place, row in reversed(list(enumerate(values))):
        axes.plot(row, y + dodge * 0.75 * ((place + 0.5) / len(values) - 0.5), **looks[place])
    return sheet, axes


def _rows(
    subject: Subject,
    title: str,
    remark: str,
    names: Iterable[object],
    x_label: str,
    legend: Legend = (),
    pitch: float = 0.2,
) -> tuple[Sheet, Axes]:
    names = list(names)
    height = HEADER + 0.55 + max(len(names) * pitch, min(0.4 * len(names), 2.4))
    sheet = Sheet(subject, title, remark, (WIDTH, height), legend)
    shown = [sheet.label(name, 2.5) for name in names]
    axes = sheet.axes(x_label, left=margin(shown))
    axes.grid(axis="x")
    name_rows(axes, shown)
    return sheet, axes
