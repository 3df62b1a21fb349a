"""When two spellings name the same class. Readers and saved models must agree on it."""

import re

from wordlab.corpora.cells import WHOLE_NUMBER, fold
from wordlab.corpora.clean import decode_entities

_EXPONENT_FORM = re.compile(r"-?\d(?:\.\d+)?e\+0\d")  # as NumPy saves numbers
_DECIMAL_COMMA = re.compile(r"-?\d+,\d{1,2}")


def label_key(spelling: str) -> str:
    """The form in which two spellings of one class are equal."""
    folded = fold(decode_entities(spelling))
    folded = folded.removesuffix(".") or folded
    if _EXPONENT_FORM.fullmatch(folded):
        folded = str(float(folded))
    if number := WHOLE_NUMBER.fullmatch(folded):
        return number[1]
    return folded.replace(",", ".") if _DECIMAL_COMMA.fullmatch(folded) else folded
