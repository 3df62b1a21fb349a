"""From target cells to numbers, with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from dataclasses import dataclass

from wordlab.runtime.errors import WordlabError

MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null"})
LONGEST_NUMBER = 40
ASK_FOR_MARK = "Give the decimal mark (--decimal, or decimal: in params.yaml)."
_DECORATION = re.compile(r"[\s$€£¥₩₹'’]")
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    )
    for mark, thousands in (".,", ",.")
}


def _undecorated(cell: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", cell)).replace("\u2212", "-")


def parse_number(cell: str, mark: str) -> float | None:
    """The number that a cell shows with this decimal mark, if it shows one."""
    if len(cell) > LONGEST_NUMBER or not _FORMS[mark].fullmatch(text := _undecorated(cell)):
        return None
    return _value(text, mark)


def _value(text: str, mark: str | None) -> float:
    return float(text.replace(".", "").replace(",", ".") if mark == "," else text.replace(",", ""))


@dataclass
class NumberReader:
    """1,234 can be read two ways. The rest of the column settles it, or the user must."""

    mark: str | None
    undecided: str | None = None  # a cell that was read before the mark was known, and depends on it

    def read(self, cell: str) -> float | None:
        if cell.lower() in MISSING:
            return None
        text = _undecorated(cell)
        marks = [mark for mark, form in _FORMS.items() if form.fullmatch(text)]
        if not marks:
            raise WordlabError(f"the target {cell[:40]!r} is not a number. Mend the cell, or use --label for classes.")
        if self.mark and self.mark not in marks:
            raise WordlabError(f"the target {cell!r} does not use '{self.mark}' as its decimal mark. Mend the cell.")
        if len(marks) == 1:
            self.mark = marks[0]
        elif self.mark is None and ("," in text or ("." in text and self.undecided is None)):
            self.undecided = cell
        if not math.isfinite(value := _value(text, self.mark)):
            raise WordlabError(f"the target {cell[:40]!r} is too large. Mend the cell.")
        return value

    def settled_mark(self, comma_is_usual: bool = False) -> str:
        """After the last cell. With no sign either way, 1.234 is taken as programs write it, if that is usual."""
        if self.mark is None and self.undecided and (comma_is_usual or "," in self.undecided):
            raise WordlabError(f"The target {self.undecided!r} can be read in two ways. {ASK_FOR_MARK}")
        return self.mark or "."
