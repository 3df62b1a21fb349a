"""However a table was saved, it gives the clean file's rows."""

import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from wordlab.corpora.own import compressed, decoding
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError

HEADER = ["id", "text", "label"]
ROWS = [
    ["007", "Café crème, très bien; 5 €", "NA"],
    ["NA", 'She said "no"\nand left', "None"],
    ["1e3", "“Naïve” – but fine", "007"],
]
EXPECTED = [[text, label, id_] for id_, text, label in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def read(path, columns=("text", "label"), **options):
    with open_table(path, ReadOptions([list(columns)], **options)) as opened:
        batches = ([batch.joined_texts(columns[:1]), *map(batch.labels, columns[1:]), batch.ids()] for batch in opened)
        return [list(row) for batch in batches for row in zip(*batch, strict=True)]


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def zipped(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in names:
            archive.writestr(name, table())
    return content.getvalue()


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
FORMS = {
    "clean.csv": table(),
    "bom.csv": table().encode("utf-8-sig"),
    "utf16.csv": table().encode("utf-16"),
    "utf16_big_endian.csv": ("\ufeff" + table()).encode("utf-16-be"),
    "cp1252.csv": table().encode("cp1252"),
    "semicolons.csv": table(delimiter=";"),
    "separator_line.csv": "sep=;\n" + table(delimiter=";"),
    "pipes.csv": table(delimiter="|"),
    "tabs.tsv": table(delimiter="\t"),
    "excel_unicode.txt": table(delimiter="\t").replace("\n", "\r\n").encode("utf-16"),
    "crlf.csv": table().replace("\n", "\r\n"),
    "cr.csv": table().replace("\n", "\r"),
    "no_last_line_end.csv": table().rstrip(),
    "all_quoted.csv": table(quoting=csv.QUOTE_ALL),
    "unnamed_columns.csv": table([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "title_rows.csv": table([["Text"], ["Exported on Monday, by hand", "", ""], [], HEADER, *ROWS]),
    "blank_rows.csv": table([[], HEADER, ROWS[0], [], ["", " ", ""], *ROWS[1:], []]),
    "header_case.csv": table([["ID", " Text", "LABEL "], *ROWS]),
    "header_repeated.csv": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "lines.jsonl": JSON_LINES + "\n",
    "list.json": json.dumps(RECORDS, indent=2),
    "table.csv.gz": gzip.compress(table().encode()),
    "table.tsv.bz2": bz2.compress(table(delimiter="\t").encode("cp1252")),
    "lines.jsonl.xz": lzma.compress(JSON_LINES.encode()),
    "table.csv.zst": pa.compress(table().encode(), "zstd", asbytes=True),
    "table.zip": zipped("table.csv", "__MACOSX/._table.csv"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_saved_form_gives_the_clean_rows(tmp_path, name):
    assert read(saved(tmp_path, name, FORMS[name])) == EXPECTED


@pytest.mark.parametrize("name", ["clean.csv", "utf16.csv", "cp1252.csv", "crlf.csv", "excel_unicode.txt"])
@pytest.mark.parametrize("size", [2, 6, 32])
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, name, size):
    monkeypatch.setattr(compressed, "BLOCK_BYTES", size)
    assert read(saved(tmp_path, name, FORMS[name])) == EXPECTED


def test_parquet_values_read_as_a_person_would_write_them(tmp_path):
    columns = {"Text": ["a", None, "c"], "label": [1.0, float("nan"), 2.5], "tags": [["x", "y"], [], None]}
    pq.write_table(pa.table(columns), tmp_path / "t.parquet", row_group_size=2)
    rows = read(tmp_path / "t.parquet", ["text", "label", "tags"])
    assert rows == [["a", "1", ("x", "y"), ""], ["", "", (), ""], ["c", "2.5", "", ""]]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Data")
    for row in (["Text"], [], HEADER, ROWS[0], [], *ROWS[1:], [42, "numbers", 1.0, "a remark"]):
        sheet.append(row)
    workbook.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx") == [*EXPECTED, ["numbers", "1", "42"]]
    with pytest.raises(WordlabError, match="no sheet 'Date'.*Did you mean 'Data'"):
        read(tmp_path / "t.xlsx", sheet="Date")


def test_json_keeps_numbers_as_written_and_mends_half_an_emoji(tmp_path):
    path = saved(tmp_path, "t.jsonl", '{"text": "a \\ud83d"}\n{"TEXT": "b", "label": 1.10, "id": 5}\n')
    with pytest.raises(WordlabError, match="no column 'topic'"):
        read(path, ["topic"])
    assert read(path) == [["a \ufffd", "", ""], ["b", "1.10", "5"]]


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    path = saved(tmp_path, "t.tsv", 'text\tlabel\n"Great" film\ta\n"never closed\tb\nplain\tc\n')
    assert [row[0] for row in read(path)] == ['"Great" film', '"never closed', "plain"]


def test_one_column_keeps_its_commas_and_its_empty_texts(tmp_path):
    path = saved(tmp_path, "t.csv", 'text\nyes, text, no\n\n"a, b"\n')
    assert [row[0] for row in read(path, ["text"])] == ["yes, text, no", "", "a, b"]


def test_the_encoding_is_decided_by_the_first_accent_however_late(tmp_path):
    text = "text,label\n" + "plain words,a\n" * 50_000 + "un café très serré,b\n"
    with open_table(saved(tmp_path, "t.csv", text.encode("cp1252")), ReadOptions([["text"]])) as opened:
        *_, last = opened
    assert (last.places[-1], last.texts("text")[-1]) == (50_002, "un café très serré")
    assert opened.log.encodings == {"cp1252"}


def test_a_named_encoding_overrides_the_detected_one(tmp_path):
    path = saved(tmp_path, "t.csv", ("text,label\n" + "Это очень хороший фильм,да\n" * 9).encode("cp1251"))
    assert read(path)[0] == ["Это очень хороший фильм", "да", ""]
    with pytest.raises(WordlabError, match="line 2 is not valid utf-8"):
        read(path, encoding="utf-8")
    with pytest.raises(WordlabError, match="'rot13' is not an encoding"):
        read(path, encoding="rot13")
    assert read(path, encoding="cp1251")[0] == ["Это очень хороший фильм", "да", ""]


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r")), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_survives_a_round_trip(tmp_path_factory, texts, separator, encoding):
    content = table([["text", "label"], *([text, "a"] for text in texts)], delimiter=separator)
    path = saved(tmp_path_factory.mktemp("trip"), "t.csv", content.encode(encoding))
    assert [row[0] for row in read(path)] == [text.strip() for text in texts]


REFUSED = {
    "missing.csv": ("My export\n\nid;texts;label\n1;a;b\n", "no column 'text'. Allowed: id, texts, label. Did you"),
    "twice.csv": ("text,label,text\na,b,c\n", "2 columns called 'text'"),
    "ragged.csv": ("text,label\nfine,a\noh, dear,b\nfine,a\n", "line 3 has 3 cells, but the header has 2"),
    "unclosed.csv": ('text,label\nfine,a\n"open,b\nlost,c\n', "line 3: a quoted cell is not closed"),
    "empty.csv": ("", "is empty"),
    "broken.jsonl": ('{"text": "a", "label": "b"}\n\n{"text": \n', "line 3 is not valid JSON"),
    "bare.jsonl": ('"a text"\n', "line 1 is not a record"),
    "cut.csv.gz": (gzip.compress(table().encode())[:-12], "is damaged"),
    "plain.csv.bz2": (table(), "is damaged"),
    "plain.csv.zst": (table(), "is damaged"),
    "two.zip": (zipped("a.csv", "b.csv"), "must hold one table"),
    "text.xlsx": (table(), "not a readable .xlsx"),
    "text.parquet": (table(), "not a readable Parquet"),
    "old.xls": (b"\xd0\xcf", "not a readable .xls"),
    "letter.pdf": (b"%PDF", "does not read .pdf files.*pdftotext"),
    "letter.docx": (b"PK", "does not read .docx files.*soffice"),
    "mail.mbox.gz": (gzip.compress(b"From a"), "Unpack it"),
    "none.mbox": ("Dear Sam", "holds no mail"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name):
    content, message = REFUSED[name]
    with pytest.raises(WordlabError, match=message):
        read(saved(tmp_path, name, content))


def test_limits_stop_the_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "DOCUMENT_BYTES", 1000)
    with pytest.raises(WordlabError, match="longer than the limit"):
        read(saved(tmp_path, "t.csv", "text,label\n" + "a" * 2000))
    monkeypatch.setattr(compressed, "unpacked_limit", lambda packed: 100 * packed)
    with pytest.raises(WordlabError, match="expands past"):
        read(saved(tmp_path, "t.csv.gz", gzip.compress(b"text,label\n" + b"a,b\n" * 500_000)))


@pytest.mark.slow
def test_looking_a_csv_file_over_loads_no_other_forms_library(tmp_path):
    saved(tmp_path, "t.csv", table([HEADER, *ROWS * 2]))
    program = """import sys, pathlib
from wordlab.corpora.own.corpus import survey
from wordlab.params.own import OwnCorpus
survey(OwnCorpus(path="t.csv", label=["label"]), pathlib.Path(sys.argv[1]))
print({"pandas", "pyarrow.compute", "python_calamine", "mailbox", "dateutil"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True) == "set()\n"
