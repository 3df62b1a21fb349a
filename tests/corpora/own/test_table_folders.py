"""Folders of tables, and the files that Hugging Face's library writes."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.tables import ROWS, delimited, workbook
from wordlab.corpora.own.answer_key import AnswerKey
from wordlab.corpora.own.opening import implied_columns, open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError

CLASS_LABEL = {"_type": "ClassLabel", "names": ["bad", "good"]}


def shard(labels, feature=CLASS_LABEL):
    about = {"info": {"features": {"text": {"_type": "Value"}, "label": feature}}}
    columns = {"text": [text for text, _ in ROWS[: len(labels)]], "label": labels}
    pq.write_table(pa.table(columns, metadata={"huggingface": json.dumps(about)}), content := io.BytesIO())
    return content.getvalue()


def test_tables_of_any_form_and_column_order_are_one_table(opened, save):
    save("months/1.csv", delimited([["text", "label"], *ROWS[:9]]))
    save("months/README.md", "About these files")
    folder = save("months/2.xlsx", workbook([["Label", "note", "Text"], *([b, "", a] for a, b in ROWS[9:])])).parent
    rows, notes = opened(folder, None, "text", "label", "file")
    assert rows == [[*row, "1.csv" if number < 9 else "2.xlsx"] for number, row in enumerate(ROWS)]
    assert "Tables in the folder, read as one: 2." in notes
    with pytest.raises(WordlabError, match="2.xlsx has other columns than 1.csv"):
        opened(folder, None, whole_rows=True)
    save("months/3.csv", "text\nno label\n")
    with pytest.raises(WordlabError, match="3.csv has no column 'label'"):
        opened(folder, None)


def test_a_json_file_is_a_table_like_the_others(opened, save):
    save("months/1.csv", "text\none\n")
    assert opened(save("months/2.json", '[{"text": "two"}]').parent, None, "text")[0] == [["one"], ["two"]]


def test_shards_give_their_class_names_and_their_split(built, tmp_path):
    files = {"hub/train-0-of-2.parquet": shard([0, 1]), "hub/train-1-of-2.parquet": shard([1, -1])}
    files |= {"hub/test-0-of-1.parquet": shard([0]), "hub/dataset_info.json": "{}"}
    table, _, _ = built(files, path="hub", label=["label"], split="split")
    assert implied_columns(tmp_path / "hub") == ["split"]
    assert table["labels"] == [["bad"], ["bad"], ["good"], ["good"], None]
    assert table["split"] == ["test", "train", "train", "train", "score"]
    assert table["place_in_file"][3] == "file train-1-of-2.parquet, row 1"


def test_a_word_inside_a_name_is_no_split(save):
    save("f/restraint.csv", "text\na\n")
    assert implied_columns(save("f/latest.csv", "text\nb\n").parent) == []


def test_test_rows_whose_labels_are_withheld_measure_nothing(built):
    table, about, _ = built(
        {"a.parquet": shard([0, 1, 1]), "b.parquet": shard([-1])}, label=["label"], test="b.parquet"
    )
    assert table["split"] == ["train"] * 3 + ["score"]
    assert "No test row has a label, so the scores are from cross-validation on the training rows." in about.notes


def test_minus_one_is_a_class_like_any_other_where_the_file_names_none(built):
    assert built({"a.parquet": shard([-1, 1, 1], {"_type": "Value"})}, label=["label"])[0]["labels"][0] == ["-1"]


@pytest.mark.parametrize("feature", [{"_type": "List", "feature": CLASS_LABEL}, [CLASS_LABEL]])
def test_lists_of_class_numbers_get_their_names(opened, feature):
    assert [row[1] for row in opened("t.parquet", shard([[0, 1], []], feature))[0]] == [("bad", "good"), ()]


@pytest.mark.parametrize("classes", [["bad", "good"], ["0", "1"]])
def test_a_model_that_learnt_the_numbers_is_still_scored_by_them(save, classes):
    with open_table(save("t.parquet", shard([1, 0, -1])), ReadOptions([["text", "label"]])) as table:
        batches = list(table)
    assert AnswerKey(["label"], classes).read(batches, [True] * 3) == [classes[1:], classes[:1], None]


def test_a_damaged_parquet_file_is_refused_by_name(opened):
    content = shard([0, 1])
    with pytest.raises(WordlabError, match="t.parquet is not a readable Parquet file"):
        opened("t.parquet", content[:4] + b"\xff" * 40 + content[44:])
