"""CSV and its relatives: finding the separator and the header, then streaming the rows."""

import csv
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from wordlab.corpora.limits import DOCUMENT_BYTES
from wordlab.corpora.own.columns import (
    HEADER_ROWS,
    GridRow,
    Header,
    MissingColumn,
    Request,
    Source,
    match_header,
    missing_column,
)
from wordlab.corpora.own.grids import ABOVE_HEADER, read_grid
from wordlab.corpora.own.headers import filled, header_at, lacks_header, no_header_error, numbered_header
from wordlab.corpora.own.stray_quotes import StrayQuotes
from wordlab.corpora.own.streams import too_long
from wordlab.runtime.errors import WordlabError

# A table of one column has no separator, and its commas are text. This noncharacter stands for none.
NO_SEPARATOR = "\uffff"
# Python's reader takes one character, so this one stands in for a separator of several.
STAND_IN = "\ufffe"
SEPARATORS = (NO_SEPARATOR, ",", "\t", ";", "|")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
# Never assumed, but suggested when nothing else divides the lines evenly.
RARE_SEPARATORS = ("|||", "::", "@", "~", "^", "#", ":", "§", "¦", "¬", "$", "*", "=", "\x1f", "\x01")
CODE_FENCE = "```"
EVEN = 0.8  # the share of rows with the same width at which a character is taken to divide them

csv.field_size_limit(DOCUMENT_BYTES)


@dataclass
class _Layout:
    separator: str
    names: list[str]
    header: Header
    line: int = 0  # the header's last
    fits: bool = True  # most rows are as wide as the header, which a title is not
    rows_above: int = 0


def _reader(lines: Iterable[str], separator: str, quotes: bool = True, strict: bool = False) -> Any:
    if len(separator) > 1:
        return _LongSeparatorReader(lines, separator, quotes, strict)
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, quoting=quoting, strict=strict, skipinitialspace=True)


class _LongSeparatorReader:
    def __init__(self, lines: Iterable[str], separator: str, quotes: bool, strict: bool) -> None:
        self._separator = separator
        self._reader = _reader((line.replace(separator, STAND_IN) for line in lines), STAND_IN, quotes, strict)

    @property
    def line_num(self) -> int:
        return int(self._reader.line_num)

    def __iter__(self) -> Iterator[list[str]]:
        return ([cell.replace(STAND_IN, self._separator) for cell in cells] for cells in self._reader)


def _opening(head: list[str], separator: str, request: Request) -> list[GridRow]:
    """The first rows, each with the line on which it ends."""
    reader = _reader(head, separator, request.quotes is not False)
    return [(reader.line_num, cells) for cells in islice(reader, HEADER_ROWS) if cells]


def _named_separator(request: Request) -> str | None:
    separator = SEPARATOR_NAMES.get(request.separator or "", request.separator)
    if separator is not None and (not separator or set(separator) & set('"\r\n')):
        raise WordlabError("The separator cannot be empty, a quote or a line break. Give one such as '@' or tab.")
    return separator


def _find_header(head: list[str], separators: Iterable[str], request: Request, name: str) -> _Layout | None:
    layouts = []
    for separator in separators:
        opening = _opening(head, separator, request)
        rows = [cells for _, cells in opening]
        widths = Counter(map(len, rows))
        for index, (line, cells) in enumerate(opening):
            fits = 2 * widths[len(cells)] > len(rows)
            # Where plain text is welcome too, a line of prose that holds the word "text" is no header.
            prose = f"{separator} " in head[line - 1] and not (fits and len(rows) > 1)
            if request.headerless and (prose or (len(cells) == 1 and index > 0)):
                continue
            if header := header_at(rows, index, request, name):
                layouts.append(_Layout(separator, cells, header, line, fits, sum(map(bool, map(filled, rows[:index])))))
    return max(layouts, key=lambda each: (each.fits * len(each.names), -each.line, len(each.names)), default=None)


def _usual_width(head: list[str], separator: str, request: Request) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(cells) for _, cells in _opening(head, separator, request))
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return width, count / max(1, widths.total())


def _even_separators(head: list[str], separators: Iterable[str], request: Request) -> list[str]:
    """Those that divide the lines most evenly, if any does."""
    widths = {separator: _usual_width(head, separator, request) for separator in separators}
    shares = {separator: share for separator, (width, share) in widths.items() if width > 1 and share >= EVEN}
    return [separator for separator, share in shares.items() if share == max(shares.values())]


