"""The second and third header rows that survey and statistics tools write below the names."""

import re
from collections.abc import Sequence

from wordlab.corpora.cells import fold, has_digits, shape
from wordlab.corpora.own.headers import Grid, column_of, has_few_values, holds_codes
from wordlab.corpora.own.numbers import MISSING

# A column's habits are judged only on this many cells or more.
FEWEST_CELLS = 8
_TYPE = re.compile(
    r"[cdst]|continuous|discrete|string|str|text|time|date|datetime|timestamp|category|categorical|nominal|numeric"
    r"|number|integer|u?int\d*|float\d*|double|bool|boolean|object|character|factor|n?varchar(\(\w+\))?|<\w+>"
)
_ROLE = re.compile(r"class|meta|ignore|weight|[cmiw]|\w+=\S*")  # Orange's third row
_RULE = re.compile(r"[-=:+_ ]{3,}")
_UNIT = re.compile(r"[-%$€£¥₩₹]|usd|eur|gbp|[(\[][^\d]{1,12}[)\]]")
_ANSWER_KINDS = frozenset({"open-ended response", "open ended response", "other (please specify)"})  # SurveyMonkey's
_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")  # Qualtrics's last header row
_QUESTION_MARKS = ("?", "？", "؟")
LONGEST_MARKER = 60


def extra_header_rows(names: Sequence[str], rows: Grid) -> int:
    """How many of these rows, the first below the names, are certainly still part of the header."""
    for count, row in enumerate(rows[:2], 1):
        if any(_IMPORT_ID.match(cell) for cell in row):
            return count
    if len(rows) < 2 or len(names) < 2:
        return 0
    first, second = ([fold(cell[:LONGEST_MARKER]) for cell in row if cell.strip()] for row in rows[:2])
    if _recurs(rows[0], rows[1:]):
        return 0
    if any(map(_TYPE.fullmatch, first)) and second and all(map(_ROLE.fullmatch, " ".join(second).split())):
        return 0 if _recurs(rows[1], rows[2:]) else 2
    types = len(first) > 1 and all(map(_TYPE.fullmatch, first))
    rule = len(first) > 1 and all(map(_RULE.fullmatch, first))
    units = bool(first) and all(map(_UNIT.fullmatch, first)) and _above_numbers(rows[0], rows[1:])
    return int(types or rule or units or _names_kinds_of_answer(rows[0], first) or _restates(names, rows[0], rows[1:]))


def _names_kinds_of_answer(row: Sequence[str], folded: list[str]) -> bool:
    """SurveyMonkey's second row, which is blank under the respondent's id."""
    if _ANSWER_KINDS.isdisjoint(folded):
        return False
    return not row[0].strip() or _ANSWER_KINDS.union({"response"}).issuperset(folded)


def _recurs(row: Sequence[str], below: Grid) -> bool:
    """Whether a cell is like one below it, as in data. SurveyMonkey is excepted: tick boxes repeat their titles."""
    if any(fold(cell[:LONGEST_MARKER]) in _ANSWER_KINDS for cell in row):
        return False
    return any(cell.strip() and shape(cell) in map(shape, column_of(below, at)) for at, cell in enumerate(row))


def _above_numbers(row: Sequence[str], below: Grid) -> bool:
    return all(set(map(shape, column_of(below, at))) == {"0"} for at, cell in enumerate(row) if cell.strip())


def _restates(names: Sequence[str], row: Sequence[str], below: Grid) -> bool:
    """Whether the row spells names out again, as "Response ID" does for ResponseId."""

    def letters(cell: str) -> str:
        return "".join(filter(str.isalnum, fold(cell[:LONGEST_MARKER])))

    same = [at for at, name in enumerate(names) if letters(name) and letters(name) == letters(row[at])]
    # In a column of free text, one such cell can be a real answer.
    return len(same) > 1 or any(holds_codes(column_of(below, at)) for at in same)


def may_be_header(row: Sequence[str], below: Grid) -> bool:
    """Whether the first row breaks the habits of all columns that have one, as a row of questions or units does."""
    if _recurs(row, below):
        return False
    signs = 0
    for at, cell in enumerate(row):
        cells = column_of(below, at)
        if len(cells) < FEWEST_CELLS or cell.strip().lower() in MISSING:
            continue
        asks = cell.rstrip().endswith(_QUESTION_MARKS) and not any(each.endswith(_QUESTION_MARKS) for each in cells)
        signs += asks + has_few_values(cells) + (holds_codes(cells) and not has_digits(cell))
    return signs > 1  # one odd cell is just a rare class, or a note in place of a number
