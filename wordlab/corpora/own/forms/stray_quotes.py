"""Two stray quotes make one cell of all the rows between them. This tells such a cell from a text of several lines."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from wordlab.corpora.cells import shape
from wordlab.corpora.own.base import Rows, Source
from wordlab.corpora.own.forms.headers import Grid, column_of, filled
from wordlab.runtime.errors import WordlabError

MOST = 0.75
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass
class StrayQuotes:
    separator: str
    width: int
    opening: Grid  # the file's first rows, which show what each column holds
    source: Source

    def undo(self, starts: list[int], rows: list[list[str]]) -> Rows:
        """`starts` has the first line of each row, and then the line after the last."""
        places: list[int] = []
        kept: list[list[str]] = []
        done = 0
        for index in [index for index, (start, end) in enumerate(pairwise(starts)) if end - start > 1]:
            for line, cells in self._rows_in(starts[index], rows[index]):
                places += [*starts[done:index], line]
                kept += [*rows[done:index], cells]
                done = index + 1
        return places + starts[done:-1], kept + rows[done:]

    def _rows_in(self, line: int, cells: list[str]) -> list[tuple[int, list[str]]]:
        """The rows that a record of several lines really is. As a rule it is one row, and the list is empty."""
        counts = self.source.log.counts
        if self.width == 1:  # there is no other column to tell by
            counts["Quoted texts of several lines, each read as one (--no-quotes divides them)"] += 1
            return []
        if "".join(cells).count(self.separator) + len(cells) < 2 * self.width - 1:  # too few for two rows
            return []
        is_plain = ["\n" not in cell and "\r" not in cell for cell in cells]
        quoted = (
            cell if plain else '"' + cell.replace('"', '""') + '"' for cell, plain in zip(cells, is_plain, strict=True)
        )
        written = self.separator.join(quoted)
        lines = [(at, text.split(self.separator)) for at, text in enumerate(_LINE_END.split(written), line) if text]
        rows = [row for _, row in lines if len(row) == self.width]
        if len(rows) < max(2, MOST * len(lines)):
            return []
        like_rows = any(self._are_usual(rows, at) for at, plain in enumerate(is_plain[: self.width]) if plain)
        rare_in_prose = self.separator not in ",;"  # such as a tab
        if like_rows and rare_in_prose:
            counts["Rows between two stray quotes, read as rows (--quotes makes them one)"] += len(lines)
            return lines
        if like_rows or (rare_in_prose and all(filled(row) == self.width for row in rows)):
            raise WordlabError(
                f"{self.source.name}, line {line} opens a quote that closes on line {lines[-1][0]}, but the lines "
                "between look like rows. If they are, use --no-quotes. If they are one text, use --quotes "
                "(quotes: false or true in params.yaml)."
            )
        return []

    def _are_usual(self, rows: Grid, position: int) -> bool:
        """Whether the lines hold in this column what other rows hold there: a known label, a number, a code."""
        return sum(shape(row[position]) in self._shapes[position] for row in rows) >= max(2, MOST * len(rows))

    @cached_property
    def _shapes(self) -> list[set[str]]:
        rows = [cells for cells in self.opening if not _LINE_END.search("".join(cells))]
        return [set(map(shape, column_of(rows, position))) for position in range(self.width)]
