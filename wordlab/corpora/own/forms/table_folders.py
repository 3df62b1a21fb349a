"""A folder of tables, such as monthly exports or the shards of a data set, read as one table."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordlab.corpora.cells import fold
from wordlab.corpora.own.base import Chunk, Source, Table
from wordlab.corpora.own.columns import position_of
from wordlab.corpora.own.forms.folders import FolderListing
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

OpenFile = Callable[[Path, Source], AbstractContextManager[Table]]


@contextmanager
def open_tables(listing: FolderListing, source: Source, open_file: OpenFile) -> Iterator[Table]:
    """The columns are those of the first table. Where it lacks them, file, folder and split come from each path."""
    listing.report_unread(listing.tables, source)
    splits = listing.splits_of_tables()
    from_path = ["file", *["folder"] * any("/" in file for file in listing.tables), *["split"] * bool(splits)]
    inside = [
        [column for column in columns if fold(column) not in from_path] for columns in source.options.alternatives
    ]
    options = replace(source.options, alternatives=inside, plain_text=False)

    def opened(file: str) -> AbstractContextManager[Table]:
        return open_file(listing.folder / file, Source(without_surrogates(file), options, source.log))

    def chunks_in(file: str, table: Table) -> Iterator[Chunk]:
        constants = {"file": table.name, "folder": table.name.rpartition("/")[0], "split": splits.get(file)}
        positions = _positions_in(table, first)
        for chunk in table.chunks:
            yield _aligned(chunk, table, positions, [constants[name] for name in added])

    def chunks() -> Generator[Chunk, None, None]:
        yield from chunks_in(listing.tables[0], first)
        for file in listing.tables[1:]:
            with opened(file) as table:
                yield from chunks_in(file, table)

    with opened(listing.tables[0]) as first, closing(chunks()) as stream:
        added = [name for name in from_path if not first.has(name)]
        source.log.notes.append(f"Tables in the folder, read as one: {len(listing.tables):,}.")
        yield Table(source, "file", [*first.header, *added], stream, class_names=first.class_names)


def _positions_in(table: Table, first: Table) -> Sequence[int | None]:
    """Where each column of the first table stands in another."""
    positions: Sequence[int | None] = range(len(first.header))
    if list(table.header) != list(first.header):
        positions = [position_of(name, table.header, table.name) if name else None for name in first.header]
    if table.columns != first.columns or (
        table.source.options.whole_rows and set(range(len(table.header))) - {*positions}
    ):
        raise WordlabError(f"{table.name} has other columns than {first.name}. Give these tables one at a time.")
    if any(
        table.class_names.get(at) != first.class_names.get(own) for own, at in enumerate(positions) if at is not None
    ):
        raise WordlabError(f"{table.name} numbers its classes unlike {first.name}. Save both with the same names.")
    return positions


def _aligned(chunk: Chunk, table: Table, positions: Sequence[int | None], constants: list[str | None]) -> Chunk:
    def column(position: int) -> Sequence[Any]:
        if position >= len(positions):
            return [constants[position - len(positions)]] * len(chunk.places)
        own = positions[position]
        return [None] * len(chunk.places) if own is None else chunk.column(own)

    return Chunk([table.place(where) for where in chunk.places], column)
