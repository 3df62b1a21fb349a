"""CSV and its relatives: finding the separator and the header, then streaming the rows."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from wordlab.corpora.limits import DOCUMENT_BYTES
from wordlab.corpora.own.columns import (
    HEADER_ROWS,
    Header,
    Request,
    Source,
    match_header,
    missing_column,
    pick_rows,
)
from wordlab.corpora.own.streams import too_long
from wordlab.runtime.errors import WordlabError

# A table of one column has no separator, and its commas are text. This noncharacter stands for none.
NO_SEPARATOR = "\uffff"
SEPARATORS = (NO_SEPARATOR, ",", "\t", ";", "|")

csv.field_size_limit(DOCUMENT_BYTES)


@dataclass
class _Layout:
    separator: str
    names: list[str]
    header: Header
    line: int  # the header's last
    fits: bool  # most rows are as wide as the header, which a title is not


def _reader(lines: Iterable[str], separator: str, quotes: bool = True, strict: bool = False) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=True)


def _find_layout(head: list[str], request: Request, name: str) -> _Layout:
    layouts, seen = [], []
    for separator in SEPARATORS:
        reader = _reader(head, separator, request.quotes is not False)
        rows = [(reader.line_num, cells) for cells in islice(reader, HEADER_ROWS) if cells]
        widths = Counter(len(cells) for _, cells in rows)
        for line, cells in rows:
            fits = 2 * widths[len(cells)] > len(rows)
            # Where plain text is welcome too, a line of prose that holds the word "text" is no header.
            prose = f"{separator} " in head[line - 1] and not (fits and len(rows) > 1)
            if (header := match_header(cells, request, name)) is None:
                seen.append((line, cells))
            elif not (request.headerless and (prose or (len(cells) == 1 and line > rows[0][0]))):
                layouts.append(_Layout(separator, cells, header, line, fits))
    if not layouts:
        seen.sort(key=lambda row: (row[0], -len(row[1])))
        raise missing_column([cells for _, cells in seen], request, name)
    return max(layouts, key=lambda layout: (layout.fits * len(layout.names), -layout.line, len(layout.names)))


def _obeys_quoting(lines: list[str], separator: str, complete: bool) -> bool:
    reader = _reader(lines, separator, strict=True)
    try:
        for _ in reader:
            pass
    except csv.Error:
        return not complete and reader.line_num == len(lines)
    return True


def _numbered(reader: Any, offset: int, source: Source) -> Iterator[tuple[int, list[str]]]:
    start = offset + 1
    try:
        for cells in reader:
            yield start, cells
            start = offset + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(source.place(start)) from None
        raise WordlabError(
            f"{source.place(start)}: a quoted cell is not closed properly. Double each quote inside such a cell, "
            "or, if this file does not quote its cells, use --no-quotes (quotes: false in params.yaml)."
        ) from None


def read_delimited(head: list[str], rest: Iterator[str], request: Request, source: Source) -> None:
    layout = _find_layout(head, request, source.name)
    body = head[layout.line :]
    quotes = request.quotes
    following = list(islice(rest, 1))
    if quotes is None:
        # Tab-separated files come in two kinds: quoted like CSV, or with quotes as ordinary characters.
        either = layout.separator in ("\t", NO_SEPARATOR)
        quotes = not either or _obeys_quoting(body, layout.separator, complete=not following)
    reader = _reader(chain(body, following, rest), layout.separator, quotes, strict=True)
    source.columns = layout.header.columns
    source.rows = pick_rows(_numbered(reader, layout.line, source), layout.names, layout.header, source)
