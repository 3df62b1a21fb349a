import pytest

from tests.support.tables import ROWS, delimited
from wordlab.runtime.errors import WordlabError


def with_strays(first, last):
    rows = [list(row) for row in ROWS]
    rows[first][0] = f'"{rows[first][0]}'
    rows[last][0] += '"'
    return rows


def unquoted(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("last", [4, 20])
@pytest.mark.parametrize("order", [1, -1])
def test_rows_between_stray_quotes_in_a_tsv_file_are_rows(opened, last, order):
    rows = with_strays(3, last)
    read, notes = opened("t.tsv", unquoted([row[::order] for row in [["text", "label"], *rows]], "\t"))
    assert read == rows
    assert notes.endswith(f"(--quotes makes them one): {last - 2}.")


def test_in_a_csv_file_the_user_must_say(opened):
    content = unquoted([["text", "label"], *(rows := with_strays(3, 9))], ",")
    with pytest.raises(WordlabError, match="line 5 opens a quote that closes on line 11.*--no-quotes"):
        opened("t.csv", content)
    assert opened("t.csv", content, quotes=False)[0] == rows
    assert len(opened("t.csv", content, quotes=True)[0]) == len(ROWS) - 6


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("text", ["Dear Sam, hello\nthanks", "one\n\ttwo", "a, b\nc, d\ne", "one\ntwo\nthree"])
def test_a_text_of_several_lines_stays_whole(opened, separator, text):
    rows = [*ROWS, [text, "good"]]
    assert opened("t.txt", delimited([row[::-1] for row in [["text", "label"], *rows]], separator)) == (rows, "")
    assert opened("t.txt", delimited([["text", "label"], *rows], separator)) == (rows, "")


def test_one_column_cannot_tell_so_the_reader_says_what_it_did(opened):
    read, notes = opened("t.csv", 'text\n"one\ntwo"\nthree\n', "text")
    assert read == [["one\ntwo"], ["three"]]
    assert "--no-quotes" in notes
