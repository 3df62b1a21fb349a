"""predict's --keep-columns, --top and .xlsx."""

import csv
import io
import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.own_project import COMMON, reviews, trained_project, wordlab, write_table
from tests.support.tables import workbook
from wordlab.batch import answer_sheet
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow

TRAPS = [
    "=1+1",
    "007",
    "1e5",
    "-2+3",
    "@SUM(A1)",
    "#N/A",
    "TRUE",
    "<r>x</r>",
    "http://a.example",
    " a\nb ",
    "{=A1}",
    "猫",
]


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    rows = reviews(400)
    for row in rows[::5]:  # riddles, for the rule to decline
        row[2] = " ".join(word for word in row[2].split() if word in COMMON)
    studies = {"mood": "--text body --label mood --split part --min-accuracy 0.95"}
    with trained_project(tmp_path_factory.mktemp("project"), rows, studies) as root:
        yield root


def table(*arguments):
    result = wordlab("predict", "mood", *arguments)
    return list(csv.reader(io.StringIO(result.stdout))), result.stderr


def sheet_of(path):
    return openpyxl.load_workbook(path).active


def test_rows_come_back_in_order_with_the_answers_beside_them(tmp_path):
    rows = [["b", "lovely sturdy ", "x"], ["a", "", "y"], ["c", "secret agent", ""], ["d", "lamp", "z"]]
    (header, *lines), said = table(
        write_table(tmp_path / "new.csv", rows, ["ref", "Body", "Label"]), "--keep-columns", "--top", 2
    )
    assert header == ["ref", "Body", "Label", "predicted_label", "confidence", "top_1", "p_top_1", "top_2", "p_top_2"]
    assert [line[:3] for line in lines] == rows
    assert [line[3] for line in lines] == ["good", "", "007", ""]
    good, empty, _, unsure = (line[4:] for line in lines)
    assert good[0] == good[2] > good[4] and good[1] == "good"
    assert empty == [""] * 5
    assert unsure[1] and float(unsure[0]) < 0.8
    assert "no text, given no label: 1." in said and "unsure of, given no label: 1." in said


def test_a_made_up_id_leads_back_to_its_row(tmp_path):
    (file := tmp_path / "new.csv").write_text('body,n\n"lovely\nlamp",1\n,\nsecret agent,2\n')
    (header, *lines), _ = table(file, "--top", 9)
    assert header[:4] == ["id", "line", "label", "confidence"] and header[-1] == "p_top_3"
    assert [line[:2] for line in lines] == [["1", "2"], ["2", "5"]]
    assert "--keep-columns" in table(file)[1]


def test_text_stays_text_in_a_workbook(tmp_path):
    rows = [["awful broken refund", trap] for trap in TRAPS]
    table(write_table(tmp_path / "new.csv", rows, ["body", "=note"]), "--keep-columns", "-o", tmp_path / "out.xlsx")
    header, *cells = sheet_of(tmp_path / "out.xlsx").iter_rows()
    assert [(row[1].value, row[1].data_type) for row in (header, *cells)] == [(text, "s") for text in ("=note", *TRAPS)]
    assert (cells[0][2].value, cells[0][2].data_type, cells[0][3].data_type) == ("=bad", "s", "n")


def test_a_workbooks_numbers_and_dates_keep_their_types(tmp_path):
    book, row = openpyxl.Workbook(), ["lovely sturdy", 12.5, datetime(2031, 4, 5, 6, 7), True, "0042", None, 3]
    for cells in (["body", "price", "sent", "paid", "code", "blank", "count"], row):
        book.active.append(cells)
    book.save(tmp_path / "new.xlsx")
    table(tmp_path / "new.xlsx", "--keep-columns", "-o", tmp_path / "out.xlsx")
    assert [cell.value for cell in sheet_of(tmp_path / "out.xlsx")[2]][:8] == [*row, "good"]
    assert table(tmp_path / "new.xlsx", "--keep-columns")[0][1][1:7] == [
        "12.5",
        "2031-04-05 06:07:00",
        "true",
        "0042",
        "",
        "3",
    ]


def test_json_keeps_values_and_gives_null_for_no_answer(tmp_path):
    (file := tmp_path / "new.jsonl").write_text('{"body": "", "n": 12345678901234567890, "tags": ["a"]}\n')
    record = json.loads(wordlab("predict", "mood", file, "--keep-columns", "--format", "jsonl").stdout)
    assert (record["n"], record["tags"], record["label"], record["p_good"]) == (12345678901234567890, ["a"], None, None)
    table(file, "--keep-columns", "-o", tmp_path / "out.xlsx")
    assert sheet_of(tmp_path / "out.xlsx")["B2"].value == "12345678901234567890"


