import io
import re
import zipfile
from datetime import date

import pytest

from tests.support.tables import ROWS, delimited, workbook
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError


def test_a_merged_cell_holds_for_each_row_that_it_spans_and_no_further(opened):
    rows = [["label", "text"], ["a", "one"], [None, "two"], [None, "three"], ["b", "tall"], [None, None]]
    read, notes = opened("t.xlsx", workbook(rows, ["A2:A3", "A5:A6", "B5:B6"]))
    assert read == [["one", "a"], ["two", "a"], ["three", ""], ["tall", "b"]]
    assert notes == "Rows that take a value from a merged cell above: 1."


@pytest.mark.parametrize(("name", "saved"), [("t.xlsx", workbook), ("t.csv", delimited)])
def test_errors_are_neither_texts_nor_labels(built, name, saved):
    rows = [["text", "l"], ["#NAME?", "a"], ["t", "#N/A"], ["#great!", "a;b"], ["u", "a"], ["v", ""]]
    table, about, _ = built({name: saved(rows)}, label=["l"], label_separator=";")
    assert table["text"] == ["t", "#great!", "u", "v"]
    assert table["labels"] == [None, ["a", "b"], ["a"], []]
    assert "Cells with a spreadsheet's error such as #N/A, taken as empty: 2." in about.notes


def test_a_long_number_keeps_the_digits_that_the_sheet_shows(opened):
    content = workbook([["text", "n"], ["a", 1.23456789012345e18], ["b", 1e23]])
    assert [row[1] for row in opened("t.xlsx", content, "text", "n")[0]] == ["1234567890123450000", "1" + "0" * 23]


def test_ids_that_a_spreadsheet_has_rounded_are_reported(built):
    assert "rounded" in built("id,text\n1.23457E+18,a\n")[1].notes[0]
    assert "rounded" in built({"t.xlsx": workbook([["id", "text"], [1.23456789012345e18, "a"]])})[1].notes[0]
    assert not built("id,text\n1234567890123456789,a\n")[1].notes


@pytest.mark.parametrize(
    ("name", "content", "place", "cells"),
    [
        (
            "t.xlsx",
            workbook([["Title"], ["n", "text", "on"], [2.5, None, date(2024, 1, 2)]]),
            3,
            [2.5, "", date(2024, 1, 2)],
        ),
        ("t.csv", "n,text,on\n\n007,,x \n", 3, ["007", "", "x "]),
        ("t.jsonl", '{"n": 7, "text": null, "on": [true, 1.5]}', 1, [7, None, [True, 1.5]]),
    ],
    ids=["sheet", "csv", "json"],
)
def test_whole_rows_keep_their_order_their_types_and_their_place(save, name, content, place, cells):
    with open_table(save(name, content), ReadOptions([["text"]], whole_rows=True)) as table:
        [batch] = table
    assert table.header == ["n", "text", "on"]
    assert (list(batch.places), batch.whole_columns()) == ([place], [[cell] for cell in cells])


def rewritten(content, *replacements):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for pattern, replacement in replacements:
                part = re.sub(pattern, replacement, part)
            new.writestr(name, part)
    return changed.getvalue()


STRICT = [
    (rb"schemas.openxmlformats.org/spreadsheetml/2006/main", rb"purl.oclc.org/ooxml/spreadsheetml/main"),
    (
        rb"schemas.openxmlformats.org/officeDocument/2006/relationships",
        rb"purl.oclc.org/ooxml/officeDocument/relationships",
    ),
]


@pytest.mark.parametrize("changes", [STRICT, [(rb"<fill>.*?</fill>", b"<fill/>")]], ids=["strict", "empty fills"])
def test_workbooks_as_other_programs_write_them(opened, changes):
    content = workbook([["text", "label"], *ROWS])
    assert rewritten(content, *changes) != rewritten(content)
    assert opened("t.xlsx", rewritten(content, *changes))[0] == ROWS


@pytest.mark.parametrize("table", [[["text", "label"], ["a", "b"]], [[], []]])
def test_a_cell_far_from_the_table_is_refused_before_it_fills_the_memory(opened, table):
    content = rewritten(workbook([*table, ["x"]]), (rb'r="A3"', b'r="XFD1048576"'))
    with pytest.raises(WordlabError, match="no cell far from the table"):
        opened("t.xlsx", content)
