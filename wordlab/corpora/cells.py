"""Single cells: typed values as text, spreadsheets' errors, and when two cells are alike."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from wordlab.runtime.surrogates import without_surrogates

Cell = str | list[str]
LabelCell = str | tuple[str, ...]

# What spreadsheets show for a formula that failed, in the languages that translate it.
ERROR_TEXTS = frozenset(
    """#N/A #NAME? #VALUE! #REF! #DIV/0! #NUM! #NULL! #SPILL! #CALC! #ERROR! #FIELD! #BLOCKED! #CONNECT! #BUSY!
    #UNKNOWN! #GETTING_DATA #NV #WERT! #BEZUG! #ZAHL! #NOM? #VALEUR! #NOMBRE! #N/D #¿NOMBRE? #¡VALOR! #¡REF! #¡DIV/0!
    #¡NUM! #NOME? #VALOR! #VALORE! #RIF! #NÚM! #N/B #NAAM? #WAARDE! #VERW! #DEEL/0! #N/D! #NAZWA? #ARG! #ADR! #DZIEL/0!
    #Н/Д #ИМЯ? #ЗНАЧ! #ССЫЛКА! #ДЕЛ/0! #ЧИСЛО! #YOK #AD? #DEĞER! #SAKNAS! #NAMN? Err:502 Err:504 Err:522""".split()  # noqa: SIM905
)
SENTENCE_WORDS = 4
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
# Not 1.000, which may be a thousand, nor 007 or 1.10, which are codes.
WHOLE_NUMBER = re.compile(r"\+?(-?(?:0|[1-9]\d*))(?:[.,]0{1,2})?")
# Word processors and spreadsheets put these in for what was typed. The last few cannot be seen at all.
_TYPOGRAPHY = str.maketrans("‘’‛ʼ′`´“”„‐‑‒–—−", "'''''''\"\"\"------", "\u00ad\u200b\u200e\u200f\u2060\ufeff")


class WrittenNumber(float):
    """A number of a JSON file. It remembers how it was written, so that the label 1.10 is not 1.1."""

    __slots__ = ("written",)

    def __init__(self, written: str) -> None:
        self.written = written

    def __str__(self) -> str:
        return self.written


def fold(name: str) -> str:
    """The form in which spellings that differ only by case, spaces or typography are equal."""
    return " ".join(unicodedata.normalize("NFKC", name.translate(_TYPOGRAPHY)).casefold().split())


def shape(cell: str) -> str:
    """What the values of one column share: 12.5 and 7 have one shape, and so have T-1 and T-208."""
    return _DIGITS.sub("0", cell.strip()[:100]).casefold().removeprefix("-")


def has_digits(cell: str) -> bool:
    return bool(_DIGITS.search(cell, 0, 100))


def is_sentence(cell: str) -> bool:
    return len(cell.split(maxsplit=SENTENCE_WORDS)) >= SENTENCE_WORDS


def as_cell(value: Any) -> Cell:
    """A typed value as a person would have written it."""
    if isinstance(value, str):
        return without_surrogates(value.strip())
    if value is None or value != value:
        return ""
    if isinstance(value, list):
        return [as_text(as_cell(item)) for item in value]
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and not isinstance(value, WrittenNumber):
        return str(int(Decimal(repr(value))))  # int(1e23) would make up digits
    return str(value)


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else " ".join(cell)


def join_texts(cells: Sequence[Cell]) -> str:
    return as_text(cells[0]) if len(cells) == 1 else "\n\n".join(filter(None, map(as_text, cells)))


def as_category(cell: Cell) -> str:
    """pandas writes 12 as 12.0 once its column has a blank, so the two are one category."""
    text = unicodedata.normalize("NFC", as_text(cell))
    number = WHOLE_NUMBER.fullmatch(text) if "." in text else None
    return number[1] if number else text
