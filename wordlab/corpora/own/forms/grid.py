"""The rows below the header of a delimited file or a sheet, without those that are plainly not data."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Any

from wordlab.corpora.own.base import Chunk, Place, Source, Table
from wordlab.corpora.own.forms.header_rows import OPENING_ROWS, further_header_rows
from wordlab.corpora.own.forms.headers import filled
from wordlab.corpora.own.forms.totals import without_totals
from wordlab.runtime.errors import WordlabError

ABOVE_HEADER = "Rows above the header, left out"
Rows = tuple[list[Place], list[list[Any]]]


def read_grid(batches: Iterable[Rows], header: list[str], unit: str, source: Source) -> Table:
    """`batches` start just below the row of names. Their rows may be shorter or longer than it."""
    added = ["text"] if source.options.no_header and len(header) == 1 else []
    table = Table(source, unit, header, (), added)
    text_position = min(table.position(table.columns[0]), len(header) - 1)
    stream = _below_header(iter(batches), header, table)
    if filled(header) > 1:  # in a table of one column, a blank row is an empty text and nothing is summed
        stream = (rows for batch in stream if (rows := _without_fillers(*batch, text_position, table))[0])
        stream = without_totals(stream, text_position, table)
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


def _evened(places: list[Place], rows: list[list[Any]], table: Table) -> Rows:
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


def _without_fillers(places: list[Place], rows: list[list[Any]], text_position: int, table: Table) -> Rows:
    """Leaves out blank rows, and the repeats of the header that files have when they were joined end to end."""

    def names(row: Sequence[Any]) -> list[str]:
        return [str(cell).strip('\ufeff" ') for cell in row]

    header = names(table.header)
    # Such a row has no text, or the column's name in place of one. Looking at that cell alone keeps this quick.
    longest = len(header[text_position]) + len('\ufeff"" ')
    texts = (str(row[text_position]) for row in rows)
    suspects = [index for index, text in enumerate(texts) if len(text) <= longest or text.isspace()]
    repeats = {index for index in suspects if names(rows[index]) == header}
    table.log.counts["Repeats of the header, left out"] += len(repeats)
    if not (fillers := repeats.union(index for index in suspects if not filled(rows[index]))):
        return places, rows
    keep = [index not in fillers for index in range(len(rows))]
    return list(compress(places, keep)), list(compress(rows, keep))
