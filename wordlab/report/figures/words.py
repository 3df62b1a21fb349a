"""Figures that name terms or groups."""

import math
from collections.abc import Mapping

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
    look,
    margin,
    name_rows,
)

MOST_LISTS = 80
EXTREMES = 5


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
    """Every group as a dot on one axis, in a band for its label, with the outermost named above."""
    table = table[table["system"] == "ours"].sort_values("score", kind="stable")
    bands = {label or "unlabelled": rows for label, rows in table.groupby("label")}
    named = [rows.drop(rows.index[EXTREMES:-EXTREMES]) for rows in bands.values()]
    height = sum(len(rows) + 3 for rows in named)
    looks = [look(place) | {"linestyle": ""} for place in range(len(bands))]
    remark = f"all {len(table):,} as dots, the outermost by name"
    size = (WIDTH, HEADER + 0.55 + 0.17 * height)
    sheet = Sheet(subject, "Groups on one axis", remark, size, list(zip(bands, looks, strict=True)))
    names = []
    for rows in named:
        names += ["", "", "", *(sheet.label(group, 1.9) for group in rows["group"])]
    first, second = subject.classes[:2]
    axes = sheet.axes(f"← {first}    log-odds    {second} →", left=max(margin(names), 1.7))
    axes.grid(axis="x")
    axes.axvline(0, color=MUTED, linewidth=0.8)
    name_rows(axes, names)
    top = 0
    for (label, rows), few, style in zip(bands.items(), named, looks, strict=True):
        heading = sheet.label(f"all {len(rows):,} {label}", 1.35)
        axes.text(-0.012, top + 1.2, heading, transform=axes.get_yaxis_transform(), size=SMALL, ha="right",
                  va="center_baseline", weight="bold")  # fmt: skip
        scatter = (np.arange(len(rows)) * 0.618) % 1 * 1.6 - 0.8
        axes.plot(rows["score"], top + 1.2 + scatter, markersize=3.5, markeredgewidth=0, alpha=0.6, **style)
        y = top + 3 + np.arange(len(few))
        axes.hlines(y, 0, few["score"], color=style["color"], linewidth=0.8)
        axes.plot(few["score"], y, **style)
        top += len(few) + 3
    return sheet


def _word_lists(subject: Subject, title: str, lists: Mapping[str, pd.DataFrame]) -> Sheet:
    """Lists of bars in columns, on one scale. The more lists, the fewer words of each."""
    count = min(len(lists), MOST_LISTS)
    depth = 20 if count <= 2 else 10 if count <= 8 else 5 if count <= 24 else 3
    columns = min(count, 2 if count <= 4 else 3 if count <= 9 else 4)
    shown = [(name, rows.head(depth)) for name, rows in list(lists.items())[:count]]
    depth = max(len(rows) for _, rows in shown)
    lines = math.ceil(count / columns) * (depth + 2) - 1
    width = max(WIDTH, 2.4 * columns)
    remark = "" if count == len(lists) else f"the first {count} of {len(lists)} lists"
    sheet = Sheet(subject, title, remark, (width, HEADER + 0.55 + 0.17 * lines))
    reach = 1.05 * max(rows["weight"].abs().max() for _, rows in shown) or 1
    each = width / columns
    for column in range(columns):
        names, weights, headings = [""] * lines, np.zeros(lines), {}
        for block, (name, rows) in enumerate(shown[column::columns]):
            top = block * (depth + 2)
            headings[top] = sheet.label(name, (each - 0.25) / 1.15)
            names[top + 1 : top + 1 + len(rows)] = [sheet.label(term, each * 0.5) for term in rows["term"]]
            weights[top + 1 : top + 1 + len(rows)] = rows["weight"]
        left = margin(names)
        axes = sheet.axes("weight", left=column * each + left, right=width - (column + 1) * each + 0.2)
        name_rows(axes, names)
        axes.spines["left"].set_visible(False)
        draw_bars(axes, range(lines), np.abs(weights), [COLOURS[int(weight < 0)] for weight in weights])
        axes.set_xlim(0, reach)
        start = (0.12 - left) / (each - left - 0.2) * reach
        for top, heading in headings.items():
            axes.text(start, top, heading, size=SMALL, weight="bold", va="center_baseline")
    return sheet
