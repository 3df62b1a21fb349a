"""What `wordlab label` adds to the report: a figure and a section."""

from pathlib import Path
from typing import TYPE_CHECKING

from wordlab.report.parts import ReportParts

if TYPE_CHECKING:
    import pandas as pd

    from wordlab.report.figures.canvas import Canvas


def score_as_labels_grow(canvas: "Canvas", table: "pd.DataFrame") -> None:
    from wordlab.report.figures.style import look

    canvas.start("Score as labels grow", "the quick model, with its 95% interval")
    axes, style = canvas.axes("labels", table["metric"].iloc[0]), look(0)
    axes.fill_between(table["labels"], table["low"], table["high"], color=style["color"], alpha=0.15, linewidth=0)
    axes.plot(table["labels"], table["value"], **style)


PARTS = ReportParts(
    "labelling",
    display_names={"labelling": "score as labels grow"},
    figures=lambda: {"labelling": score_as_labels_grow},
    templates=Path(__file__).parent / "templates",
)
