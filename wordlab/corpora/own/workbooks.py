"""Sheets of an .xlsx workbook."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from wordlab.corpora.cells import ERROR_TEXTS, Typed, as_cell, as_text, fold
from wordlab.corpora.own.columns import HEADER_ROWS, GridRow, Header, Request, Source, missing_column
from wordlab.corpora.own.grids import ABOVE_HEADER, read_grid
from wordlab.corpora.own.headers import filled, header_at, lacks_header, no_header_error, numbered_header
from wordlab.corpora.own.streams import BLOCK_BYTES, check_expansion
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.surrogates import without_surrogates

SHOWN_DIGITS = 15  # a spreadsheet keeps no more of a number
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        if cell.data_type == "e" and value not in ERROR_TEXTS:
            return "#VALUE!"
        return without_surrogates(unescape(value)).replace("\r\n", "\n")
    if isinstance(value, datetime) and value.time() == time():
        return Typed.of(value.date().isoformat(), value.date())
    if isinstance(value, float) and 10**SHOWN_DIGITS <= abs(value) < float("inf"):
        return str(int(Decimal(f"{value:.{SHOWN_DIGITS}g}")))
    text = as_text(as_cell(value))
    # A sheet shows 007 by storing 7 with the format 000.
    if text.isdigit() and set(cell.number_format) == {"0"} and len(text) < len(cell.number_format):
        return text.zfill(len(cell.number_format))
    return Typed.of(text, value)


def _damaged(name: str, error: Exception) -> WordlabError:
    return WordlabError(f"{name} is not a readable .xlsx workbook ({error}). Save it again, with no password.")


def _rows(sheet: Any, name: str) -> Iterator[GridRow]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, [_shown(cell) for cell in row]
    except (ParseError, DefusedXmlException, zipfile.BadZipFile) as error:
        raise _damaged(name, error) from None


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """For each row in which cells merged over several rows start: their columns, from 0, and their last rows."""
    # A sheet lists them after its rows, and openpyxl reads them only when it holds the whole sheet in memory.
    ranges: set[bytes] = set()
    with sheet._get_source() as stream:
        overlap = b""
        while block := stream.read(BLOCK_BYTES):
            if b"mergeCell" in (block := overlap + block):
                ranges.update(_MERGED.findall(block))
            overlap = block[-100:]
    starts = defaultdict(list)
    for left, top, _, bottom in (range_boundaries(each.decode()) for each in ranges):
        if bottom > top:
            starts[top].append((left - 1, bottom))
    return starts


def _unmerged(rows: Iterator[GridRow], sheet: Any, width: int, source: Source) -> Iterator[GridRow]:
    """Each row with the values that it shows: a merged cell stores its value in the first row alone."""
    starts = _merged_downwards(sheet)
    spanning: dict[int, tuple[str, int]] = {}
    for number, cells in rows:
        cells = cells[:width] + [""] * (width - len(cells))  # remarks beside the table are no part of it
        if spanning:
            spanning = {at: (value, last) for at, (value, last) in spanning.items() if last >= number}
            # A row with nothing of its own is only the lower half of the row above.
            if spanning and any(cell.strip() for at, cell in enumerate(cells) if at not in spanning):
                source.counts["Rows that take a value from a merged cell above"] += 1
                for at, (value, _) in spanning.items():
                    cells[at] = value
        spanning |= {at: (cells[at], last) for at, last in starts.get(number, ()) if at < width}
        yield number, cells


@contextmanager
def open_workbook(path: Path, request: Request, source: Source) -> Iterator[None]:
    """Read the named sheet, or the first one that has the wanted columns."""
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_expansion(size, path)
        workbook = load_workbook(path, read_only=True, data_only=True, keep_links=False)
    except WordlabError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, ParseError) as error:
        raise _damaged(source.name, error) from None
    with closing(workbook):
        sheets = sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        if request.sheet is not None:
            sheets = [sheet for sheet in sheets if fold(sheet.title) == fold(request.sheet)]
            if not sheets:
                allowed = choices(request.sheet, workbook.sheetnames)
                raise WordlabError(f"{source.name} has no sheet '{request.sheet}'. {allowed}")
        _choose_sheet(sheets, request, source)
        yield


def _find_header(head: list[list[str]], request: Request, name: str) -> tuple[int, list[str], Header] | None:
    """The number of the header's row, which is 0 if there is none, its names, and where the wanted ones are."""
    if request.no_header:
        width = max((at for cells in head for at, cell in enumerate(cells, 1) if cell), default=0)
        return (0, *numbered_header(width, request, name)) if width else None
    headers = [
        (at + 1, names, header) for at, names in enumerate(head) if (header := header_at(head, at, request, name))
    ]
    # A title can be the same word as a column, but it stands alone in its row.
    return min(headers, key=lambda each: filled(each[1]) < 2, default=None)


def _choose_sheet(sheets: list[Any], request: Request, source: Source) -> None:
    heads = []
    for number, sheet in enumerate(sheets, 1):
        rows = _rows(sheet, source.name)
        head = list(islice(rows, HEADER_ROWS))
        heads.append([cells for _, cells in head])
        if located := _find_header(heads[-1], request, source.name):
            row, names, header = located
            if len(sheets) > 1:
                source.notes.append(f"Read sheet {number} of {len(sheets)}; the sheet setting picks another.")
            source.unit = "row"
            source.counts[ABOVE_HEADER] += sum(bool(filled(cells)) for cells in heads[-1][: max(0, row - 1)])
            body = _unmerged(chain(head[row:], rows), sheet, len(names), source)
            read_grid(body, list(map(str, names)), header, request, source)
            return
    if heads and lacks_header(first := [cells for cells in heads[0] if filled(cells)]):
        raise no_header_error(first, source.name)
    hint = " If those are not its columns' names, use --no-header."
    raise missing_column(chain.from_iterable(heads), request, source.name, hint)
