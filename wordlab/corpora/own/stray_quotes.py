"""Two stray quotes make one cell of all the rows between them. This tells such a cell from a text of several lines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from wordlab.corpora.cells import shape
from wordlab.corpora.own.columns import GridRow, Source
from wordlab.corpora.own.headers import Grid, column_of, filled
from wordlab.runtime.errors import WordlabError

MOST = 0.75


@dataclass
class StrayQuotes:
    separator: str
    width: int
    plain_rows: Callable[[], Grid]  # rows of one line each, which show what each column holds
    source: Source

    @cached_property
    def _shapes(self) -> list[set[str]]:
        rows = self.plain_rows()
        return [set(map(shape, column_of(rows, position))) for position in range(self.width)]

    def rows_in(self, line: int, cells: list[str]) -> list[GridRow]:
        """The rows that a record of several lines really is: as a rule, just itself."""
        if self.width == 1:  # there is no other column to tell by
            self.source.counts["Quoted texts of several lines, each read as one (--no-quotes divides them)"] += 1
            return [(line, cells)]
        written = self.separator.join('"' + cell.replace('"', '""') + '"' if "\n" in cell else cell for cell in cells)
        if written.count(self.separator) < 2 * (self.width - 1):
            return [(line, cells)]
        lines = [(number, text.split(self.separator)) for number, text in enumerate(written.split("\n"), line) if text]
        rows = [row for _, row in lines if len(row) == self.width]
        if len(rows) < max(2, MOST * len(lines)):
            return [(line, cells)]
        like_rows = self._like_rows(rows, [at for at, cell in enumerate(cells[: self.width]) if "\n" not in cell])
        rare_separator = self.separator not in ",;"  # such as a tab, which prose seldom holds
        if like_rows and rare_separator:
            self.source.counts["Rows between two stray quotes, read as rows (--quotes makes them one)"] += len(lines)
            return lines
        if like_rows or (rare_separator and all(filled(row) == self.width for row in rows)):
            raise WordlabError(
                f"{self.source.place(line)} opens a quote that closes on line {lines[-1][0]}, but the lines between "
                "look like rows. If they are, use --no-quotes. If they are one text, use --quotes "
                "(quotes: false or true in params.yaml)."
            )
        return [(line, cells)]

    def _like_rows(self, rows: Grid, positions: list[int]) -> bool:
        """Whether, in some column, the lines hold what other rows hold there: a known label, a number, a code."""
        return any(
            sum(shape(row[at]) in self._shapes[at] for row in rows) >= max(2, MOST * len(rows)) for at in positions
        )
