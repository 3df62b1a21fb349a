"""From target cells to numbers, with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from wordlab.corpora.own.base import BadCell

MISSING = frozenset({"", "-", "–", "—", "na", "n/a", "nan", "none", "null"})
LONGEST_NUMBER = 60
# Between digits, a space or an apostrophe is dropped only where it sets off thousands: 5'10 is not 510.
_DECORATION = re.compile(r"[$€£¥₩₹]|(?<![\d\s])\s+|\s+(?![\d\s])|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_AS_PROGRAMS_WRITE = re.compile(r"-?\d+\.(?:\d{1,2}|\d{4,})", re.ASCII)
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    )
    for mark, thousands in (".,", ",.")
}


class Numbers(NamedTuple):
    rows: list[float | None]  # None for a row that has no number
    mark: str | None  # the decimal mark, if one was given or the cells show it


def readings(cell: str) -> dict[str, float]:
    """The number that a cell shows, for each decimal mark that it fits. 1.234 fits both, and 1.5 only the point."""
    if len(cell) > LONGEST_NUMBER:
        return {}
    if _AS_PROGRAMS_WRITE.fullmatch(cell):
        return {".": float(cell)}
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", cell)).replace("\u2212", "-")
    plain = {".": text.replace(",", ""), ",": text.replace(".", "").replace(",", ".")}
    return {mark: float(plain[mark]) for mark, form in _FORMS.items() if form.fullmatch(text)}


def resolve_numbers(cells: Sequence[str | float], mark: str | None = None, point_is_usual: bool = False) -> Numbers:
    """The column as a whole settles the decimal mark. If it cannot, and the mark matters, the user must give it.

    `point_is_usual` says that earlier files of this kind had decimal points, so that 1.234 is no thousand.
    """
    written: dict[str | float, dict[str, float]] = {}
    for cell in dict.fromkeys(cells):
        if isinstance(cell, str) and cell.lower() not in MISSING:
            fits = written[cell] = readings(cell)
            if not fits:
                remedy = "Mend the cell, or use --label for classes."
                raise BadCell(f"the target {cell[:40]!r} is not a number. {remedy}", cells.index(cell))
            if mark and mark not in fits:
                message = f"the target {cell!r} does not use '{mark}' as its decimal mark. Mend the cell."
                raise BadCell(message, cells.index(cell))
            if len(fits) == 1:
                [mark] = fits
    for cell, fits in written.items() if mark is None else ():
        if fits["."] != fits[","] and not (point_is_usual and "," not in str(cell)):
            raise BadCell(
                f"the target {cell!r} can be read in two ways, as {min(fits.values()):g} or as {max(fits.values()):g}. "
                "Give the decimal mark: --decimal . or --decimal , (decimal: in params.yaml).",
                cells.index(cell),
            )
    values = {cell: fits[mark or "."] for cell, fits in written.items()}
    rows = [values.get(cell) if isinstance(cell, str) else cell for cell in cells]
    for infinity in {math.inf, -math.inf}.intersection(rows):
        raise BadCell("the target is too large. Mend the cell.", rows.index(infinity))
    return Numbers(rows, mark)
