"""Figures that name terms or groups."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wordlab.report.figures.rows import draw_bars
from wordlab.report.figures.sheet import (
    COLOURS,
    HEADER,
    MUTED,
    SMALL,
    WIDTH,
    Sheet,
    Subject,
    dots,
    margin,
    name_rows,
)

MOST_LISTS = 80
EXTREMES = 5
PITCH = 0.17
HEADING: dict[str, Any] = {"size": SMALL, "weight": "bold", "va": "center_baseline"}
BOLDER = 1.15  # bold text is this much wider


def words(table: pd.DataFrame, subject: Subject) -> Sheet:
    return _word_lists(subject, "Heaviest words", dict(list(table.groupby("label", sort=False))))


def topic_words(table: pd.DataFrame, subject: Subject) -> Sheet:
    first = table[table["method"] == table["method"].iloc[0]]
    lists = {f"topic {topic}": rows for topic, rows in first.groupby("topic", sort=False)}
    return _word_lists(subject, "Words of each topic", lists)


def cluster_terms(table: pd.DataFrame, subject: Subject) -> Sheet:
    lists = {f"cluster {cluster}": rows for cluster, rows in table.groupby("cluster", sort=False)}
    return _word_lists(subject, "Key terms of each cluster", lists)


def groups(table: pd.DataFrame, subject: Subject) -> Sheet:
    """Every group as a dot on one axis, in a band for its label, with the outermost named below."""
    table = table[table["system"] == "ours"].sort_values("score", kind="stable")
    first, second = subject.classes
    bands = [(label, table[table["label"] == label]) for label in (first, second, "")]
    named = [rows.drop(rows.index[EXTREMES:-EXTREMES]) for _, rows in bands]
    names = [name for rows in named if len(rows) for name in ("", "", "", *rows["group"])]
    remark = f"all {len(table):,} as dots, the outermost by name"
    sheet = Sheet(subject, "Groups on one axis", remark, (WIDTH, HEADER + 0.55 + PITCH * len(names)))
    axes = sheet.axes(f"← {sheet.label(first, 1)}    log-odds    {sheet.label(second, 1)} →", left=2.1)
    axes.grid(axis="x")
    axes.axvline(0, color=MUTED, linewidth=0.8)
    name_rows(axes, [sheet.label(name, 1.9) for name in names])
    top = 0
    for place, ((label, rows), few) in enumerate(zip(bands, named, strict=True)):
        if rows.empty:
            continue
        style = dots(place)
        heading = sheet.label(f"{label or 'unlabelled'}: all {len(rows):,}", 1.65)
        axes.text(-0.02, top + 1.2, heading, transform=axes.get_yaxis_transform(), ha="right", **HEADING)
        # Steps of the golden ratio spread neighbours evenly across the band.
        across = (np.arange(len(rows)) * 0.618) % 1 * 1.6 - 0.8
        axes.plot(rows["score"], top + 1.2 + across, markersize=3.5, markeredgewidth=0, alpha=0.6, **style)
        y = top + 3 + np.arange(len(few))
        axes.hlines(y, 0, few["score"], color=style["color"], linewidth=0.8)
        axes.plot(few["score"], y, **style)
        top += len(few) + 3
    return sheet


def _word_lists(subject: Subject, title: str, lists: Mapping[str, pd.DataFrame]) -> Sheet:
    """Lists of bars in columns, on one scale. The more lists, the fewer words of each."""
    count = min(len(lists), MOST_LISTS)
    depth = 20 if count <= 2 else 10 if count <= 8 else 5 if count <= 24 else 3
    columns = 2 if count == 4 else min(count, 3 if count <= 9 else 4)
    shown = [(name, rows.head(depth)) for name, rows in list(lists.items())[:count]]
    block = max(len(rows) for _, rows in shown) + 2
    lines = math.ceil(count / columns) * block - 1
    width = max(WIDTH, 2.4 * columns)
    each = width / columns
    remark = "" if count == len(lists) else f"the first {count} of {len(lists)} lists"
    sheet = Sheet(subject, title, remark, (width, HEADER + 0.55 + PITCH * lines))
    terms = {term: sheet.label(term, each / 2) for _, rows in shown for term in rows["term"]}
    left = margin(list(terms.values()))
    reach = 1.05 * max(rows["weight"].abs().max() for _, rows in shown) or 1
    for column in range(columns):
        axes = sheet.axes("weight", left=column * each + left, right=width - (column + 1) * each + 0.2)
        axes.spines["left"].set_visible(False)
        axes.set_xlim(0, reach)
        names = [""] * lines
        for top, (name, rows) in zip(range(0, lines, block), shown[column::columns], strict=False):
            edge = (0.12 - left) / (each - left - 0.2) * reach
            axes.text(edge, top, sheet.label(name, (each - 0.25) / BOLDER), **HEADING)
            names[top + 1 : top + 1 + len(rows)] = [terms[term] for term in rows["term"]]
            colours = [COLOURS[int(weight < 0)] for weight in rows["weight"]]
            draw_bars(axes, range(top + 1, top + 1 + len(rows)), rows["weight"].abs(), colours)
        name_rows(axes, names)
    return sheet
