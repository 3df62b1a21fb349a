"""`search.order_by` on a corpus of the user's own."""

from datetime import date, timedelta

import numpy as np
import pytest

from tests.support.supervised import made_rows
from wordlab.corpora.own.corpus import from_table
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.splits.study_folds import Splitter
from wordlab.tasks.supervised.targets import Targets

ROWS = made_rows(60)
DAYS = [date(2022, 10, 1) + timedelta(days=4 * number) for number in range(len(ROWS))]
IN_TIME = np.repeat(range(5), 12).tolist()


def folds(cells, order_by="sent", **keys):
    columns = {"text": [row["text"] for row in ROWS], "label": [row["labels"] for row in ROWS], "Sent": cells}
    corpus, _ = from_table(columns, OwnCorpus(path="mail", label=["label"], **keys))
    params = SupervisedStudy(task="classify", corpus="mail", views={"words": {}}, search={"order_by": order_by})
    study = Study.of("mail", params, corpus)
    return Splitter(study, Targets.of(study)).folds().tolist()


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%d/%b/%y 12:17"])
def test_folds_are_stretches_of_time_by_any_column_of_dates(form):
    cells = [day.strftime(form) for day in DAYS]
    assert folds(cells) == IN_TIME
    assert folds(cells, categories=["Sent"]) == IN_TIME


def test_dates_that_fit_both_orders_name_the_key_that_settles_them():
    cells = [f"{number % 12 + 1}/{number // 12 + 1}/2024" for number in range(len(ROWS))]
    with pytest.raises(WordlabError, match=r"order_by: Dates such as .* own_corpora\.mail\.day_first"):
        folds(cells)
    assert folds(cells, day_first=True) == IN_TIME


def test_another_column_is_kept_by_naming_it():
    numbers = list(range(len(ROWS)))
    with pytest.raises(WordlabError, match=r"no column 'sent'.*own_corpora\.mail\.categories"):
        folds(numbers)
    assert folds(numbers, categories=["Sent"]) == IN_TIME
