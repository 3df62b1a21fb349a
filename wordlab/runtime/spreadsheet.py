"""Keeps text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# One sign before an amount, such as -5%, -1,50, -$3.20, -12 kg or +44 20 7946 0958. With no second operator and no
# bracket, it can neither compute nor call anything. Nor can a row of dashes.
_AMOUNT = re.compile(r" *(?:[+-] ?[$€£¥₩₹]? ?[.,]?\d[\d.,'’\s]*(?:[eE][+-]?\d+|[%$€£¥₩₹]|(?<=\s)[A-Za-z]{1,3})?|-+) *")


def safe_cell(text: str) -> str:
    """Puts an apostrophe before a would-be formula. Amounts such as -1 and -5% stay as they are."""
    return f"'{text}" if _FORMULA.match(text) and not (len(text) < 100 and _AMOUNT.fullmatch(text)) else text
