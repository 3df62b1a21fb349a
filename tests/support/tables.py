"""Small invented tables, and ways to save them."""

import csv
import io

from openpyxl import Workbook

THINGS = ["lamp", "kettle", "desk", "chair", "rug", "clock", "mirror"]
ROWS = [
    [f"The {THINGS[n % 7]} I bought in week {n} was {'fine' if n % 2 else 'broken'}", "good" if n % 2 else "bad"]
    for n in range(24)
]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(rows, merged=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()
