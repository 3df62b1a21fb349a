import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import wordlab
from tests.support.supervised import made_rows
from wordlab import TextRegressor, WordlabError

ROWS = made_rows(90)
TEXTS = [row["text"] for row in ROWS]
# Read as a file might be, 1.231 would be over a thousand.
PRICES = np.array([1.231 if "cat" in row["labels"] else 950.0 for row in ROWS])


def test_it_answers_on_the_scale_of_its_targets(tmp_path):
    model = TextRegressor(encoder=None, language="en", log_target=True).fit([*TEXTS, "w1"], [*PRICES, None])
    low, high, missing = model.predict([TEXTS[0], TEXTS[1], None])
    assert low < 10 and 300 < high < 3000 and np.isnan(missing)
    assert model.scores_["rmse"]["low"] < model.scores_["rmse"]["value"] < np.log1p(PRICES).std()
    assert model.explain("dog1").words[0][3] > 0
    model.save(tmp_path)
    assert wordlab.load(tmp_path).predict(TEXTS) == model.predict(TEXTS).tolist()


def test_it_can_be_cross_validated():
    model = TextRegressor(settings={"views": {"words": {}}, "model": {"kind": "ridge"}})
    assert cross_val_score(model, [None, *TEXTS, "w1"], [1, *PRICES, np.nan], cv=2).min() > 0.4


def test_classes_are_refused():
    with pytest.raises(WordlabError, match="use TextClassifier"):
        TextRegressor(encoder=None).fit(TEXTS, [row["labels"][0] for row in ROWS])
