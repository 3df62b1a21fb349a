"""The sheets of a workbook. The library calamine reads Excel's formats and OpenDocument's."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from wordlab.corpora.cells import ERROR_TEXTS, fold
from wordlab.corpora.own.base import Source, Table, batched
from wordlab.corpora.own.columns import missing_column
from wordlab.corpora.own.compressed import check_expansion
from wordlab.corpora.own.forms.grid import ABOVE_HEADER, read_grid
from wordlab.corpora.own.forms.headers import HEADER_ROWS, filled, is_header, lacks_header, no_header_error, numbered
from wordlab.runtime.errors import WordlabError, choices

MOST_CELLS = 100_000_000  # from A1. calamine has this limit too, but counts from the first cell that is filled
SHOWN_DIGITS = 15  # a spreadsheet keeps no more of a number


@contextmanager
def open_workbook(path: Path, source: Source) -> Iterator[Table]:
    """Reads the named sheet, or the first one that has the columns asked for."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_expansion(sum(member.file_size for member in archive.infolist()), path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            table = _first_with_columns(workbook, path.suffix.lower() != ".ods", source)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise WordlabError(
            f"{source.name} is not a readable {path.suffix} workbook ({error}). "
            "Save it again, with no password and no cell far from the table."
        ) from None
    yield table


def _sheet_names(workbook: CalamineWorkbook, source: Source) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    if (asked := source.options.sheet) is None:
        return names
    if matching := [name for name in names if fold(name) == fold(asked)]:
        return matching
    raise WordlabError(f"{source.name} has no sheet '{asked}'. {choices(asked, names)}")


def _first_with_columns(workbook: CalamineWorkbook, has_merges: bool, source: Source) -> Table:
    names, openings = _sheet_names(workbook, source), []
    for number, name in enumerate(names, 1):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
        if sheet.end and math.prod(each + 1 for each in sheet.end) > MOST_CELLS:
            raise CalamineError(f"the sheet '{name}' spans more than {MOST_CELLS:,} cells")
        stored = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        rows = [[cell if type(cell) is str else _shown(cell) for cell in row] for row in stored]
        openings.append([list(map(str, row)) for row in rows[:HEADER_ROWS]])
        if located := _find_header(openings[-1], source):
            first, header = located
            if len(names) > 1:
                source.log.notes.append(f"Read sheet {number} of {len(names)}; the sheet setting picks another.")
            source.log.counts[ABOVE_HEADER] += sum(map(bool, map(filled, openings[-1][: max(0, first - 1)])))
            if has_merges:
                _fill_merged(rows, sheet.merged_cell_ranges, first, source)
            batches = batched(enumerate(rows[first:], first + 1), lambda row: len(str(row[0])))
            return read_grid(batches, header, "row", source)
    if openings and lacks_header(top := [row for row in openings[0] if filled(row)]):
        raise no_header_error(top, source)
    hint = " If those are not its columns' names, use --no-header."
    raise missing_column((row for opening in openings for row in opening), source.options, source.name, hint)


def _shown(value: Any) -> Any:
    """A sheet stores every number as a float, but shows whole ones without a point."""
    if isinstance(value, CellError):
        return value.value if value.value in ERROR_TEXTS else "#VALUE!"
    if isinstance(value, float) and value.is_integer():
        return int(value) if abs(value) < 10**SHOWN_DIGITS else int(Decimal(f"{value:.{SHOWN_DIGITS}g}"))
    return value


def _find_header(opening: list[list[str]], source: Source) -> tuple[int, list[str]] | None:
    """The number of the header's row, which is 0 if there is none, and its names."""
    if source.options.no_header:
        return (0, numbered(len(opening[0]), source)) if opening else None
    headers = [(index + 1, row) for index, row in enumerate(opening) if is_header(opening, index, source)]
    # A title can be the same word as a column, but it stands alone in its row.
    return min(headers, key=lambda header: filled(header[1]) < 2, default=None)


def _fill_merged(rows: list[list[Any]], ranges: list[Any], first: int, source: Source) -> None:
    """A merged cell stores its value in its first row alone, but shows it beside every row that it spans."""
    # A row that has nothing of its own is only the lower half of the row above.
    fills = [
        (row, column, rows[top][column])
        for (top, column), (bottom, _) in ranges
        if first <= top < len(rows) and column < len(rows[top])
        for row in range(top + 1, min(bottom + 1, len(rows)))
        if filled(rows[row])
    ]
    for row, column, value in fills:
        rows[row][column] = value
    source.log.counts["Rows that take a value from a merged cell above"] += len({row for row, _, _ in fills})
