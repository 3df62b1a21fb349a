"""JSON in its many shapes, nested Parquet, and fastText's lines."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.tables import ROWS
from wordlab.corpora.own.opening import implied_columns
from wordlab.runtime.errors import WordlabError

RECORDS = [{"text": text, "label": label} for text, label in ROWS]
FRAME = pd.DataFrame(RECORDS)
SHAPES = {
    "wrapped": json.dumps({"count": 24, "items": RECORDS}),
    "wrapped twice": json.dumps({"response": {"docs": RECORDS, "links": [{"next": None}]}}, indent=1),
    "lists": json.dumps(FRAME.to_dict("list")),
    "one after another": "".join(json.dumps(record, indent=1) for record in RECORDS),
    "grid": json.dumps([["text", "label"], *ROWS]),
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table", "records")},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_rows(opened, shape):
    assert opened("t.json", SHAPES[shape])[0] == ROWS


def test_rows_without_names_are_read_by_number(opened):
    with pytest.raises(WordlabError, match="--no-header"):
        opened("t.json", FRAME.to_json(orient="values"))
    assert opened("t.json", FRAME.to_json(orient="values"), "1", "2", no_header=True)[0] == ROWS
    assert opened("t.json", '["one", "two"]', "text")[0] == [["one"], ["two"]]


def test_one_record_is_one_row(opened):
    assert opened("t.json", '{"text": "hello", "label": ["a", "b"]}')[0] == [["hello", ("a", "b")]]


def test_of_several_lists_the_user_must_name_one(opened):
    content = json.dumps({"train": RECORDS, "test": RECORDS[:2]})
    with pytest.raises(WordlabError, match="several keys: train, test. Choose one with --records"):
        opened("t.json", content)
    assert opened("t.json", content, records="test")[0] == ROWS[:2]
    with pytest.raises(WordlabError, match="Did you mean 'test'"):
        opened("t.json", content, records="tset")


@pytest.mark.parametrize("name", ["t.json", "t.parquet"])
def test_nested_keys_are_columns_and_a_record_is_refused_with_its_keys(opened, save, name):
    records = [{"data": {"text": text}, "marks": [{"at": 0, "name": label}]} for text, label in ROWS]
    path = save(name, json.dumps(records))
    if name == "t.parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    assert opened(path, None, "data.text", "marks.name")[0] == [[text, (label,)] for text, label in ROWS]
    with pytest.raises(WordlabError, match=r"'marks' holds a record or a list of records.*marks\.at, marks\.name"):
        opened(path, None, "data.text", "marks")
    with pytest.raises(WordlabError, match=r"Allowed: data\.text, marks\.at, marks\.name\."):
        opened(path, None, "text")


def test_fasttext_labels_may_stand_anywhere_in_the_line(opened, save):
    content = "__label__a one, two\n\n__label__a __label__b-c\tthree\n__label__2,four\nfive __label__a\nsix\n"
    expected = [["one, two", ("a",)], ["three", ("a", "b-c")], ["four", ("2",)], ["five", ("a",)], ["six", ()]]
    assert opened("t.train", content)[0] == expected
    assert implied_columns(save("t.train", content)) == ["label"]
    assert opened("t.csv", "text,label\na, __label__x\nb, __label__y\n")[0] == [
        ["a", "__label__x"],
        ["b", "__label__y"],
    ]
