"""The corpus table: what every reader writes and every later stage reads."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, Self

import pyarrow as pa
import pyarrow.parquet as pq

from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.files import read_json, sha256_of, write_json
from wordlab.runtime.layout import SIDE_FILES

# `split` is train, test or score (scored, never trained or tested on); null when the source gives none.
# A reader may add columns of its own, such as a title or a category.
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("text", pa.large_string()),
        ("labels", pa.list_(pa.string())),
        ("target", pa.float64()),
        ("split", pa.string()),
        ("group", pa.string()),
    ]
)
# An optional column of booleans: false for a row whose label may teach a model, but not measure it.
MEASURES = "measures"
BATCH_CHARACTERS = 16_000_000
BATCH_ROWS = 50_000


@dataclass
class CorpusInfo:
    """What a corpus is. A reader fills it in while its rows are being written."""

    source: str = ""
    origin: Literal["real", "subset", "made"] = "real"
    private: bool = False  # the user's own: no word of it may reach a tracked file
    offensive: bool = False
    multilabel: bool = False
    classes: list[str] = field(default_factory=list)  # their order, where the source has one
    cleaning: dict[str, Any] = field(default_factory=dict)  # what `clean.cleaner` needs to repeat it
    notes: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)  # counts that join the study's metrics

    @property
    def text_columns(self) -> list[str]:
        """As the source's own header names them."""
        return self.facts.get("text_columns", ["text"])


def write_corpus(
    folder: Path, rows: Iterable[dict[str, Any]], about: CorpusInfo, extra: Sequence[pa.Field] = ()
) -> None:
    """Stream rows into `folder`, in row groups small enough to be read one at a time."""
    write_tables(folder, _in_tables(rows, pa.schema([*SCHEMA, *extra])), about)


def _in_tables(rows: Iterable[dict[str, Any]], schema: pa.Schema) -> Iterator[pa.Table]:
    batch: list[dict[str, Any]] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row["text"])
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_ROWS:
            yield pa.Table.from_pylist(batch, schema)
            batch, size = [], 0
    yield pa.Table.from_pylist(batch, schema)


def write_tables(folder: Path, tables: Iterator[pa.Table], about: CorpusInfo) -> None:
    """Each table becomes a row group. There must be at least one, though it may have no rows."""
    table = next(tables)
    with pq.ParquetWriter(
        folder / "table.parquet", table.schema, compression="lz4", use_dictionary=False, write_statistics=False
    ) as writer:
        while table is not None:
            if len(table):
                writer.write_table(table)
            table = next(tables, None)
    write_json(folder / "about.json", asdict(about))


class Corpus(ABC):
    """The one table that every study reads, wherever its rows came from."""

    @property
    @abstractmethod
    def about(self) -> CorpusInfo: ...

    @property
    @abstractmethod
    def rows(self) -> pa.Table:
        """Every column but the text."""

    @property
    @abstractmethod
    def digest(self) -> str:
        """A digest of the whole table, for keeping what was made from it."""

    @abstractmethod
    def batches(self, column: str = "text") -> Iterator[pa.Array]:
        """One column, some rows at a time."""

    @abstractmethod
    def texts(self, rows: Iterable[int]) -> list[str]:
        """The texts of a few rows, in the order asked."""

    def side_file(self, name: str) -> Path | None:
        """A file that the corpus's source left beside the table, such as a lexicon."""
        return None


@dataclass
class StoredCorpus(Corpus):
    """What `write_corpus` wrote. Texts are read a row group at a time, so the corpus need not fit in memory."""

    folder: Path

    @cached_property
    def about(self) -> CorpusInfo:
        return CorpusInfo(**read_json(self.folder / "about.json"))

    @cached_property
    def rows(self) -> pa.Table:
        file = self._open()
        return file.read([name for name in file.schema_arrow.names if name != "text"])

    @cached_property
    def digest(self) -> str:
        return sha256_of(self._table)

    def batches(self, column: str = "text") -> Iterator[pa.Array]:
        file = self._open()
        _check_column(f"Corpus {self.folder.name}", column, file.schema_arrow.names)
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, [column]).column(0).combine_chunks()

    def texts(self, rows: Iterable[int]) -> list[str]:
        asked = [int(row) for row in rows]
        file, by_row, start = self._open(), {}, 0
        for group in range(file.num_row_groups):
            end = start + file.metadata.row_group(group).num_rows
            if here := [row for row in asked if start <= row < end]:
                texts = file.read_row_group(group, ["text"]).column(0)
                by_row.update({row: texts[row - start].as_py() for row in here})
            start = end
        return [by_row[row] for row in asked]

    def side_file(self, name: str) -> Path | None:
        return file if (file := self.folder / SIDE_FILES / name).exists() else None

    @property
    def column_names(self) -> list[str]:
        return self._open().schema_arrow.names

    def in_memory(self) -> "InMemoryCorpus":
        return InMemoryCorpus(self._open().read(), self.about)

    def _open(self) -> pq.ParquetFile:
        return pq.ParquetFile(self._table)

    @property
    def _table(self) -> Path:
        path = self.folder / "table.parquet"
        if not path.exists():
            raise WordlabError(f"Corpus {self.folder.name} has not been built yet. Run: dvc repro")
        return path


class InMemoryCorpus(Corpus):
    """A corpus that is on no disk. Its table has the columns of `SCHEMA`, and perhaps more."""

    def __init__(self, table: pa.Table, about: CorpusInfo) -> None:
        self.table, self._about = table, about

    @classmethod
    def from_rows(cls, rows: Iterable[dict[str, Any]], about: CorpusInfo, extra: Sequence[pa.Field] = ()) -> Self:
        """Takes what `write_corpus` takes."""
        return cls(pa.Table.from_pylist(list(rows), pa.schema([*SCHEMA, *extra])), about)

    @property
    def about(self) -> CorpusInfo:
        return self._about

    @property
    def rows(self) -> pa.Table:
        return self.table.drop_columns("text")

    @cached_property
    def digest(self) -> str:
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, self.table.schema) as writer:
            writer.write_table(self.table)
        return sha256(stream.getvalue()).hexdigest()

    def batches(self, column: str = "text") -> Iterator[pa.Array]:
        _check_column("The table", column, self.table.column_names)
        return (batch.column(0) for batch in self.table.select([column]).to_batches(BATCH_ROWS))

    def texts(self, rows: Iterable[int]) -> list[str]:
        return self.table["text"].take(pa.array(map(int, rows), pa.int64())).to_pylist()


def _check_column(owner: str, column: str, columns: list[str]) -> None:
    if column not in columns:
        raise WordlabError(f"{owner} has no column '{column}'. {choices(column, columns)}")
