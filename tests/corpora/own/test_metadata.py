"""A folder of texts with a table that describes them."""

import pytest

from tests.support.tables import delimited, workbook
from wordlab.runtime.errors import WordlabError

FILES = {f"shelf/{name}": f"words of {name}" for name in ["a.txt", "Bé.txt", "old/c.txt", "old/d.md", "lone.txt"]}
SETTINGS = {"path": "shelf", "file_column": "Book", "label": ["genre"], "group": "author"}


def joined(built, rows, name="books.xlsx", files=FILES):
    saved = workbook if name.endswith("xlsx") else delimited
    return built(files | {name: saved([["Book", "genre", "author"], *rows])}, metadata=name, **SETTINGS)


@pytest.mark.parametrize("name", ["books.xlsx", "shelf/books.csv"])
def test_files_meet_their_rows_however_they_are_named_and_the_rest_are_reported(built, name):
    names = ["a.txt", "be\u0301", "C:\\me\\shelf\\old\\c.txt", "D.md", "new/d.md", "a.txt"]
    table, about, lines = joined(built, [[file, "xy"[n % 5 % 2], f"p{n % 5}"] for n, file in enumerate(names)], name)
    assert table["id"] == ["a.txt", "Bé.txt", "old/c.txt", "old/d.md"]
    assert table["text"] == [f"words of {file}" for file in table["id"]]
    assert (table["labels"], table["group"]) == ([["x"], ["y"], ["x"], ["y"]], ["p0", "p1", "p2", "p3"])
    assert "Files with no row in the metadata, left out: 1." in about.notes
    assert "Rows of the metadata with no file, left out: 1." in about.notes
    assert "Files with no row in the metadata: lone.txt" in lines
    assert "lone" not in "".join(about.notes)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["c", "x", "p"]], "row 2: 'c' could be 'new/c.txt' or 'old/c.txt'"),
        ([["a", "x", "p"], ["a.txt", "y", "p"]], "row 3 and row 2 both describe 'a.txt'"),
        ([["Emma", "x", "p"]], "No row of books.xlsx names a file of shelf"),
    ],
)
def test_a_join_that_is_not_clear_is_refused(built, rows, message):
    with pytest.raises(WordlabError, match=message):
        joined(built, rows, files=FILES | {"shelf/new/c.txt": "more"})
