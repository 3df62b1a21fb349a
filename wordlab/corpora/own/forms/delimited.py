"""CSV and its relatives: finding the separator and the header, and then streaming the rows.

The parser is the standard library's, in its strict mode. pyarrow's is faster, but it takes every row after an unclosed
quote for one cell without a word, and cannot say on which line a row stands.
"""

import csv
import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from wordlab.corpora.limits import DOCUMENT_BYTES
from wordlab.corpora.own.base import BATCH_CHARACTERS, BATCH_ROWS, Rows, Source, Table, batched
from wordlab.corpora.own.columns import MissingColumn, matching_columns, missing_column
from wordlab.corpora.own.decoding import too_long
from wordlab.corpora.own.forms.grid import ABOVE_HEADER, read_grid
from wordlab.corpora.own.forms.headers import HEADER_ROWS, filled, is_header, lacks_header, no_header_error, numbered
from wordlab.corpora.own.forms.stray_quotes import StrayQuotes
from wordlab.corpora.own.options import named_separator
from wordlab.runtime.errors import WordlabError

# A table of one column has no separator, and its commas are text. This noncharacter stands for none.
NO_SEPARATOR = "\uffff"
# The parser takes one character, so this one stands in for a separator of several.
STAND_IN = "\ufffe"
SEPARATORS = (NO_SEPARATOR, ",", "\t", ";", "|")
# Never assumed, but suggested when nothing else divides the lines evenly.
RARE_SEPARATORS = ("|||", "::", "@", "~", "^", "#", ":", "§", "¦", "¬", "$", "*", "=", "\x1f", "\x01")
CODE_FENCE = "```"
EVEN = 0.8  # the share of rows with the same width at which a character is taken to divide them
ROWS_PER_LOOK = 50  # the size of a batch is estimated from one row in so many
OPENING_LINES = 500  # the header and the separator are looked for in these

csv.field_size_limit(DOCUMENT_BYTES)


class _Parsed(NamedTuple):
    starts: list[int]  # the line on which each row starts, and then the line after the last row
    rows: list[list[str]]


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quotes: bool = True
    skip_spaces: bool = True  # those after a separator, so that `1, "a, b"` is two cells

    def batches(self, lines: Iterable[str], first: int = 1, strict: bool = False) -> Iterator[_Parsed]:
        """`first` is the number of the first line."""
        separator, is_long = self.separator, len(self.separator) > 1
        quoting: Any = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        reader = csv.reader(
            (line.replace(separator, STAND_IN) for line in lines) if is_long else lines,
            delimiter=STAND_IN if is_long else separator,
            quoting=quoting,
            strict=strict,
            skipinitialspace=self.skip_spaces,
        )
        while (batch := _next_batch(reader, first)).rows:
            if is_long:
                batch.rows[:] = [[cell.replace(STAND_IN, separator) for cell in cells] for cells in batch.rows]
            yield batch

    def opening(self, head: list[str]) -> list[tuple[int, list[str]]]:
        """The first rows that are not blank, each with the line on which it starts."""
        batch = next(self.batches(head[:OPENING_LINES]), _Parsed([1], []))
        return [(start, cells) for start, cells in zip(batch.starts, batch.rows, strict=False) if cells]


def _next_batch(reader: Any, first: int) -> _Parsed:
    starts, rows, characters = [first + reader.line_num], [], 0
    try:
        for cells in reader:
            rows.append(cells)
            starts.append(first + reader.line_num)
            if len(rows) % ROWS_PER_LOOK == 0:
                characters += ROWS_PER_LOOK * sum(map(len, cells))
                if characters >= BATCH_CHARACTERS or len(rows) >= BATCH_ROWS:
                    break
    except csv.Error as error:
        raise _BadRow(starts[-1], str(error)) from None
    return _Parsed(starts, rows)


class _BadRow(Exception):
    def __init__(self, line: int, reason: str) -> None:
        self.line, self.reason = line, reason


class _Layout(NamedTuple):
    separator: str
    names: list[str]
    line: int = 1  # on which the header starts, or the data if there is none
    fits: bool = True  # most rows are as wide as the header, which a title is not
    rows_above: int = 0


def read_delimited(head: list[str], rest: Iterator[str], source: Source) -> Table:
    """`head` is the file's first lines, and `rest` the others."""
    separator = named_separator(source.options.separator)
    if separator is not None and (not separator or set(separator) & set('"\r\n')):
        raise WordlabError("The separator cannot be empty, a quote or a line break. Give one such as '@' or tab.")
    layout = (_without_header if source.options.no_header else _find_header)(head, separator, source)
    source.log.counts[ABOVE_HEADER] += layout.rows_above
    if layout.rows_above and head[0].startswith(CODE_FENCE) and head[-1].strip() == CODE_FENCE:
        head = head[:-1]  # the table was copied from Markdown
    return read_grid(_batches(head[layout.line - 1 :], rest, layout, source), layout.names, "line", source)


