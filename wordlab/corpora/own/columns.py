"""What a caller asks of a file, what it gets back, and how column names are matched."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from wordlab.corpora.cells import fold
from wordlab.runtime.errors import WordlabError, choices

# A header may stand this far below titles and blank rows.
HEADER_ROWS = 50
NAMES_SHOWN = 40
LONGEST_NAME = 1000  # a row tried as the header may hold a whole book

# Where the row stands in its file, and its cells: the wanted columns in order, then the id.
Row = tuple[int | str, list[Any]]
# The same, and then every cell of the row as the file has it, if the request asks for all columns.
FullRow = tuple[int | str, list[Any], Sequence[Any]]
# A row of a delimited file or a sheet, before any column is picked.
GridRow = tuple[int, list[str]]


class MissingColumn(WordlabError):
    """No row of the file names the wanted columns."""


@dataclass(frozen=True)
class Request:
    # Lists of column names. The first list that the file has is the one read.
    alternatives: Sequence[Sequence[str]]
    id: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    lines: bool = False
    quotes: bool | None = None
    headerless: bool = False  # text without the header is taken as plain text, not refused
    usual_id: str | None = None  # without `id`: this column if there is one, else one called id
    no_header: bool = False
    header_rows: int | None = None
    separator: str | None = None
    records: str | None = None
    totals: bool | None = None
    metadata: Path | None = None
    file_column: str | None = None
    all_columns: bool = False


@dataclass
class Source:
    """An opened file. Its rows can be read once; the fields below them are complete after that."""

    name: str
    unit: str = "line"  # what a row's place in the file counts
    columns: Sequence[str] = ()  # the wanted ones
    header: Sequence[str] = ()  # all that the file has, in its order
    full_rows: Iterator[FullRow] = iter(())
    encodings: set[str] = field(default_factory=set)
    # What the reader decided. Git tracks these two, so they hold rules and counts, never content.
    notes: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    details: list[str] = field(default_factory=list)  # for the terminal alone, since they may name files

    @property
    def rows(self) -> Iterator[Row]:
        return map(itemgetter(0, 1), self.full_rows)

    def place(self, where: int | str) -> str:
        return f"{self.name}, {self.unit} {where}"

    def all_notes(self) -> list[str]:
        return [*self.notes, *count_notes(self.counts)]


def count_notes(counts: Mapping[str, int]) -> list[str]:
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


@dataclass(frozen=True)
class Header:
    columns: Sequence[str]
    # Of the wanted columns and then the id, which is None when the file has none.
    positions: list[int | None]


def match_header(names: Sequence[str], request: Request, file: str) -> Header | None:
    folded = [fold(name[:LONGEST_NAME]) for name in names]

    def position(column: str) -> int:
        alike = [number for number, name in enumerate(folded) if name == fold(column)]
        matches = [number for number in alike if names[number] == column] or alike
        if len(matches) > 1:
            raise WordlabError(f"{file} has {len(matches)} columns called '{column}'. Rename all but one.")
        return matches[0]

    if request.id and fold(request.id) not in folded:
        return None
    for columns in request.alternatives:
        if all(fold(column) in folded for column in columns):
            ids = [name for name in (request.id, request.usual_id, "id") if name and fold(name) in folded]
            identifier = position(ids[0]) if ids else None
            return Header(columns, [*map(position, columns), identifier])
    return None


def require_header(names: Sequence[str], request: Request, file: str) -> Header:
    header = match_header(names, request, file)
    if header is None:
        raise missing_column([names], request, file)
    return header


def missing_column(rows: Iterable[Sequence[str]], request: Request, file: str, hint: str = "") -> MissingColumn:
    """The error for a file that lacks a column, listing the row that looks most like its header."""
    wanted = [*request.alternatives[0], *filter(None, [request.id])]

    def absent(names: Sequence[str]) -> list[str]:
        present = {fold(name[:LONGEST_NAME]) for name in names}
        return [column for column in wanted if fold(column) not in present]

    def unlike_a_header(names: Sequence[str]) -> tuple[int, bool]:
        return len(absent(names)), len(names) < 2

    named = [names for row in rows if (names := [name.strip() for name in row if name.strip()])]
    if not named:
        return MissingColumn(f"{file} is empty. It needs a header row and rows of text.")
    names = min(named, key=unlike_a_header)
    if not absent(names):  # the row has the words, but is prose or lies among the texts
        return MissingColumn(f"{file} seems to have no header row.{hint}")
    column = absent(names)[0]
    shown = [repr(name[:40])[1:-1] for name in names[:NAMES_SHOWN]]
    if "\0" in "".join(names):
        hint = " If it is UTF-16, give the encoding utf-16-le."
    return MissingColumn(f"{file} has no column '{column}'. {choices(column, shown)}{hint}")
