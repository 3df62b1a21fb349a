"""Writes a table of answers as an .xlsx workbook. Text stays text, whatever it looks like."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import compress
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from wordlab.batch.answer_text import cell_text
from wordlab.batch.answers import AnswerTable
from wordlab.corpora.cells import WrittenNumber
from wordlab.corpora.own.base import Batch
from wordlab.runtime.errors import WordlabError

# A sheet's limits.
MAX_ROWS = 1_048_576 - 1
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
MAX_DIGITS = 15
FIRST_YEAR = 1900

COLUMN_WIDTH = 16
_USE_CSV = "Give --output a .csv name."
_TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def write_workbook(table: AnswerTable, path: Path) -> None:
    batches = _batches_that_fit(table)
    with new_sheet(path, table.names) as sheet:
        for block in table.blocks(batches):
            for cells in table.rows_of(block):
                sheet.append(cells)


@contextmanager
def new_sheet(path: Path, names: list[str], widths: Sequence[int] = ()) -> Iterator["Sheet"]:
    """A workbook of one sheet, which is written when the block ends. Columns with `widths` wrap their text."""
    # Rows wait in a temporary file, which holds the user's texts and must go even after a failure.
    with TemporaryDirectory() as folder:
        book = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        yield (sheet := Sheet(book, names, widths))
        sheet.finish()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _batches_that_fit(table: AnswerTable) -> list[Batch]:
    """Reads every row before any is answered, so that a refusal comes quickly."""
    source, batches = table.source, []
    if len(table.names) > MAX_COLUMNS:
        raise WordlabError(f"A sheet holds {MAX_COLUMNS:,} columns, and this needs {len(table.names):,}. {_USE_CSV}")
    for batch in source:
        batches.append(batch)
        if sum(map(len, batches)) > MAX_ROWS:
            raise WordlabError(f"A sheet holds {MAX_ROWS:,} rows, and {source.name} has more. {_USE_CSV}")
        ids = [batch.values(source.id_column)] if source.id_column else []
        for column in batch.whole_columns() if table.keep_columns else ids:
            for where in compress(batch.places, map(_is_too_long, column)):
                raise WordlabError(
                    f"{source.place(where)} has a cell of more than {MAX_CHARACTERS:,} characters, which a sheet "
                    f"cannot hold. {_USE_CSV} Or leave out --keep-columns."
                )
    return batches


def _is_too_long(value: Any) -> bool:
    """Excel counts an emoji as two characters."""
    text = value if isinstance(value, str) else cell_text(value)
    return 2 * len(text) > MAX_CHARACTERS and len(text.encode("utf-16-le", "surrogatepass")) > 2 * MAX_CHARACTERS


class Sheet:
    """Rows under a header, each cell written as its own type."""

    def __init__(self, book: Any, names: list[str], widths: Sequence[int]) -> None:
        self._sheet, self._row, self._width = book.add_worksheet("answers"), 0, len(names)
        self._time_formats = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, self._width - 1, COLUMN_WIDTH)
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width, book.add_format({"text_wrap": True, "valign": "top"}))
        self._sheet.set_row(0, None, book.add_format({"bold": True}))
        self.append(tuple(names))

    def append(self, cells: tuple[Any, ...]) -> None:
        for column, value in enumerate(cells):
            if isinstance(value, str):
                self._write_text(column, value)
            elif isinstance(value, bool):
                self._sheet.write_boolean(self._row, column, value)
            elif _is_sheet_number(value):
                self._sheet.write_number(self._row, column, value)
            elif kind := _time_kind(value):
                self._sheet.write_datetime(self._row, column, value, self._time_formats[kind])
            else:
                self._write_text(column, cell_text(value))
        self._row += 1

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._row - 1, self._width - 1)

    def _write_text(self, column: int, text: str) -> None:
        if text.startswith("<r>"):  # XlsxWriter would take the whole string for its own markup
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._row, column, text.replace("\r\n", "\n"))


def _is_sheet_number(value: Any) -> bool:
    """A number with more digits than a sheet keeps, such as a long id, is written as text."""
    if isinstance(value, WrittenNumber):
        return Decimal(value.written) == Decimal(repr(float(value)))
    if isinstance(value, float):
        return isfinite(value)
    return isinstance(value, int | Decimal) and isfinite(value) and abs(value) < 10**MAX_DIGITS


def _time_kind(value: Any) -> type | None:
    """None also for what a sheet cannot hold as a time: one with a zone, or an early date."""
    if value is None or getattr(value, "tzinfo", None) or getattr(value, "year", FIRST_YEAR) < FIRST_YEAR:
        return None
    if isinstance(value, datetime) and value.time() == time():
        return date
    return next((kind for kind in _TIME_FORMATS if isinstance(value, kind)), None)
