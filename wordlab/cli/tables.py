"""Paragraphs and tables, as terminal text or as Markdown."""

import json
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from io import StringIO
from typing import Any

from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from wordlab.runtime.rounding import places_for
from wordlab.runtime.terminal import printable

WIDTH = 100
LONGEST_VALUE = 200


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    numbers: tuple[int, ...] = ()  # these columns are set right and never wrapped


def blocks_as_text(blocks: Iterable[str | Table]) -> str:
    return "\n\n".join(
        _text_table(block) if isinstance(block, Table) else textwrap.fill(printable(block), WIDTH) for block in blocks
    )


def blocks_as_markdown(blocks: Iterable[str | Table]) -> str:
    return "\n\n".join(_markdown_table(block) if isinstance(block, Table) else _escaped(block) for block in blocks)


def shown_number(value: float | None, sign: str = "") -> str:
    if value is None:
        return "-"
    return format(value, sign + (f".{places_for(value, 4, 2)}f" if abs(value) < 100 else ".6g"))


def shown_value(value: Any) -> str:
    if value is None:
        return "-"
    plain = isinstance(value, str) and value.isprintable()
    text = value if plain else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + "..."


def _text_table(table: Table) -> str:
    drawn = RichTable(box=None, pad_edge=False)
    for column, name in enumerate(table.header):
        number = column in table.numbers
        drawn.add_column(
            Text(name), justify="right" if number else "left", no_wrap=number or name == "verdict", overflow="fold"
        )
    for row in table.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    page = StringIO()
    Console(file=page, width=WIDTH, color_system=None).print(drawn)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _markdown_table(table: Table) -> str:
    rule = ["---:" if column in table.numbers else "---" for column in range(len(table.header))]
    header, *rows = ([_escaped(cell) for cell in row] for row in [table.header, *table.rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def _escaped(text: str) -> str:
    # An underscore inside a word is plain text already.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
