"""Writes a table of answers as CSV or JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from math import isfinite
from typing import Any

from wordlab.batch.answers import DIGITS, AnswerTable, Holds
from wordlab.runtime.spreadsheet import safe_cell

_NEEDS_QUOTES = re.compile('[",\r\n]')


def cell_text(value: Any) -> str:
    if isinstance(value, list):
        return ";".join(map(cell_text, value))
    if isinstance(value, bool | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None or value != value else str(value)


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else cell_text(value)
    if text.isalnum():
        return text
    text = safe_cell(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _label_cells(labels: Sequence[Any]) -> list[str]:
    """Labels repeat, so each is quoted once."""
    keys = [";".join(label) if isinstance(label, list) else label for label in labels]
    cells = {key: _cell(key) for key in set(keys)}
    return [cells[key] for key in keys]


def csv_blocks(table: AnswerTable) -> Iterator[str]:
    line = ",".join(f"%.{DIGITS}f" if holds is Holds.SHARE else "%s" for holds in table.holds) + "\n"
    no_answers = "," * (len(table.names) - table.inputs) + "\n"
    yield ",".join(map(_cell, table.names)) + "\n"
    for block in table.blocks(table.source.full_rows):
        columns = [
            column
            if holds is Holds.SHARE
            else _label_cells(column)
            if holds is Holds.LABEL
            else list(map(_cell, column))
            for column, holds in zip(block.columns, table.holds, strict=True)
        ]
        lines = [line % cells for cells in zip(*columns, strict=True)]
        for row in block.empty:
            lines[row] = ",".join(column[row] for column in columns[: table.inputs]) + no_answers
        yield "".join(lines)


def json_blocks(table: AnswerTable) -> Iterator[str]:
    # A table may have two columns of one name, or of none; a JSON object may not.
    keys = [
        name if name not in table.names[:place] else f"{name}_{place + 1}" for place, name in enumerate(table.names)
    ]
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    for block in table.blocks(table.source.full_rows):
        block.columns[: table.inputs] = [list(map(_as_json, column)) for column in block.columns[: table.inputs]]
        yield "".join([f"{encode(dict(zip(keys, row, strict=True)))}\n" for row in table.rows_of(block)])


def _as_json(value: Any) -> Any:
    return None if isinstance(value, float) and not isfinite(value) else value