def _without_header(head: list[str], separator: str | None, request: Request, name: str) -> _Layout:
    if separator is None:
        even = _even_separators(head, SEPARATORS, request)
        if len(even) > 1 and "\t" not in even:
            raise WordlabError(f"Both '{even[0]}' and '{even[1]}' divide the lines of {name}. Name the --separator.")
        separator = "\t" if "\t" in even else next(iter(even), NO_SEPARATOR)
    if separator == " ":  # a text has spaces too, so the last column asked for takes the rest of the line
        width = max((int(column) for column in request.alternatives[0] if column.isdecimal()), default=1)
    else:
        width = _usual_width(head, separator, request)[0]
    return _Layout(separator, *numbered_header(width, request, name))


def _refusal(head: list[str], separator: str | None, request: Request, name: str) -> MissingColumn:
    """Why no row names the wanted columns, and the options that would help."""
    separators = [separator] if separator else SEPARATORS
    even = _even_separators(head, separators, request)
    option = ""
    if not even and not separator:
        even = _even_separators(head, RARE_SEPARATORS, request)
        option = f"--separator {shlex.quote(even[0])} " if even else ""
    likely = "\t" if "\t" in even else next(iter(even), separator or NO_SEPARATOR)
    rows = [cells for _, cells in _opening(head, likely, request)]
    if option and any(match_header(cells, request, name) for cells in rows[:1]):
        return MissingColumn(f"The columns of {name} seem to be divided by {likely!r}. Use {option.strip()}.")
    if lacks_header(rows):
        return no_header_error(rows, name, option)
    seen = sorted(
        (row for each in separators for row in _opening(head, each, request)), key=lambda row: (row[0], -len(row[1]))
    )
    hint = " If those are not its columns' names, see --no-header, --separator and --lines."
    return missing_column([cells for _, cells in seen], request, name, hint)


def _obeys_quoting(lines: list[str], separator: str, complete: bool) -> bool:
    reader = _reader(lines, separator, strict=True)
    try:
        for _ in reader:
            pass
    except csv.Error:
        return not complete and reader.line_num == len(lines)
    return True


def _numbered(reader: Any, offset: int, stray_quotes: StrayQuotes | None, source: Source) -> Iterator[GridRow]:
    start = offset + 1
    try:
        for cells in reader:
            end = offset + reader.line_num
            if end > start and stray_quotes:
                yield from stray_quotes.rows_in(start, cells)
            else:
                yield start, cells
            start = end + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_long(source.place(start)) from None
        raise WordlabError(
            f"{source.place(start)}: a quoted cell is not closed properly. Double each quote inside such a cell, "
            "or, if this file does not quote its cells, use --no-quotes (quotes: false in params.yaml)."
        ) from None


def _rows(body: list[str], rest: Iterator[str], layout: _Layout, request: Request, source: Source) -> Iterator[GridRow]:
    separator, width, quotes = layout.separator, len(layout.names), request.quotes
    following = list(islice(rest, 1))
    lines = chain(body, following, rest)
    if separator == " " and request.no_header:
        return ((number, line.rstrip().split(maxsplit=width - 1)) for number, line in enumerate(lines, 1))
    if quotes is None:
        # Apart from CSV, files come in two kinds: quoted like CSV, or with quotes as ordinary characters.
        always_quoted = separator in (",", ";") or (separator == "|" and not request.separator)
        quotes = always_quoted or _obeys_quoting(body, separator, complete=not following)
        if not quotes:
            source.notes.append("The quotes do not enclose cells, so they were read as part of the text.")

    def plain_rows() -> list[list[str]]:
        return [cells for cells in islice(_reader(body, separator), 2000) if not any("\n" in cell for cell in cells)]

    stray_quotes = StrayQuotes(separator, width, plain_rows, source) if request.quotes is None else None
    return _numbered(_reader(lines, separator, quotes, strict=True), layout.line, stray_quotes, source)


def read_delimited(head: list[str], rest: Iterator[str], request: Request, source: Source) -> None:
    separator = _named_separator(request)
    if request.no_header:
        layout: _Layout | None = _without_header(head, separator, request, source.name)
    else:
        layout = _find_header(head, [separator] if separator else SEPARATORS, request, source.name)
    if layout is None:
        raise _refusal(head, separator, request, source.name)
    source.counts[ABOVE_HEADER] += layout.rows_above
    if (
        layout.rows_above and head[0].startswith(CODE_FENCE) and head[-1].strip() == CODE_FENCE
    ):  # the table was copied from Markdown
        head = head[:-1]
    read_grid(_rows(head[layout.line :], rest, layout, request, source), layout.names, layout.header, request, source)
