"""The rows below the header of a delimited file or a sheet, without those that are plainly not data."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple, cast

from wordlab.corpora.own.base import Chunk, Place, Rows, Source, Table
from wordlab.corpora.own.forms.header_rows import OPENING_ROWS, further_header_rows
from wordlab.corpora.own.forms.headers import filled
from wordlab.corpora.own.forms.totals import TotalsFinder
from wordlab.runtime.errors import WordlabError

ABOVE_HEADER = "Rows above the header, left out"
SHORT_TEXT = 20
_AROUND_A_NAME = '\ufeff" \t\r\n'


class _Sifted(NamedTuple):
    places: Sequence[Place]
    rows: list[list[Any]]
    short_texts: dict[int, str]  # by row. Any row that is not data has one, so only these need a closer look


def read_grid(batches: Iterable[Rows], header: list[str], unit: str, source: Source) -> Table:
    """`batches` start just below the row of names. Their rows may be shorter or longer than it."""
    added = ["text"] if source.options.no_header and len(header) == 1 else []
    table = Table(source, unit, header, (), added)
    text_position = min(table.position(table.columns[0]), len(header) - 1)
    stream = _below_header(iter(batches), header, table)
    if filled(header) > 1:  # in a table of one column, a blank row is an empty text and nothing is summed
        stream = _data_rows(stream, text_position, table)
    table.chunks = (Chunk.of_rows(places, [row * 2 for row in rows] if added else rows) for places, rows in stream)
    return table


def _below_header(batches: Iterator[Rows], header: list[str], table: Table) -> Iterator[Rows]:
    """Rows as wide as the header. The first batch is read at once, so that a doubt about it comes before any output."""
    options = table.source.options
    places, rows = next(batches, ([], []))
    count = (options.header_rows or 1) - 1
    if options.header_rows is None and not options.no_header:
        opening = [list(map(str, row)) for row in _evened(places[:OPENING_ROWS], rows[:OPENING_ROWS], table)[1]]
        count = further_header_rows(header, opening, places, table)
    table.log.counts["Further header rows, left out (--header-rows 1 keeps them)"] += count
    return (_evened(*batch, table) for batch in chain([(places[count:], rows[count:])], batches) if batch[0])


def _evened(places: Sequence[Place], rows: list[list[Any]], table: Table) -> Rows:
    width = len(table.header)
    if set(map(len, rows)) == {width}:
        return places, rows
    for place, row in zip(places, rows, strict=True):
        if filled(row[width:]):
            raise WordlabError(
                f"{table.place(place)} has {len(row)} cells, but the header has {width}. "
                "Put a text that holds the separator or a line break in double quotes."
            )
    return places, [row[:width] + [""] * (width - len(row)) for row in rows]


def _data_rows(batches: Iterator[Rows], text_position: int, table: Table) -> Iterator[Rows]:
    """Each batch waits for the next, since only then is it known whether it closes the table."""
    finder = TotalsFinder(table, text_position)
    sifted = (_without_fillers(*batch, text_position, table) for batch in batches)
    for current, following in pairwise(chain((each for each in sifted if each.rows), [None])):
        places, rows, short_texts = cast(_Sifted, current)
        totals = finder.among(places, rows, short_texts, is_last=following is None)
        table.log.counts["Rows of totals, left out (--no-totals keeps them)"] += len(totals)
        if len(totals) < len(rows):
            yield _without(totals, places, rows)


def _without_fillers(places: Sequence[Place], rows: list[list[Any]], text_position: int, table: Table) -> _Sifted:
    """Leaves out blank rows, and the repeats of the header that files have when they were joined end to end."""

    def names(row: Sequence[Any]) -> list[str]:
        return [str(cell).strip(_AROUND_A_NAME) for cell in row]

    header = names(table.header)
    longest = len(header[text_position]) + SHORT_TEXT
    short = {index: text for index, row in enumerate(rows) if len(text := str(row[text_position])) <= longest}
    suspects = [index for index, text in short.items() if text.strip(_AROUND_A_NAME) in ("", header[text_position])]
    repeats = {index for index in suspects if names(rows[index]) == header}
    table.log.counts["Repeats of the header, left out"] += len(repeats)
    if fillers := repeats.union(index for index in suspects if not filled(rows[index])):
        return _without_fillers(*_without(fillers, places, rows), text_position, table)
    return _Sifted(places, rows, short)


def _without(indices: set[int], places: Sequence[Place], rows: list[list[Any]]) -> Rows:
    if not indices:
        return places, rows
    keep = [index not in indices for index in range(len(rows))]
    return list(compress(places, keep)), list(compress(rows, keep))
