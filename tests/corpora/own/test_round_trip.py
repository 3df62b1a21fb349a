"""Whatever a table holds and however it is saved, every row and cell comes back, or the reader says why not."""

import csv
import gzip
import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError

TABLES = 40
TOTALS = ["total", "Total", "sum", "Summe"]
LABELS = [
    *TOTALS,
    "average",
    "Media",
    "count",
    "mean",
    "text",
    "label",
    "string",
    "class",
    "NA",
    "007",
    "1",
    "İade",
    "",
]
WORDS = [
    *LABELS,
    "lamp",
    "très",
    "猫",
    "😀",
    '"',
    "'",
    ",",
    ";",
    "|",
    "\t",
    "\n",
    "\r\n",
    " ",
    "=1+1",
    "-5%",
    "?",
    "12",
]


def random_table(draw):
    labels = draw.sample(LABELS, draw.randint(2, 4))
    rows = []
    for number in range(1, draw.choice([1, 3, 12, 30]) + 1):
        # A third of the numbers are the sum of those above, which once passed for proof of a total.
        above = sum(float(row["n"]) for row in rows)
        price = draw.choice([f"{above:.2f}", str(draw.randint(-5, 500)), f"{draw.random():.4f}"])
        text = draw.choice(["", " "]).join(draw.choices(WORDS, k=draw.choice([0, 1, 1, 3, 8])))
        rows.append({"id": f"{number:03}", "text": text, "label": draw.choice(labels), "n": price})
    header = draw.sample(list(rows[0]), 4)
    return [header, *([row[name] for name in header] for row in rows)]


def delimited(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def sheet(rows):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        page = book.add_worksheet()
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                page.write_string(row, column, cell)
    return content.getvalue()


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(records(rows)), content := io.BytesIO(), row_group_size=7)
    return content.getvalue()


FORMS = {
    "plain.csv": delimited,
    "excel.csv": lambda rows: delimited(rows, "utf-8-sig", delimiter=";"),
    "quoted.csv": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "titled.csv": lambda rows: delimited([["Export of March"], [], *rows, ["", "", "", ""]]),
    "unicode.txt": lambda rows: delimited(rows, "utf-16", delimiter="\t"),
    "packed.tsv.gz": lambda rows: gzip.compress(delimited(rows, delimiter="\t")),
    "book.xlsx": sheet,
    "lines.jsonl": lambda rows: "\n".join(map(json.dumps, records(rows))).encode(),
    "list.json": lambda rows: json.dumps(records(rows), ensure_ascii=False).encode(),
    "table.parquet": parquet,
}


def may_be_a_closing_total(header, row):
    cells = dict(zip(header, row, strict=True))
    words = [cells[name].strip(" \t\r\n\"',;|?😀") for name in ("text", "label")]
    return words[0] in TOTALS and words[1] in ("", "1", "007") or (not cells["text"].strip() and words[1] in TOTALS)


@pytest.mark.parametrize("name", FORMS)
def test_every_row_and_cell_comes_back_or_the_refusal_names_an_option(save, name):
    refusals = 0
    for seed in range(TABLES):
        header, *rows = table = random_table(random.Random(seed))
        try:
            with open_table(save(name, FORMS[name](table)), ReadOptions([["text"]], whole_rows=True)) as opened:
                found = [list(row) for batch in opened for row in zip(*batch.whole_columns(), strict=True)]
        except WordlabError as refusal:
            assert "--" in str(refusal), seed
            refusals += 1
            continue
        if opened.log.counts["Rows of totals, left out (--no-totals keeps them)"]:
            assert may_be_a_closing_total(header, rows.pop()), seed
        assert (opened.header, found) == (header, rows), seed
    assert refusals <= TABLES / 10