def _batches(head: list[str], rest: Iterator[str], layout: _Layout, source: Source) -> Iterator[Rows]:
    """The rows below the header. `head` starts with the header's line."""
    options, separator, width = source.options, layout.separator, len(layout.names)
    following = list(islice(rest, 1))
    lines = chain(head, following, rest)
    if separator == " " and options.no_header:  # a text has spaces too, so the last column takes the rest of the line
        for places, texts in batched(enumerate(lines, 1), len):
            yield places, [text.rstrip().split(maxsplit=width - 1) for text in texts]
        return
    dialect = _dialect(separator, head, source)
    # Apart from CSV, files come in two kinds: quoted like CSV, or with quotes as ordinary characters.
    always_quoted = separator in (",", ";") or (separator == "|" and not options.separator)
    if options.quotes is None and not always_quoted and not _obeys_quoting(head, dialect, is_complete=not following):
        dialect = replace(dialect, quotes=False)
        source.log.notes.append("The quotes do not enclose cells, so they were read as part of the text.")
    stray_quotes = StrayQuotes(separator, width, [cells for _, cells in dialect.opening(head)], source)
    skipped = 0 if options.no_header else 1
    try:
        for starts, rows in dialect.batches(lines, layout.line, strict=True):
            starts, rows, skipped = starts[skipped:], rows[skipped:], 0
            has_long_rows = starts[-1] - starts[0] > len(rows)
            yield stray_quotes.undo(starts, rows) if has_long_rows and options.quotes is None else (starts[:-1], rows)
    except _BadRow as bad:
        place = f"{source.name}, line {bad.line}"
        if "field limit" in bad.reason:
            raise too_long(place) from None
        raise WordlabError(
            f"{place}: a quoted cell is not closed properly. Double each quote inside such a cell, "
            "or, if this file does not quote its cells, use --no-quotes (quotes: false in params.yaml)."
        ) from None


def _dialect(separator: str, head: list[str], source: Source) -> _Dialect:
    """Cells that are to be given back keep their leading spaces, unless the file puts spaces after its separators."""
    quotes = source.options.quotes is not False
    if not source.options.whole_rows or separator == " ":
        return _Dialect(separator, quotes)
    first, mark = "".join(head[:1]), re.escape(separator)
    in_header = 0 < first.count(separator) == first.count(f"{separator} ")
    before_quotes = quotes and re.search(rf'{mark} +"(?!"|{mark}|[\r\n]|$)', "".join(head))
    return _Dialect(separator, quotes, skip_spaces=in_header or bool(before_quotes))


def _obeys_quoting(lines: list[str], dialect: _Dialect, is_complete: bool) -> bool:
    try:
        list(dialect.batches(lines, strict=True))
    except _BadRow as bad:
        return not is_complete and "end of data" in bad.reason  # the head may end inside a cell
    return True


def _opening(head: list[str], separator: str, source: Source) -> list[tuple[int, list[str]]]:
    return _dialect(separator, head, source).opening(head)[:HEADER_ROWS]


def _find_header(head: list[str], named: str | None, source: Source) -> _Layout:
    """Tries each separator. The one that gives a row with the names asked for is the file's."""
    layouts = []
    for separator in [named] if named else SEPARATORS:
        opening = _opening(head, separator, source)
        rows = [cells for _, cells in opening]
        widths = Counter(map(len, rows))
        for index, (line, cells) in enumerate(opening):
            fits = 2 * widths[len(cells)] > len(rows)
            # Where plain text is welcome too, a line of prose that holds the word "text" is no header.
            is_prose = f"{separator} " in head[line - 1] and not (fits and len(rows) > 1)
            if source.options.plain_text and (is_prose or (len(cells) == 1 and index > 0)):
                continue
            if is_header(rows, index, source):
                layouts.append(_Layout(separator, cells, line, fits, sum(map(bool, map(filled, rows[:index])))))
    if not layouts:
        raise _refusal(head, named, source)
    return max(layouts, key=lambda each: (each.fits * len(each.names), -each.line, len(each.names)))


def _without_header(head: list[str], separator: str | None, source: Source) -> _Layout:
    if separator is None:
        even = _even_separators(head, SEPARATORS, source)
        if len(even) > 1:
            raise WordlabError(
                f"Both '{even[0]}' and '{even[1]}' divide the lines of {source.name}. Name the --separator."
            )
        separator = next(iter(even), NO_SEPARATOR)
    if separator == " ":
        width = max((int(column) for column in source.options.alternatives[0] if column.isdecimal()), default=1)
    else:
        width = _usual_width(head, separator, source)[0]
    return _Layout(separator, numbered(width, source))


def _usual_width(head: list[str], separator: str, source: Source) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(cells) for _, cells in _opening(head, separator, source))
    width, count = widths.most_common(1)[0] if widths else (1, 0)
    return width, count / max(1, widths.total())


def _even_separators(head: list[str], separators: Iterable[str], source: Source) -> list[str]:
    """Those that divide the lines most evenly, if any does. Prose has no tabs, so a tab beats the others."""
    widths = {separator: _usual_width(head, separator, source) for separator in separators}
    shares = {separator: share for separator, (width, share) in widths.items() if width > 1 and share >= EVEN}
    best = [separator for separator, share in shares.items() if share == max(shares.values())]
    return ["\t"] if "\t" in best else best


def _refusal(head: list[str], named: str | None, source: Source) -> MissingColumn:
    """Says why no row names the columns asked for, and which options would help."""
    separators = [named] if named else SEPARATORS
    usual = _even_separators(head, separators, source)
    rare = [] if usual or named else _even_separators(head, RARE_SEPARATORS, source)
    likely = next(chain(usual, rare), named or NO_SEPARATOR)
    option = f"--separator {shlex.quote(likely)} " if rare else ""
    rows = [cells for _, cells in _opening(head, likely, source)]
    if rare and matching_columns(rows[0], source.options):
        return MissingColumn(f"The columns of {source.name} seem to be divided by {likely!r}. Use {option.strip()}.")
    if lacks_header(rows):
        return no_header_error(rows, source, option)
    seen = sorted((line, -len(cells), cells) for each in separators for line, cells in _opening(head, each, source))
    hint = " If those are not its columns' names, see --no-header, --separator and --lines."
    return missing_column([cells for _, _, cells in seen], source.options, source.name, hint)