@pytest.mark.parametrize(
    ("texts", "message"), [(["a"] * 4, "holds 3 rows"), (["a", "😀" * 17_000], "line 3 has a cell of more than 32,767")]
)
def test_what_a_sheet_cannot_hold_is_refused_before_any_row_is_answered(tmp_path, monkeypatch, texts, message):
    monkeypatch.setattr(answer_sheet, "MAX_ROWS", 3)
    monkeypatch.delattr(answer_sheet.AnswerTable, "blocks")
    file = write_table(tmp_path / "new.csv", [[text] for text in texts], ["body"])
    with pytest.raises(WordlabError, match=message):
        table(file, "--keep-columns", "-o", tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == [file]


def test_a_workbook_needs_a_file_of_that_name():
    with pytest.raises(WordlabError, match=r"ends in \.xlsx"):
        table("r.csv", "--format", "xlsx")


def test_a_table_without_a_header_is_read_by_number(tmp_path):
    (file := tmp_path / "new.txt").write_text("7|lovely sturdy\n8|secret agent\n")
    (_, *lines), _ = table(file, "--no-header", "--separator", "|", "--text", 2, "--keep-columns")
    assert [line[:3] for line in lines] == [["7", "lovely sturdy", "good"], ["8", "secret agent", "007"]]


def test_cells_come_back_as_they_came_and_guarded_ones_are_counted(tmp_path):
    cells = ["-5%", "-1,50", "-$3.20", " 007", "+44 20 7946 0958", "a\rb", "#N/A", "=1+1", "@shop"]
    file = write_table(tmp_path / "new.csv", [["lovely", cell] for cell in cells], ["body", "note "])
    said = table(file, "--keep-columns", "-o", tmp_path / "out.csv")[1]
    with (tmp_path / "out.csv").open(newline="") as out:
        assert [line[1] for line in csv.reader(out)] == ["note ", *cells[:-2], "'=1+1", "'@shop"]
    assert "run as formulas" in said and "need none): 2." in said


def test_a_cell_with_no_header_is_kept(tmp_path):
    (tmp_path / "new.xlsx").write_bytes(workbook([["id", "body"], [1, "lovely"], [2, "awful", None, "checked"]]))
    table(tmp_path / "new.xlsx", "--keep-columns", "-o", tmp_path / "out.xlsx")
    assert [sheet_of(tmp_path / "out.xlsx")[cell].value for cell in ("D3", "E1")] == ["checked", "label"]


def test_a_key_that_only_a_late_record_has_is_kept(tmp_path):
    (file := tmp_path / "new.jsonl").write_text('{"body": "lovely"}\n' * 1001 + '{"body": "awful", "late": 1.50}\n')
    (header, *lines), _ = table(file, "--keep-columns")
    assert (header[:2], lines[0][:2], lines[-1][:2]) == (["body", "late"], ["lovely", ""], ["awful", "1.50"])


def test_every_row_of_data_gets_a_row_whatever_its_words(tmp_path):
    rows = [["average", "lovely", 60], ["total", "", 40], ["Media", "Total Gym bench", 100], ["", "total", 5]]
    (_, *lines), _ = table(write_table(tmp_path / "new.csv", rows, ["rating", "body", "price"]))
    assert [line[0] for line in lines] == ["1", "2", "3", "4"]


def test_nested_values_and_long_numbers_come_back_as_they_came(tmp_path):
    own = '"data": {"body": "lovely", "e": {}}, "spans": [{"l": ["a", "b"]}, "u"], "n": 12345678901234567.89, "v": 1.10'
    (file := tmp_path / "new.jsonl").write_text(f"{{{own}}}\n")
    options = file, "--keep-columns", "--text", "data.body"
    assert wordlab("predict", "mood", *options, "--format", "jsonl").stdout.startswith(f'{{{own}, "label": "good"')
    assert table(*options)[0][1][1:4] == ['[{"l": ["a", "b"]}, "u"]', "12345678901234567.89", "1.10"]
    table(*options, "-o", tmp_path / "out.xlsx")
    assert [cell.value for cell in sheet_of(tmp_path / "out.xlsx")[2]][2:4] == ["12345678901234567.89", 1.1]


def test_parquet_cells_come_back_as_they_came(tmp_path):
    columns = {"body": ["lovely"], "x": pa.array([19.99], pa.float32()), "tags": [["a;b", "c"]], "by": [{"n": 1}]}
    pq.write_table(pa.table(columns), tmp_path / "new.parquet")
    assert table(tmp_path / "new.parquet", "--keep-columns")[0][1][1:4] == ["19.99", '["a;b", "c"]', '{"n": 1}']


@pytest.mark.parametrize(
    ("name", "content", "cells"),
    [
        ("new.json", '[["body", "n"], ["lovely", 1, "note"]]', ["lovely", "1", "note"]),
        ("new.csv", 'id,body\n1, "lovely, lamp"\n', ["1", "lovely, lamp"]),
    ],
)
def test_loosely_written_rows_come_back(tmp_path, name, content, cells):
    (tmp_path / name).write_text(content)
    assert table(tmp_path / name, "--keep-columns")[0][1][: len(cells)] == cells
