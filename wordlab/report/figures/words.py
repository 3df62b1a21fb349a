"""Figures that name terms."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from wordlab.report.figures.style import COLOURS, SMALL, WIDTH

if TYPE_CHECKING:
    from wordlab.report.figures.canvas import Canvas

MOST_LISTS, PICKED_LISTS = 80, 24
LINE_HEIGHT, COLUMN_WIDTH = 0.17, 2.4  # inches
BOLDER = 1.15  # bold text is this much wider


def words(canvas: "Canvas", table: pd.DataFrame) -> None:
    _word_lists(canvas, "Most informative words", dict(list(table.groupby("label", sort=False))))


def topic_words(canvas: "Canvas", table: pd.DataFrame) -> None:
    first = table[table["method"] == table["method"].iloc[0]]
    lists = {f"topic {topic}": rows for topic, rows in first.groupby("topic", sort=False)}
    _word_lists(canvas, "Words of each topic", lists)


def cluster_terms(canvas: "Canvas", table: pd.DataFrame) -> None:
    lists = {f"cluster {cluster}": rows for cluster, rows in table.groupby("cluster", sort=False)}
    _word_lists(canvas, "Key terms of each cluster", lists)


def _word_lists(canvas: "Canvas", title: str, lists: Mapping[str, pd.DataFrame]) -> None:
    """Lists of bars in columns, on one scale. The more lists, the fewer words of each."""
    count = len(lists) if len(lists) <= MOST_LISTS else PICKED_LISTS
    depth = 20 if count <= 2 else 10 if count <= 8 else 5 if count <= 24 else 3
    columns = 2 if count == 4 else min(count, 3 if count <= 9 else 4)
    shown = [(name, rows.head(depth)) for name, rows in list(lists.items())[:count]]
    lines_per_list = max(len(rows) for _, rows in shown) + 2  # with its heading and a gap
    lines = math.ceil(count / columns) * lines_per_list - 1
    width = max(WIDTH, COLUMN_WIDTH * columns)
    remark = "" if count == len(lists) else f"the first {count} of {len(lists):,} lists"
    canvas.start(title, remark, height=LINE_HEIGHT * lines, width=width)
    terms = {term: canvas.label(term, width / columns / 2) for _, rows in shown for term in rows["term"]}
    widest = max(canvas.text_width(term, SMALL) for term in terms.values())
    reach = 1.05 * max(rows["weight"].abs().max() for _, rows in shown) or 1
    for column, axes in enumerate(canvas.panels(1, columns, "weight", [""] * columns, grid=None)):
        axes.spines["left"].set_visible(False)
        axes.set_xlim(0, reach)
        names = [""] * lines
        for top, (name, rows) in zip(range(0, lines, lines_per_list), shown[column::columns], strict=False):
            heading = canvas.label(name, (width / columns - 0.35) / BOLDER)
            canvas.write_beside(axes, top, heading, indent=widest, size=SMALL, weight="bold", in_layout=top == 0)
            names[top + 1 : top + 1 + len(rows)] = [terms[term] for term in rows["term"]]
            colours = [COLOURS[int(weight < 0)] for weight in rows["weight"]]
            canvas.bars(axes, range(top + 1, top + 1 + len(rows)), rows["weight"].abs(), colours)
        canvas.name_rows(axes, names)
