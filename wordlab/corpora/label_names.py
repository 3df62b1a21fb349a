"""When two spellings name the same class. Readers and saved models must agree on it."""

import re
from collections.abc import Collection

from wordlab.corpora.cells import WHOLE_NUMBER, fold
from wordlab.corpora.clean import decode_entities

_EXPONENT_FORM = re.compile(r"-?\d(?:\.\d+)?e\+0\d")  # as NumPy saves numbers
_DECIMAL_COMMA = re.compile(r"-?\d+,\d{1,2}")


def label_key(spelling: str) -> str:
    """The form in which two spellings of one class are equal."""
    folded = fold(decode_entities(spelling)).replace("i\u0307", "i")  # the Turkish İ folds to an i with a second dot
    folded = folded.removesuffix(".") or folded
    if _EXPONENT_FORM.fullmatch(folded):
        folded = str(float(folded))
    if number := WHOLE_NUMBER.fullmatch(folded):
        return number[1]
    return folded.replace(",", ".") if _DECIMAL_COMMA.fullmatch(folded) else folded


def label_keys(spellings: Collection[str]) -> dict[str, str]:
    """The key of each spelling of one column.

    In Turkish, I is the capital of ı, so ARIZA is arıza. That holds only where the column has the word with an ı,
    since the two small letters tell words apart: sınır is a border, and sinir a nerve.
    """
    dotless = {label_key(spelling.replace("I", "ı")) for spelling in spellings if "ı" in spelling}
    turkish = {spelling: label_key(spelling.replace("I", "ı")) for spelling in spellings} if dotless else {}
    return {each: turkish[each] if turkish.get(each) in dotless else label_key(each) for each in spellings}
