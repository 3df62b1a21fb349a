"""An opened file, and the batches of rows that it gives. Every form of file is read into these."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple, Self, TypeVar

from wordlab.corpora.cells import ERROR_TEXTS, LabelCell, as_cell, as_text, fold
from wordlab.corpora.own.columns import holds_records, matching_columns, missing_column, position_of
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError

BATCH_CHARACTERS = 4_000_000
BATCH_ROWS = 20_000
ERROR_CELLS = "Cells with a spreadsheet's error such as #N/A, taken as empty"

Place = int | str  # where a row stands in the user's file: the number of its line or row, or the name of its file
Row = TypeVar("Row")
Rows = tuple[Sequence[Place], list[list[Any]]]  # the places and the cells of some rows of a grid


@dataclass
class ReadLog:
    """What the reader decided. It is complete once every row has been read."""

    encodings: set[str] = field(default_factory=set)
    # Git tracks the next two, so they hold rules and counts, never content.
    notes: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    details: list[str] = field(default_factory=list)  # for the terminal alone, since they may name files

    def all_notes(self) -> list[str]:
        return [*dict.fromkeys(self.notes), *count_notes(self.counts)]


def count_notes(counts: Mapping[str, int]) -> list[str]:
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


@dataclass(frozen=True)
class Source:
    """A file that is to be read: its name in messages, how to read it, and where to note what was decided."""

    name: str
    options: ReadOptions
    log: ReadLog = field(default_factory=ReadLog)


class Chunk(NamedTuple):
    """Some rows as a form gives them. A column is taken out only when it is asked for."""

    places: Sequence[Place]
    column: Callable[[int], Sequence[Any]]  # from a position in the header to the values there, of any type

    @classmethod
    def of_rows(cls, places: Sequence[Place], rows: Sequence[Sequence[Any]]) -> Self:
        return cls(places, lambda position: list(map(itemgetter(position), rows)))


def batched(rows: Iterable[tuple[Place, Row]], size: Callable[[Row], int]) -> Iterator[tuple[list[Place], list[Row]]]:
    """The places and the rows of one batch after another. `size` gives a row's characters."""
    places: list[Place] = []
    batch: list[Row] = []
    characters = 0
    for place, row in rows:
        places.append(place)
        batch.append(row)
        characters += size(row)
        if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_ROWS:
            yield places, batch
            places, batch, characters = [], [], 0
    if batch:
        yield places, batch


def chunks_of(rows: Iterable[tuple[Place, Sequence[Any]]]) -> Iterator[Chunk]:
    """For rows that have a value for each column, of which the first is the text."""
    return (Chunk.of_rows(places, batch) for places, batch in batched(rows, lambda row: len(row[0])))


@dataclass
class Table:
    """An opened file that has the columns asked for. Iterating over it reads it, once, a `Batch` at a time."""

    source: Source
    unit: str  # what a row's place counts, such as line
    header: Sequence[str]
    chunks: Iterable[Chunk]
    added: Sequence[str] = ()  # columns that the reader supplies. They follow the header's, and hide their namesakes
    class_names: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by position, for columns of class numbers

    def __post_init__(self) -> None:
        options = self.source.options
        self._names = [*("" if fold(name) in self.added else name for name in self.header), *self.added]
        columns = matching_columns(self._names, options)
        if columns is None:
            raise missing_column([self._names], options, self.name)
        self.columns = columns
        self.id_column = next(filter(self.has, filter(None, [options.id, options.usual_id, "id"])), None)
        for column in columns:
            self.position(column)  # refuses a name that two columns have

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def log(self) -> ReadLog:
        return self.source.log

    def __iter__(self) -> Iterator["Batch"]:
        return (Batch(self, chunk) for chunk in self.chunks)

    def has(self, column: str) -> bool:
        return position_of(column, self._names, self.name) is not None

    def position(self, column: str) -> int:
        position = position_of(column, self._names, self.name)
        if position is None:
            raise missing_column([self._names], ReadOptions([[column]]), self.name)
        return position

    def place(self, where: Place) -> str:
        return f"{self.name}, {self.unit} {where}"


