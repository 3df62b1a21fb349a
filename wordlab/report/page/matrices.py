"""Heat maps as tables. A picture that scrolls takes its row names out of sight, and a table can keep them in view."""

from collections.abc import Mapping, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from wordlab.report.figures.matrix_rows import matrix_classes
from wordlab.report.figures.style import MOST_ROWS
from wordlab.report.page.shading import LEVELS
from wordlab.report.results import Row


class Cell(NamedTuple):
    text: str
    level: int  # how deeply it is shaded


class Matrix(NamedTuple):
    """A square table whose rows and columns have the same names."""

    caption: str
    names: list[str]
    rows: list[list[Cell]]


def confusion_matrix(table: Sequence[Row]) -> Matrix:
    names, remark = matrix_classes([(row["actual"], row["predicted"], row["count"]) for row in table])
    cells = {(row["actual"], row["predicted"]): _cell(row["count"], row["share"]) for row in table if row["count"]}
    return _square(f"Confusion matrix: {remark}. Rows are actual classes, and columns predicted ones.", names, cells)


def similarity_matrix(table: Sequence[Row]) -> Matrix:
    names = list(dict.fromkeys(row[side] for side in "ab" for row in table))[:MOST_ROWS]
    cells = {}
    for row in table:
        cells[row["a"], row["b"]] = cells[row["b"], row["a"]] = _cell(round(100 * row["cosine"]), row["cosine"])
    return _square("Similar documents: the cosine of each pair, in percent.", names, cells)


def _cell(number: int, share: float) -> Cell:
    # On a square-root scale, as in the figure, so that a few percent still show beside the diagonal.
    return Cell(f"{number:,}", ceil(LEVELS * sqrt(min(max(share, 0), 1))))


def _square(caption: str, names: list[str], cells: Mapping[tuple[str, str], Cell]) -> Matrix:
    return Matrix(caption, names, [[cells.get((row, column), Cell("", 0)) for column in names] for row in names])
