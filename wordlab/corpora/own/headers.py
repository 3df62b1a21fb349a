"""Whether a row is a table's header, and what to tell the user when none is."""

from collections import Counter
from collections.abc import Sequence

from wordlab.corpora.cells import has_digits, is_sentence, shape
from wordlab.corpora.own.columns import NAMES_SHOWN, Header, MissingColumn, Request, match_header

Grid = Sequence[Sequence[str]]


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def column_of(rows: Grid, position: int) -> list[str]:
    """The cells of one column that are not empty."""
    return [cell for row in rows if position < len(row) and (cell := row[position].strip())]


def header_at(rows: Grid, index: int, request: Request, file: str) -> Header | None:
    """The header that this row is, unless it is data in which a wanted name happens to stand."""
    header = match_header(rows[index], request, file)
    if header is None or (request.header_rows is None and _is_data(rows, index, header)):
        return None
    return header


def _is_data(rows: Grid, index: int, header: Header) -> bool:
    row = rows[index]
    others = [other for other in rows if other != row]
    wanted = [position for position in header.positions[:-1] if position is not None]
    if row[wanted[0]].strip().isdigit():
        # A number names the text column only at the top of the table, and above texts.
        below = column_of(rows[index + 1 :], wanted[0])
        among_numbers = 2 * sum(cell.isdigit() for cell in below) > len(below)
        return among_numbers or any(filled(above) >= filled(row) for above in rows[:index])
    recurs = any(column_of(others, position).count(row[position].strip()) > 1 for position in wanted)
    return recurs and any(is_sentence(cell) or shape(cell) == "0" for at, cell in enumerate(row) if at not in wanted)


def numbered_header(width: int, request: Request, file: str) -> tuple[list[str], Header]:
    """The names and the header of a table that has none."""
    names = [str(number) for number in range(1, width + 1)]
    header = match_header(names, request, file) or (match_header(["text"], request, file) if width == 1 else None)
    if header is None:
        absent = next(name for name in (*request.alternatives[0], request.id) if name not in names)
        numbers = f"the numbers 1 to {width}" if width > 1 else "the number 1 (for more, name the --separator)"
        raise MissingColumn(
            f"{file} has no column '{absent}'. With --no-header, its columns have {numbers}, as in --text 2 --label 1."
        )
    return names, header


def lacks_header(rows: Grid) -> bool:
    """Whether the first full row is like those below it, which a row of names would not be."""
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


def no_header_error(rows: Grid, file: str, other_options: str = "") -> MissingColumn:
    """The refusal of a table without a header, with the options that would read it."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if width == 1:
        return MissingColumn(f"{file} seems to have no header row. If each line is one text, use --lines.")
    columns = {at + 1: cells for at in range(min(width, NAMES_SHOWN)) if (cells := column_of(rows, at))}
    text = max(columns, key=lambda number: sum(map(len, columns[number])))
    repeating = [number for number, cells in columns.items() if number != text and 1 < len(set(cells)) < len(cells)]
    label = f" --label {min(repeating, key=lambda number: len(set(columns[number])))}" if repeating else ""
    return MissingColumn(
        f"{file} seems to have no header row. Use --no-header, and give columns by their numbers, from 1 to {width}. "
        f"For example: {other_options}--no-header --text {text}{label}"
    )
