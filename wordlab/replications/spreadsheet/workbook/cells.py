"""Writes rows in which a string is text unless it was built as a formula."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.writer.excel import ExcelWriter

# What XML cannot hold is written as _xHHHH_; so is the underscore of a text that already looks like that.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{1,4}_)")
_EPOCH = datetime(1980, 1, 1)


class Formula(str):
    """Built from cell addresses and numbers alone, never from a user's text."""


class Heading(str):
    pass


class InputCell(str):
    """The cell that people type in."""


@dataclass
class Sheet:
    name: str
    rows: Iterable[Sequence[Any]]
    widths: Sequence[int] = ()
    frozen: str | None = "A2"
    heights: Mapping[int, int] = field(default_factory=dict)


def headings(*names: str) -> list[Heading]:
    return [Heading(name) for name in names]


def write_workbook(path: Path, sheets: Iterable[Sheet], names: Mapping[str, str]) -> None:
    book = Workbook(write_only=True)
    book.properties.creator = "wordlab"
    book.properties.created = book.properties.modified = _EPOCH
    for name, cells in names.items():
        book.defined_names[name] = DefinedName(name, attr_text=cells)
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        page.freeze_panes = sheet.frozen
        for column, width in enumerate(sheet.widths, 1):
            page.column_dimensions[get_column_letter(column)].width = width
        for number, height in sheet.heights.items():
            page.row_dimensions[number].height = height
        for row in sheet.rows:
            page.append([_cell(page, value) for value in row])
    # Packed twice, as openpyxl stamps each member with the time.
    stamped = BytesIO()
    ExcelWriter(book, ZipFile(stamped, "w")).save()
    with ZipFile(stamped) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            member = ZipInfo(name)
            member.compress_type = ZIP_DEFLATED
            with source.open(name) as content, target.open(member, "w") as copy:
                shutil.copyfileobj(content, copy)


def _cell(page: Any, value: Any) -> Any:
    if isinstance(value, Formula):
        return f"={value}"
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(page, _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", value))
    cell.data_type = "s"  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
    cell.number_format = "@"  # and so would the spreadsheet, once someone edits the cell
    if isinstance(value, Heading):
        cell.font = Font(bold=True)
    if isinstance(value, InputCell):
        cell.fill = PatternFill("solid", fgColor="FFF2CC")
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell
