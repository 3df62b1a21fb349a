"""Tables with no header, with several, and with separators that must be named."""

import pytest

from tests.support.tables import ROWS, delimited, workbook
from wordlab.runtime.errors import WordlabError

HEADER = ["text", "label"]
NUMBERED = [[str(number), *row] for number, row in enumerate(ROWS, 1)]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("t.csv", delimited(ROWS), {}),
        ("t.csv", delimited(ROWS, ";"), {}),
        ("t.txt", delimited(ROWS, "\t"), {}),
        ("t.xlsx", workbook(ROWS), {}),
        ("t.txt", delimited(ROWS, "@"), {"separator": "@"}),
        ("t.txt", delimited(ROWS, "\t"), {"separator": "\\t"}),
        ("t.txt", "".join(f"{text} :: {label}\n" for text, label in ROWS), {"separator": "::"}),
    ],
    ids=range(7),
)
def test_the_refusal_of_a_table_without_a_header_names_options_that_read_it(opened, name, content, options):
    with pytest.raises(WordlabError, match="seems to have no header row.*--no-header --text 1 --label 2$") as refusal:
        opened(name, content)
    assert "kettle" not in str(refusal.value)
    assert opened(name, content, "1", "2", no_header=True, **options)[0] == ROWS


def test_a_missing_header_shows_also_where_no_value_repeats_but_a_mistyped_name_is_not_one(opened):
    with pytest.raises(WordlabError, match="no header row.*--text 2"):
        opened("t.csv", delimited([["abcdefghijklmnopqrstuvwx"[n], text] for n, (text, _) in enumerate(ROWS)]))
    with pytest.raises(WordlabError, match="no header row.*--lines"):
        opened("t.csv", delimited([[text] for text, _ in ROWS]))
    with pytest.raises(WordlabError, match="Allowed: n, Please describe your stay, 2024"):
        opened("t.csv", delimited([["n", "Please describe your stay", "2024"], *([*row[:2], 5] for row in NUMBERED)]))


def test_an_unusual_separator_is_suggested_and_never_assumed(opened):
    content = delimited([HEADER, *ROWS], "~")
    with pytest.raises(WordlabError, match="Use --separator '~'"):
        opened("t.txt", content)
    assert opened("t.txt", content, separator="~")[0] == ROWS


def test_with_a_space_as_separator_the_last_column_takes_the_rest_of_the_line(opened):
    content = "".join(f"{label} {text}\n" for text, label in ROWS)
    assert opened("t.txt", content, "2", "1", no_header=True, separator=" ")[0] == ROWS


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (NUMBERED, ["2"]),
        ([["2", "1", "lovely"], ["3", "0", "awful"], ["4", "1", "fine"]], ["2", "1"]),
        ([[text, "text" if label == "good" else "image"] for text, label in ROWS], ["text"]),
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(opened, rows, columns):
    with pytest.raises(WordlabError, match="no header row"):
        opened("t.csv", delimited(rows), *columns)


def test_the_numbers_that_pandas_gives_to_columns_are_a_header(opened):
    assert opened("t.csv", delimited([["0", "1"], *ROWS]), "0", "1")[0] == ROWS


def test_without_a_header_columns_are_numbers_and_one_column_is_the_text(opened):
    with pytest.raises(WordlabError, match="no column 'text'.*numbers 1 to 2"):
        opened("t.csv", delimited(ROWS), no_header=True)
    assert opened("t.csv", "one, two\nthree\nfour\n", "text", no_header=True)[0] == [["one, two"], ["three"], ["four"]]
    with pytest.raises(WordlabError, match="Name the --separator"):
        opened("t.csv", "1,5;a\n2,5;b\n", "2", no_header=True)


KNOWN_TOOLS = {
    "Qualtrics": [["Nr", "Your words", "Verdict"], ['{"ImportId":"n"}', '{"ImportId":"q"}', "{}"]],
    "Orange": [["c", "string", "bad good"], ["meta", "meta include=True", "class"]],
}


@pytest.mark.parametrize("form", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize("tool", KNOWN_TOOLS)
def test_the_header_rows_of_known_tools_are_left_out_and_counted(opened, tool, form):
    rows = [["CaseNo", *HEADER], *KNOWN_TOOLS[tool], *NUMBERED]
    read, notes = opened(form, delimited(rows) if form == "t.csv" else workbook(rows))
    assert (read, notes) == (ROWS, "Further header rows, left out (--header-rows 1 keeps them): 2.")


@pytest.mark.parametrize(
    "second",
    [
        ["Case No.", "Tell us more", "Overall"],
        ["", "Open-Ended Response", "Response"],
        ["int64", "string", "category"],
        ["---", "-----", "---"],
    ],
)
def test_any_other_second_header_row_needs_the_option(opened, second):
    content = delimited([["CaseNo", *HEADER], second, *NUMBERED])
    with pytest.raises(WordlabError, match="--header-rows 2"):
        opened("t.csv", content)
    assert opened("t.csv", content, header_rows=2)[0] == ROWS
    assert opened("t.csv", content, keep_doubtful=True)[0] == [second[1:], *ROWS]


def test_a_first_row_that_may_be_a_header_stops_the_reading_until_the_user_says(opened):
    questions = ["What happened?", "Were you happy?"]
    content = delimited([HEADER, questions, *ROWS])
    with pytest.raises(WordlabError, match="line 2 is unlike the rows below it.*--header-rows 2"):
        opened("t.csv", content)
    assert opened("t.csv", content, header_rows=2)[0] == ROWS
    assert opened("t.csv", content, header_rows=1)[0] == [questions, *ROWS]


@pytest.mark.parametrize(
    "first",
    [["Text", "good"], ["What did you think?", "bad"], ["string", "good"], ["Response", ""], ["Odd one", "rare class"]],
)
def test_a_real_first_row_stays_however_it_looks(opened, first):
    assert opened("t.csv", delimited([HEADER, first, *ROWS])) == ([first, *ROWS], "")


def test_titles_fences_and_repeats_of_the_header_are_left_out(opened):
    part = delimited([HEADER, *ROWS])
    read, notes = opened("t.csv", f"```csv\n{part}\ufeff{part}```\n")
    assert read == ROWS + ROWS
    assert notes == "Rows above the header, left out: 1. Repeats of the header, left out: 1."


def test_a_header_that_is_like_the_data_is_read_with_the_option_that_the_refusal_names(opened):
    rows = [[text, "spam" if label == "bad" else "ham"] for text, label in ROWS]
    content = delimited([["text", "spam", "How did it reach you"], *([*row, "mail"] for row in rows)])
    with pytest.raises(WordlabError, match="--header-rows 1"):
        opened("t.csv", content, "text", "spam")
    assert opened("t.csv", content, "text", "spam", header_rows=1)[0] == rows
