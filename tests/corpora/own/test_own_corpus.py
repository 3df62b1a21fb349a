"""What the columns of a user's file mean, and what is reported about them."""

import json
from dataclasses import asdict

import pytest

from tests.support.tables import ROWS, delimited, workbook
from wordlab.corpora.own.corpus import from_table
from wordlab.corpora.own.files import digest
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError


def test_spellings_merge_into_the_commonest_and_only_counts_reach_the_metrics(built):
    text = "text,label\na, Very  Good\nb,very good\nc,very good\nd,NA\n,NA\nsecret,\n"
    table, about, lines = built(text, label=["label"])
    assert table["labels"] == [["very good"]] * 3 + [["NA"], None]
    assert table["id"] == ["1", "2", "3", "4", "6"]
    assert about.private
    assert about.facts["reading"] == {
        "encoding": "utf-8",
        "rows": 4,
        "without_text": 1,
        "without_label": 1,
        "merged_labels": 1,
        "label": ["label"],
    }
    assert "  'very good' = 'Very  Good'" in lines
    assert not any(word in json.dumps(asdict(about)) for word in ("good", "secret", "t.csv"))


def test_text_columns_are_joined_and_categories_avoid_the_tables_own_names(built):
    text = "title,body,group,who,y\nA,b,g1,ann,1\n,c,g2,,2\nD,,g1,,3\n"
    table, about, _ = built(text, text=["title", "body"], categories=["group"], group="who", target="y")
    assert table["text"] == ["A\n\nb", "c", "D"]
    assert table["GROUP"] == ["g1", "g2", "g1"]
    assert table["group"] == ["ann", None, None]
    assert about.facts["text_columns"] == ["title", "body"]


@pytest.mark.parametrize(
    ("files", "settings", "labels"),
    [
        ("text,a,b\nt,1,0\nu,TRUE,yes\nv,0,0\nw,,\n", {"label": ["a", "b"]}, [["a"], ["a", "b"], [], None]),
        ("text,a,b\nt,x,\nu,x,x\nv,,\n", {"label": ["a", "b"]}, [["a"], ["a", "b"], []]),
        ("text,one,two\nt,a,\nu,a,b\nv,,\n", {"label": ["one", "two"]}, [["a"], ["a", "b"], []]),
        ("text,l\nt,a;\nu,a; b;A\nv,\n", {"label": ["l"], "label_separator": ";"}, [["a"], ["a", "b"], []]),
        (
            {"t.jsonl": '{"text":"v","l":[]}\n{"text":"t","l":["a"]}\n{"text":"u","l":["a","b"]}'},
            {"label": ["l"]},
            [[], ["a"], ["a", "b"]],
        ),
    ],
)
def test_several_labels_a_row(built, files, settings, labels):
    table, about, _ = built(files, **settings)
    assert (table["labels"], about.multilabel) == (labels, True)


@pytest.mark.parametrize(
    ("cells", "decimal", "numbers"),
    [
        (["1.234", "-2", "0.5", "1e3", "NA", ""], None, [1.234, -2, 0.5, 1000, None, None]),
        (["1.231 €", "950 €"], ",", [1231, 950]),
        (["1'234'567", "€ 12 500", "- 3"], None, [1234567, 12500, -3]),
        (["1.234", "1,234", "12,5 €"], None, [1234, 1.234, 12.5]),
        (["1,234", "$1,234.50", "−.5"], None, [1234, 1234.5, -0.5]),
        (["1,234", "0,125"], None, [1.234, 0.125]),
        (["1,234", "7"], ".", [1234, 7]),
    ],
)
def test_the_column_settles_the_decimal_mark(built, cells, decimal, numbers):
    table, _, _ = built("text;y\n" + "".join(f"t;{cell}\n" for cell in cells), target="y", decimal=decimal)
    assert table["target"] == numbers


def test_cleaning_is_applied_and_recorded_for_the_model(built):
    table, about, _ = built("text\none<br />cafe\u0301\n", clean={"html_breaks": True})
    assert (table["text"], about.cleaning) == (["one\ncafé"], {"tidy": True, "html_breaks": True})


