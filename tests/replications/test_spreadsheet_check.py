from math import log

import pyarrow as pa
import pytest

from tests.support.supervised import trained
from wordlab.metrics.predictions import Predictions
from wordlab.replications.spreadsheet.check import workbook_check
from wordlab.runtime.errors import WordlabError

RECIPE = {"kind": "spreadsheet_nb", "view": "sheet", "tf": "count", "idf": "none", "norm": "none"}
SETTINGS = {"views": {"words": {}, "sheet": {"tokens": "spreadsheet"}}, "search": {"keep_copies_together": False}}
COLUMNS = [pa.field("workbook_app", pa.float64()), pa.field("workbook_other", pa.float64())]


def checked(root, extra, recipes):
    # App: mail 5 and send 5 times, so a total of 12. Other: monkey 5 times, so 6. Short tokens are dropped.
    rows = [{"text": f"Send. Mail: to {n}", "labels": ["app"], "split": "train"} for n in range(5)]
    rows += [{"text": f"a monkey! {n}", "labels": ["other"], "split": "train"} for n in range(5)]
    tested = [("mail, mail", "app", log(36 / 144), log(1 / 36)), ("unseen", "app", log(1 / 12), log(1 / 6) + 0.001)]
    rows += [
        {"text": text, "labels": [label], "split": "test", "workbook_app": app, "workbook_other": other}
        for text, label, app, other in tested
    ]
    rows = [row | {"id": str(number)} for number, row in enumerate(rows)]
    study = trained(root, rows, extra=extra, recipes=recipes, **SETTINGS)
    return workbook_check(study, Predictions.load(study.paths.predictions / "headline"))


def test_sums_totals_and_close_calls_match_a_hand_computation(tmp_path):
    found = checked(tmp_path, COLUMNS, {"published": RECIPE})
    assert (found["tokens"], found["totals"]) == ({"app": 2, "other": 1}, {"app": 12, "other": 6})
    assert (found["sums"], found["sums_matched"], found["largest_difference"]) == (4, 3, "0.001000000")
    assert (found["right"], found["wrong"], found["close"]) == (1, [2], [2])
    assert found["first_sums"] == {"app": "-1.386294", "other": "-3.583519"}


def test_a_corpus_without_workbook_columns_gets_counts_only(tmp_path):
    assert checked(tmp_path, (), {"sheet": RECIPE}) == {"recipe": "sheet", "texts": 2, "right": 1, "close_calls": 1}


def test_it_needs_the_recipe(tmp_path):
    with pytest.raises(WordlabError, match="kind: spreadsheet_nb"):
        checked(tmp_path, (), {})
