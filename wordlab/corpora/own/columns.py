"""What a caller asks of a file, what it gets back, and how column names are matched."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordlab.runtime.errors import WordlabError, choices

# A header may stand this far below titles and blank rows.
HEADER_ROWS = 50
NAMES_SHOWN = 40
LONGEST_NAME = 1000  # a row tried as the header may hold a whole book

Cell = str | list[str]
# Where the row stands in its file, and its cells: the wanted columns in order, then the id.
Row = tuple[int | str, list[Any]]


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


@dataclass
class Source:
    """An opened file. `rows` can be read once; the fields below it are complete after that."""

    name: str
    unit: str = "line"
    columns: Sequence[str] = ()
    rows: Iterator[Row] = iter(())
    encodings: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)  # counts and rules, never content

    def place(self, where: int | str) -> str:
        return f"{self.name}, {self.unit} {where}"


@dataclass(frozen=True)
class Header:
    columns: Sequence[str]
    # Of the wanted columns and then the id, which is None when the file has none.
    positions: list[int | None]


def fold(name: str) -> str:
    """The form in which spellings that differ only by case or spaces are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def match_header(names: Sequence[str], request: Request, file: str) -> Header | None:
    folded = [fold(name[:LONGEST_NAME]) for name in names]

    def position(column: str) -> int:
        alike = [number for number, name in enumerate(folded) if name == fold(column)]
        found = [number for number in alike if names[number] == column] or alike
        if len(found) > 1:
            raise WordlabError(f"{file} has {len(found)} columns called '{column}'. Rename all but one.")
        return found[0]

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


def missing_column(rows: Iterable[Sequence[str]], request: Request, file: str) -> MissingColumn:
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
    column = absent(names)[0]
    shown = [repr(name[:40])[1:-1] for name in names[:NAMES_SHOWN]]
    hint = " If it is UTF-16, give the encoding utf-16-le." if "\0" in "".join(names) else ""
    return MissingColumn(f"{file} has no column '{column}'. {choices(column, shown)}{hint}")


def pick_rows(rows: Iterable[tuple[int, list[str]]], names: list[str], header: Header, source: Source) -> Iterator[Row]:
    """The wanted cells of a grid's rows, without blank rows and repeats of the header."""
    width = len(names)
    # In a table of one column, a blank row is an empty text.
    single = sum(bool(name.strip()) for name in names) == 1
    positions = [-1 if position is None else position for position in header.positions]
    for where, cells in rows:
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and "".join(cells[width:]).strip():
            raise WordlabError(
                f"{source.place(where)} has {len(cells)} cells, but the header has {width}. "
                "Put a text that holds the separator or a line break in double quotes."
            )
        cells.append("")  # stands in for a missing id
        picked = [cells[position].strip() for position in positions]
        if single or (cells[:width] != names and (picked[0] or "".join(cells).strip())):
            yield where, picked


def as_cell(value: Any) -> Cell:
    """A typed value as a person would have written it."""
    if isinstance(value, str):
        return value.strip()
    if value is None or value != value:
        return ""
    if isinstance(value, list):
        return [as_text(as_cell(item)) for item in value]
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else " ".join(cell)