@dataclass
class Batch:
    """Some rows of a table, read by column. Every list that it returns has one item for each row."""

    table: Table
    chunk: Chunk

    def __post_init__(self) -> None:
        self._column = cache(self.chunk.column)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def places(self) -> Sequence[Place]:
        return self.chunk.places

    def values(self, column: str) -> Sequence[Any]:
        """As the file has them: strings, numbers, dates, lists or None."""
        return self._column(self.table.position(column))

    def whole_columns(self) -> list[Sequence[Any]]:
        """The values under each name of the header, untouched and with their types."""
        return [self._column(position) for position in range(len(self.table.header))]

    def texts(self, column: str) -> list[str]:
        """Each cell as a person would write it, with no space around it. A list's items are joined by spaces."""
        return self._without_errors(self._cells(column, self.values(column), as_text))

    def joined_texts(self, columns: Sequence[str]) -> list[str]:
        """The text of each row: its cells in these columns, with a blank line between them."""
        first, *others = map(self.texts, columns)
        texts = ["\n\n".join(filter(None, cells)) for cells in zip(first, *others, strict=True)] if others else first
        return [text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text for text in texts]

    def ids(self) -> list[str]:
        """Empty for a row that the file gives no id."""
        return self.texts(self.table.id_column) if self.table.id_column else [""] * len(self)

    def labels(self, column: str, use_class_names: bool = True) -> list[LabelCell]:
        """Cells for `resolve_labels`. A spreadsheet's error stays, because it does not mean that no label applies."""
        values = self.values(column)
        if names := self.table.class_names.get(self.table.position(column)):
            values = [_class_name(value, names if use_class_names else range(len(names))) for value in values]
        cells = self._cells(column, values, tuple)
        self._without_errors(cells)
        return cells

    def numbers(self, column: str) -> list[str | float]:
        """Cells for `resolve_numbers`. A value that the file stores as a number stays one, as it has no marks."""
        cells = zip(self.values(column), self.texts(column), strict=True)
        return [float(value) if text and isinstance(value, float | Decimal) else text for value, text in cells]

    def _cells(self, column: str, values: Sequence[Any], from_list: Callable[[list[str]], Any]) -> list[Any]:
        with suppress(TypeError):  # most columns hold nothing but strings
            return list(map(str.strip, values))
        cells = []
        for where, value in zip(self.places, values, strict=True):
            items = value if isinstance(value, list) else [value]
            if keys := [f"{column}.{key}" for item in items if isinstance(item, dict) for key in item]:
                raise WordlabError(f"{self.table.place(where)}: {holds_records(column, list(dict.fromkeys(keys)))}")
            if from_list is tuple and any(isinstance(item, list) for item in items):
                raise WordlabError(f"{self.table.place(where)}: the label is a list of lists. Give a plain list.")
            cell = as_cell(value)
            cells.append(from_list(cell) if isinstance(cell, list) else cell)
        return cells

    def _without_errors(self, cells: list[Any]) -> list[Any]:
        if ERROR_TEXTS.isdisjoint(cells):
            return cells
        self.table.log.counts[ERROR_CELLS] += sum(cell in ERROR_TEXTS for cell in cells)
        return ["" if cell in ERROR_TEXTS else cell for cell in cells]


def _class_name(number: Any, names: Sequence[Any]) -> Any:
    """Hugging Face's files number their classes from 0, and write -1 for a row whose label is withheld."""
    if isinstance(number, list):
        return [_class_name(item, names) for item in number]
    return None if number == -1 else names[number] if isinstance(number, int) and 0 <= number < len(names) else number


class BadCell(WordlabError):
    """A cell that cannot be read. Whoever knows where the row came from puts that before the message."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row
