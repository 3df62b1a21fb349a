"""A table of text cells, written as Markdown or as LaTeX. Whatever a cell holds stays plain text."""

import re
from collections.abc import Iterable, Sequence

# An underscore inside a word, as in a study's name, is not emphasis.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},  # after the end of a row, LaTeX would take these for options
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "−": "$-$",
    }
)
_FIGURE = re.compile(r"[-+]?\d[\d,.e+-]*( (to|±) [-+]?\d[\d,.e+-]*)?|-")
LONGEST_UNWRAPPED = 32  # characters
ROWS_ON_A_PAGE = 30


def markdown_text(value: object) -> str:
    return _MARKDOWN.sub(lambda match: f"\\{match[0]}", " ".join(str(value).split()))


def latex_text(value: object) -> str:
    return " ".join(str(value).split()).translate(_LATEX)


class Table:
    """A header and rows. A table without rows is false, so that a page can leave its section out."""

    def __init__(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.header = list(header)
        self.rows = [["-" if cell in (None, "") else str(cell) for cell in row] for row in rows]

    def __bool__(self) -> bool:
        return bool(self.rows)

    def markdown(self) -> str:
        header, *body = ([markdown_text(cell) for cell in row] for row in [self.header, *self.rows])
        return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *body])

    def latex(self) -> str:
        """A `tabular` with the rules of the package booktabs, or a `longtable` if it would not fit on a page."""
        environment = "longtable" if len(self.rows) > ROWS_ON_A_PAGE else "tabular"
        header, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in [self.header, *self.rows])
        columns = "".join(map(_alignment, zip(*self.rows, strict=True)))
        lines = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([rf"\begin{{{environment}}}{{{columns}}}", *lines, rf"\end{{{environment}}}"])


def _alignment(cells: Sequence[str]) -> str:
    if all(map(_FIGURE.fullmatch, cells)):
        return "r"
    return r"p{0.28\linewidth}" if max(map(len, cells)) > LONGEST_UNWRAPPED else "l"
