"""Writes a table of answers as CSV or JSON Lines."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from math import isfinite
from types import SimpleNamespace
from typing import Any

from wordlab.batch.answers import DIGITS, AnswerTable, Holds
from wordlab.corpora.cells import WrittenNumber
from wordlab.runtime.spreadsheet import safe_cell

GUARDED = "Cells that a spreadsheet would run as formulas, given a leading ' (.xlsx and .jsonl output need none)"
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def cell_text(value: Any) -> str:
    """A list is joined by semicolons where that loses nothing. Any other list, and a record, is written as JSON."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) or ";" in str(item) for item in value):
        return ";".join(map(cell_text, value))
    if isinstance(value, bool | dict | list):
        return _json_text(value)
    return "" if value is None or value != value else str(value)


def _json_text(value: Any) -> str:
    """Unlike json.dumps, it keeps every digit of a number from a JSON file, and writes null for NaN."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_encode(str(key))}: {_json_text(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_json_text, value))}]"
    if isinstance(value, WrittenNumber):
        return value.written
    return "null" if isinstance(value, float) and not isfinite(value) else _encode(value)


def csv_blocks(table: AnswerTable) -> Iterator[str]:
    def guarded(column: Sequence[Any]) -> list[str]:
        texts = [value if isinstance(value, str) else cell_text(value) for value in column]
        safe = [text if text[:1].isalnum() else safe_cell(text) for text in texts]
        table.counts[GUARDED] += 0 if safe == texts else sum(map(str.__ne__, texts, safe))
        return safe

    # The shares at the end of a row need no quotes, and one format for all of them is much the quickest.
    width = max(place for place, holds in enumerate(table.holds, 1) if holds is not Holds.SHARE)
    share = f"%.{DIGITS}f"
    line = "%s" + f",{share}" * (len(table.names) - width) + "\n"
    yield _csv_lines([guarded(table.names)])[0] + "\n"
    for block in table.blocks(table.source):
        columns = [
            [share % value for value in column] if holds is Holds.SHARE else guarded(column)
            for column, holds in zip(block.columns[:width], table.holds, strict=False)
        ]
        starts = _csv_lines(zip(*columns, strict=True))
        lines = [line % cells for cells in zip(starts, *block.columns[width:], strict=True)]
        blank = [""] * (len(table.names) - table.inputs)
        for row in block.empty:
            lines[row] = _csv_lines([[column[row] for column in columns[: table.inputs]] + blank])[0] + "\n"
        yield "".join(lines)


def _csv_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    """Without their ends. The writer's own end is CR LF, which makes it quote a cell that holds either."""
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(rows)
    return [line[:-2] for line in lines]


def json_blocks(table: AnswerTable) -> Iterator[str]:
    # A table may have two columns of one name, or of none; a JSON object may not.
    keys = [
        name if name not in table.names[:place] else f"{name}_{place + 1}" for place, name in enumerate(table.names)
    ]
    for block in table.blocks(table.source):
        records = (dict(zip(keys, row, strict=True)) for row in table.rows_of(block))
        yield "".join([f"{text}\n" for text in map(_json_text if table.keep_columns else _encode, records)])
