"""Sheets of an .xlsx workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from wordlab.corpora.own.columns import (
    HEADER_ROWS,
    Request,
    Source,
    as_cell,
    as_text,
    fold,
    match_header,
    missing_column,
    pick_rows,
)
from wordlab.corpora.own.records import without_surrogates
from wordlab.corpora.own.streams import check_expansion
from wordlab.runtime.errors import WordlabError, choices


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return without_surrogates(unescape(value)).replace("\r\n", "\n")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    text = as_text(as_cell(value))
    # A sheet shows 007 by storing 7 with the format 000.
    if text.isdigit() and set(cell.number_format) == {"0"}:
        return text.zfill(len(cell.number_format))
    return text


def _damaged(name: str, error: Exception) -> WordlabError:
    return WordlabError(f"{name} is not a readable .xlsx workbook ({error}). Save it again, with no password.")


def _rows(sheet: Any, name: str) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
    try:
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, [_shown(cell) for cell in row]
    except (ParseError, DefusedXmlException, zipfile.BadZipFile) as error:
        raise _damaged(name, error) from None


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


def _choose_sheet(sheets: list[Any], request: Request, source: Source) -> None:
    seen = []
    for number, sheet in enumerate(sheets, 1):
        rows = _rows(sheet, source.name)
        head = list(islice(rows, HEADER_ROWS))
        seen += [names for _, names in head]
        found = [(row, names, header) for row, names in head if (header := match_header(names, request, source.name))]
        if found:
            # A title can be the same word as a column, but it stands alone in its row.
            row, names, header = min(found, key=lambda match: sum(map(bool, match[1])) < 2)
            if len(sheets) > 1:
                source.notes.append(f"Read sheet {number} of {len(sheets)}; the sheet setting picks another.")
            # Remarks beside the table are no part of it.
            body = ((where, cells[: len(names)]) for where, cells in chain(head[row:], rows))
            source.unit, source.columns = "row", header.columns
            source.rows = pick_rows(body, names, header, source)
            return
    raise missing_column(seen, request, source.name)