def test_a_split_column_and_a_test_file_agree(built):
    by_column, _, _ = built("text,l,s\na,x,Train\nb,y,dev\nc,x,train\nd,y,TEST\n", label=["l"], split="s")
    files = {"a.csv": "text,l\na,x\nb,y\nc,x\n", "b.tsv": "L\ttext\ny\td\n"}
    by_file, _, _ = built(files, label=["l"], test="b.tsv")
    assert by_column["split"] == by_file["split"] == ["train", "train", "train", "test"]
    assert by_column["labels"] == by_file["labels"]
    assert by_file["id"] == ["1", "2", "3", "test-1"]


def test_small_and_unseen_classes_are_reported(built):
    _, about, _ = built("text,l,s\n" + "t,a,train\n" * 5 + "t,b,train\nt,c,test\n", label=["l"], split="s")
    assert about.notes == [
        "Classes with fewer than 5 training rows, too few to learn or score well: 1.",
        "Classes found only in the test rows, which no model can predict: 1.",
    ]


def test_subfolders_give_the_split_and_the_classes(built):
    files = {
        "f/train/ham/1.txt": "un café très serré".encode("cp1252"),
        "f/train/ham/deep/2": "two".encode("utf-16"),
        "f/train/spam/1.txt": "three\r\nlines",
        "f/test/spam/1.txt": "four",
        "f/train/spam/scan.PDF": b"%PDF\x81",
        "f/train/.DS_Store": b"\x81",
    }
    table, about, _ = built(files, path="f", label=["label"], split="split")
    assert table["id"] == ["test/spam/1.txt", "train/ham/1.txt", "train/ham/deep/2", "train/spam/1.txt"]
    assert table["text"] == ["four", "un café très serré", "two", "three\nlines"]
    assert table["labels"] == [["spam"], ["ham"], ["ham"], ["spam"]]
    assert table["split"] == ["test", "train", "train", "train"]
    assert about.facts["reading"]["encoding"] == "cp1252, utf-16, utf-8"
    assert "Files of another kind than the rest, left out: 1 .pdf." in about.notes


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("text,l\na,x\nb,X\n", {"label": ["l"]}, "only the label 'x'"),
        ("text,l\na,x\nb,y\n", {"label": ["l"]}, "No label occurs twice"),
        ("text,l\n,x\n", {"label": ["l"]}, "no usable row. Rows with no text, left out: 1"),
        ("text,l\n" + "".join(f"t,{n}\n" for n in range(1001)), {"label": ["l"]}, "line 1002: .* 1,000"),
        ("text,a,b\nt,1,0\nu,-1,0\n", {"label": ["a", "b"]}, "line 3: column 'a' holds both"),
        ("text,y\nt,cheap\n", {"target": "y"}, "line 2: the target 'cheap' is not a number"),
        ("text;y\nt;1,234\n", {"target": "y"}, "'1,234' can be read in two ways"),
        ("text;y\nt;950 €\nu;1.231 €\n", {"target": "y"}, "line 3: .* as 1.231 or as 1231.*--decimal"),
        ("text;y\nt;5'10\n", {"target": "y"}, "is not a number"),
        ("text;y\nt;5 10\n", {"target": "y"}, "is not a number"),
        ("text;y\nt;1.5\nu;2,5\n", {"target": "y"}, "line 3: .* decimal mark"),
        ("text,s\nt,tset\n", {"split": "s"}, "line 2: the split is 'tset'.*Did you mean 'test'"),
        ("text,s\nt,train\n", {"split": "s"}, "no usable test row"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_learnt_from_says_what_to_change(built, text, settings, message):
    with pytest.raises(WordlabError, match=message):
        built(text, **settings)


def test_a_folders_digest_follows_content_and_names_but_not_hidden_files(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/1").write_text("one")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    first = digest(tmp_path)
    (tmp_path / ".DS_Store").write_text("x")
    assert digest(tmp_path) == first
    (tmp_path / "a/1").write_text("two")
    second = digest(tmp_path)
    (tmp_path / "a").rename(tmp_path / "b")
    assert len({first, second, digest(tmp_path)}) == 3


def test_groups_that_cross_validation_cannot_spread_are_reported_by_count(built):
    rows = ["a,x,secret"] * 6 + ["b,y,Ann", "c,y,Bob", "d,z,", "e,z,"]
    _, about, _ = built("\n".join(["text,label,who", *rows]), label=["label"], group="who")
    assert any(note.startswith("Rows in one group") and note.endswith(": 6.") for note in about.notes)
    assert any("all in one group" in note and note.endswith(": 1.") for note in about.notes)
    assert "secret" not in "".join(about.notes)
    _, about, _ = built("text,label,who\na,x,Ann\nb,y,Ann\nc,x,Bob\nd,y,Bob", label=["label"], group="who")
    assert not any("one group" in note for note in about.notes)


def test_a_target_that_never_varies_is_refused(built):
    with pytest.raises(WordlabError, match=r"Every target in t\.csv is 5,"):
        built("text,y\na,5\nb,5.0\nc,\n", target="y")


def test_a_number_that_the_file_stores_as_one_needs_no_decimal_mark(built):
    content = workbook([["text", "y"], ["a", 1.231], ["b", 950], ["c", "2.500,5"]])
    table, _, lines = built({"t.xlsx": content}, target="y")
    assert table["target"] == [1.231, 950, 2500.5]
    assert "The target runs from 1.231 to 2500.5." in lines


def test_unlabelled_rows_stay_as_rows_to_score(built):
    table, about, lines = built(
        "text,l,s\na,x,train\nb,,\nc,y,train\nd,x,dev\ne,x,test\nf,,test\n", label=["l"], split="s"
    )
    assert table["split"] == ["train", "score", "train", "train", "test", "score"]
    assert table["labels"] == [["x"], None, ["y"], ["x"], ["x"], None]
    assert lines[0] == "Read 6 rows (3 train, 1 test, 2 unlabelled), encoding utf-8."
    assert "Rows with no label, kept but not trained or tested on: 2." in about.notes


def test_a_texts_key_survives_sorting_new_rows_another_form_and_cleaning(built):
    before = built("text\none<br />two\ncafe\u0301\n")[0]["text_key"]
    after = built({"t.xlsx": workbook([["text"], ["new"], [" café"], ["one<br />two"]])}, clean={"html_breaks": True})
    assert after[0]["text_key"][:0:-1] == before
    assert len(set(after[0]["text_key"])) == 3


def test_a_class_that_only_the_test_rows_have_is_named_in_the_terminal(built):
    files = {"a.csv": delimited([["text", "l"], *ROWS]), "b.csv": "text,l\nt,good\nu,other\nv,other\n"}
    assert "  Only in the test rows: 'other' 2 of 3 rows" in built(files, label=["l"], test="b.csv")[2]


def test_a_test_file_with_other_names_is_told_to_rename_them(built):
    files = {"a.csv": delimited([["tweet", "l"], *ROWS]), "b.csv": delimited([["text", "l"], *ROWS])}
    with pytest.raises(WordlabError, match="b.csv has no column 'tweet', which a.csv has.*rename.*It has: text, l"):
        built(files, text=["tweet"], label=["l"], test="b.csv")


def test_columns_of_dates_are_kept_and_no_others(built):
    rows = [[*row, f"{number + 1}/Jan/23 12:17", f"ann{number}@example.org"] for number, row in enumerate(ROWS)]
    table, _, _ = built(delimited([["text", "l", "Sent", "mail"], *rows]), label=["l"])
    assert table["Sent"][0] == "1/Jan/23 12:17"
    assert "mail" not in table


def test_a_table_in_memory_gives_the_corpus_that_its_file_gives(built):
    rows = [["fish &amp; chips", "GOOD"], ["", "bad"], ["later", None], *ROWS]
    stored, about, _ = built({"t.xlsx": workbook([["text", "l"], *rows])}, label=["l"], clean={"html_entities": True})
    columns = dict(zip(["text", "l"], zip(*rows, strict=True), strict=True))
    corpus, _ = from_table(columns, OwnCorpus(path="the table", label=["l"]))
    assert corpus.table.to_pydict() | {"place_in_file": None} == stored | {"place_in_file": None}
    assert corpus.about == about
