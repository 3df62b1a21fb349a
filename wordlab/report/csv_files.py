"""CSV files that are the same bytes everywhere and safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

from wordlab.runtime.spreadsheet import safe_cell


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]], encoding: str = "utf-8") -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows(map(_cell, row) for row in (header, *rows))


def _cell(value: object) -> object:
    if isinstance(value, str):
        # The writer would not quote a carriage return, and git would rewrite it.
        return safe_cell(value).replace("\r\n", "\n").replace("\r", "\n")
    return None if isinstance(value, float) and value != value else value
