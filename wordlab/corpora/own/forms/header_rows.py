"""The second and third header rows that survey and statistics tools write below the names."""

import re
from collections.abc import Sequence

from wordlab.corpora.cells import fold, has_digits, shape
from wordlab.corpora.own.base import Place, Table
from wordlab.corpora.own.forms.headers import Grid, column_of, filled, has_few_values, holds_codes
from wordlab.corpora.own.numbers import MISSING
from wordlab.runtime.errors import WordlabError

OPENING_ROWS = 200  # what each column usually holds is judged on this many rows
FEWEST_CELLS = 8
_QUALTRICS_ID = re.compile(r"""\{["']ImportId["']:""")
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time")
_ORANGE_ROLES = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\w+=\S*)(?: |$))+")
_TYPE_OR_RULE = re.compile(
    r"string|str|text|date|datetime|timestamp|category|categorical|nominal|numeric|number|integer|u?int\d*|float\d*"
    r"|double|bool|boolean|object|character|factor|n?varchar(\(\w+\))?|<\w+>|[-=:+_ ]{3,}|(open[- ]ended )?response"
)
_QUESTION_MARKS = ("?", "？", "؟")


def further_header_rows(names: Sequence[str], rows: Grid, places: Sequence[Place], table: Table) -> int:
    """How many of the first rows a known tool has written. Any other row that may be a header stops the reading."""
    for count, row in enumerate(rows[:2], 1):
        if any(map(_QUALTRICS_ID.match, row)):
            return count
    first = next((index for index, row in enumerate(rows) if filled(row)), len(rows))
    if len(rows) < first + 2 or filled(names) < 2 or _recurs(rows[first], rows[first + 1 :]):
        return 0
    row, below = rows[first], rows[first + 1 :]
    words, next_words = ([fold(cell[:100]) for cell in each if cell.strip()] for each in (row, below[0]))
    has_roles = _ORANGE_ROLES.fullmatch(" ".join(next_words)) and not _recurs(below[0], below[1:])
    if has_roles and any(map(_ORANGE_TYPE.fullmatch, words)):
        return first + 2
    names_types = len(words) > 1 and all(map(_TYPE_OR_RULE.fullmatch, words))
    has_text = row[min(table.position(table.columns[0]), len(row) - 1)].strip()  # a row of units has none
    if has_text and list(row) != list(names) and (names_types or _odd_cells(row, below) > 1):
        doubt = (
            f"{table.place(places[first])} is unlike the rows below it, and may be part of the header. If it is, use "
            f"--header-rows {first + 2} (or more). If it is data, use --header-rows 1 (header_rows in params.yaml)."
        )
        if not table.source.options.keep_doubtful:
            raise WordlabError(doubt)
        table.log.details.append(doubt)
    return 0


def _recurs(row: Sequence[str], below: Grid) -> bool:
    """Whether a cell is like one below it, as in data. SurveyMonkey's tick boxes repeat their titles, though."""
    if any(cell.strip().lower() == "open-ended response" for cell in row):
        return False
    return any(cell.strip() and shape(cell) in map(shape, column_of(below, at)) for at, cell in enumerate(row))


def _odd_cells(row: Sequence[str], below: Grid) -> int:
    """The signs of a row of questions or units. One alone is just a rare class, or a note in place of a number."""
    signs = 0
    for position, cell in enumerate(row):
        cells = column_of(below, position)
        if len(cells) >= FEWEST_CELLS and cell.strip().lower() not in MISSING:
            asks = cell.rstrip().endswith(_QUESTION_MARKS) and not any(each.endswith(_QUESTION_MARKS) for each in cells)
            signs += asks + has_few_values(cells) + (holds_codes(cells) and not has_digits(cell))
    return signs
