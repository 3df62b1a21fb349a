"""From the rows below a header, in a delimited file or a sheet, to the wanted cells of the rows that are data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from wordlab.corpora.cells import ERROR_TEXTS, FAILED, original
from wordlab.corpora.own.columns import FullRow, GridRow, Header, Request, Source
from wordlab.corpora.own.header_rows import extra_header_rows, may_be_header
from wordlab.corpora.own.headers import column_of, filled
from wordlab.corpora.own.totals import TotalsFilter
from wordlab.runtime.errors import WordlabError

# The habits of each column are taken from this many rows.
OPENING_ROWS = 200
ABOVE_HEADER = "Rows above the header, left out"
MORE_HEADER = "Further header rows, left out (--header-rows 1 keeps them)"
ERROR_CELLS = "Cells with a spreadsheet's error such as #N/A, taken as empty"
ROUNDED_IDS = "A spreadsheet seems to have rounded the long ids. To keep every digit, store them as text."
# What a spreadsheet leaves of a number of over 15 digits: 1.29403E+18 in an export, or zeros at its end.
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+[1-9]\d|\d{15}0+")


def read_grid(rows: Iterable[GridRow], names: list[str], header: Header, request: Request, source: Source) -> None:
    more_header = (request.header_rows or 1) - 1
    body = _even_rows(islice(rows, more_header, None), names, source)
    head = list(islice(body, OPENING_ROWS))
    if request.header_rows is None and not request.no_header:
        more_header = _count_header_rows(head, names, source)
        head = head[more_header:]
    source.counts[MORE_HEADER] += more_header
    ids = column_of([cells for _, cells in head], position) if (position := header.positions[-1]) is not None else []
    if 2 * sum(bool(_ROUNDED_ID.fullmatch(each)) for each in ids) > len(ids):
        source.notes.append(ROUNDED_IDS)
    data: Iterable[GridRow] = chain(head, body)
    if request.totals is not False and len(names) > 1:
        data = TotalsFilter(header.positions[0] or 0, bool(request.totals), source).data_rows(head, body)
    source.columns, source.header = header.columns, names
    source.full_rows = _pick(data, header, request.all_columns, source)


def _count_header_rows(head: list[GridRow], names: list[str], source: Source) -> int:
    opening = [cells for _, cells in head]
    count = extra_header_rows(names, opening)
    if not count and opening and may_be_header(opening[0], opening[1:]):
        raise WordlabError(
            f"{source.place(head[0][0])} is unlike the rows below it, and may be part of the header. If it is, use "
            "--header-rows 2 (or more). If it is data, use --header-rows 1 (header_rows in params.yaml)."
        )
    return count


def _even_rows(rows: Iterable[GridRow], names: list[str], source: Source) -> Iterator[GridRow]:
    """Rows as wide as the header, without blank ones and repeats of the header."""
    width = len(names)
    single = filled(names) == 1  # in a table of one column, a blank row is an empty text
    last_name, repeat = names[-1], [names[0].strip('"'), *names[1:]]
    for row in rows:
        where, cells = row
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width:
            if filled(cells[width:]):
                raise WordlabError(
                    f"{source.place(where)} has {len(cells)} cells, but the header has {width}. "
                    "Put a text that holds the separator or a line break in double quotes."
                )
            del cells[width:]
        # Files that were joined end to end repeat the header, each time with its byte-order mark.
        if not single and cells[-1] == last_name and [cells[0].strip('\ufeff"'), *cells[1:]] == repeat:
            source.counts["Repeats of the header, left out"] += 1
        elif single or cells[0].strip() or filled(cells):
            yield row


def _pick(rows: Iterable[GridRow], header: Header, all_columns: bool, source: Source) -> Iterator[FullRow]:
    positions = [position for position in header.positions if position is not None]
    lacks_id = header.positions[-1] is None
    everything: Sequence[object] = ()
    for where, cells in rows:
        picked = [cells[position].strip() for position in positions]
        if not ERROR_TEXTS.isdisjoint(picked):
            source.counts[ERROR_CELLS] += sum(cell in ERROR_TEXTS for cell in picked)
            picked = [FAILED if cell in ERROR_TEXTS else cell for cell in picked]
        if lacks_id:
            picked.append("")
        if all_columns:
            everything = original(cells)
        yield where, picked, everything
