"""Whether a row is a table's header, and what to tell the user when none is."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from wordlab.corpora.cells import has_digits, is_sentence, shape
from wordlab.corpora.own.base import Source
from wordlab.corpora.own.columns import NAMES_SHOWN, MissingColumn, matching_columns, position_of

HEADER_ROWS = 50  # a header may stand this far below titles and blank rows
Grid = Sequence[Sequence[str]]


def filled(cells: Sequence[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def column_of(rows: Grid, position: int) -> list[str]:
    """The cells of one column that are not empty."""
    return [cell for row in rows if position < len(row) and (cell := row[position].strip())]


def is_header(rows: Grid, index: int, source: Source) -> bool:
    """Whether this row names the columns asked for, and is not data in which those names happen to stand."""
    row = rows[index]
    columns = matching_columns(row, source.options)
    if columns is None or source.options.header_rows is not None:
        return columns is not None
    asked = [position_of(column, row, source.name) or 0 for column in columns]
    if row[asked[0]].strip().isdigit():
        # A number names the text column only at the top of the table, and above texts.
        below = column_of(rows[index + 1 :], asked[0])
        among_numbers = 2 * sum(cell.isdigit() for cell in below) > len(below)
        return not among_numbers and all(filled(above) < filled(row) for above in rows[:index])
    others = [other for other in rows if other != row]
    recurs = any(column_of(others, position).count(row[position].strip()) > 1 for position in asked)
    return not (
        recurs and any(is_sentence(cell) or shape(cell) == "0" for at, cell in enumerate(row) if at not in asked)
    )


def numbered(width: int, source: Source) -> list[str]:
    """The names of the columns of a table that has no header. A single column may also be called text."""
    names, options = [str(number) for number in range(1, width + 1)], source.options
    if matching_columns(names + ["text"] * (width == 1), options) is None:
        absent = next(name for name in (*options.alternatives[0], options.id) if name not in names)
        numbers = f"the numbers 1 to {width}" if width > 1 else "the number 1 (for more, name the --separator)"
        raise MissingColumn(
            f"{source.name} has no column '{absent}'. With --no-header, its columns have {numbers}, "
            "as in --text 2 --label 1."
        )
    return names


def lacks_header(rows: Grid) -> bool:
    """Whether the first full row is like those below it. This only chooses the wording of a refusal."""
    width = max(map(filled, rows), default=0)
    first = next((index for index, row in enumerate(rows) if 2 * filled(row) > width), None)
    if first is None or list(rows[first]) == [str(number) for number in range(len(rows[first]))]:  # as pandas has it
        return False
    below = [row for row in rows[first + 1 :] if row != rows[first]]
    columns = [(cell, cells) for at, cell in enumerate(rows[first]) if cell.strip() and (cells := column_of(below, at))]
    if any(len(cells) > 2 and holds_codes(cells) and not has_digits(cell) for cell, cells in columns):
        return False  # a name above numbers, dates or codes
    if any(shape(cell) in map(shape, cells) for cell, cells in columns):
        return True
    names_classes = any(has_few_values(cells) and not is_sentence(cell) for cell, cells in columns)
    return not names_classes and any(is_sentence(cell) and cell.strip()[-1] not in "?:" for cell, _ in columns)


def holds_codes(cells: Sequence[str]) -> bool:
    """Whether all are numbers, dates or ids."""
    return all(has_digits(cell) and not is_sentence(cell) for cell in cells)


def has_few_values(cells: Sequence[str]) -> bool:
    return 4 * len(set(map(shape, cells))) <= len(cells)


def no_header_error(rows: Grid, source: Source, other_options: str = "") -> MissingColumn:
    """The refusal of a table without a header, with the options that would read it."""
    opening = f"{source.name} seems to have no header row."
    if any(matching_columns(row, source.options) for row in rows):
        opening += " If the row that has your columns' names is the header after all, use --header-rows 1."
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if width == 1:
        return MissingColumn(f"{opening} If each line is one text, use --lines.")
    columns = {at + 1: cells for at in range(min(width, NAMES_SHOWN)) if (cells := column_of(rows, at))}
    text = max(columns, key=lambda number: sum(map(len, columns[number])))
    repeating = [number for number, cells in columns.items() if number != text and 1 < len(set(cells)) < len(cells)]
    label = f" --label {min(repeating, key=lambda number: len(set(columns[number])))}" if repeating else ""
    return MissingColumn(
        f"{opening} For a table without one, use --no-header, and give columns by their numbers, "
        f"from 1 to {width}. For example: {other_options}--no-header --text {text}{label}"
    )
