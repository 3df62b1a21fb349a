"""Lists of labels that a program has written into one cell, such as ['food', 'staff'] or [1 0 1]."""

import ast
import json
import re
from contextlib import suppress

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ITEM = re.compile(_QUOTED)
# As Python, JSON, NumPy (no commas) and R write them.
_QUOTED_LIST = re.compile(rf"(?:c?\(|[\[{{])\s*(?:u?(?:{_QUOTED})[\s,]*)+[)\]}}]|\[\s*\]")
_BARE_LIST = re.compile(r"\[([^\[\]'\"]*)\]|\{([^{}'\":]*)\}")
_RECORDS = re.compile(rf"\[?\s*\{{\s*(?:{_QUOTED})\s*:|\[\s*[\[(]")
_NUMBERS = re.compile(r"[\d.\s]+|(?:(?:True|False)\s*)+")


def is_record(cell: str) -> bool:
    """Whether the cell is a record, or a list of records or of lists."""
    return bool(_RECORDS.match(cell))


def quoted_list(cell: str) -> list[str] | None:
    """The items of a cell that can only be a list."""
    return list(map(_unquoted, _ITEM.findall(cell))) if _QUOTED_LIST.fullmatch(cell) else None


def bare_list(cell: str) -> list[str] | None:
    """The items of a cell such as [food, staff]. It may also be one label: [deleted] is."""
    if not (match := _BARE_LIST.fullmatch(cell)):
        return None
    inside = match[1] or match[2] or ""
    return inside.split() if _NUMBERS.fullmatch(inside) else inside.split(",")


def _unquoted(item: str) -> str:
    if "\\" in item:
        with suppress(ValueError, SyntaxError):
            return str(json.loads(item) if item[0] == '"' else ast.literal_eval(item))
    return item[1:-1]
