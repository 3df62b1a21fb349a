import numpy as np
import pandas as pd
import pytest

from wordlab.model.new_texts import NewTexts


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (pd.Series([12, None]), ["12", ""]),
        (np.array([12, 1.5], np.float32), ["12", "1.5"]),
        (np.array([12.0, np.nan]), ["12", ""]),
        ([" Paris ", "Orle\u0301ans"], ["Paris", "Orl\u00e9ans"]),
        (["12.0", "1.10"], ["12", "1.10"]),
        (["1.000", "+49", "007"], ["1.000", "+49", "007"]),
        ([True, pd.NA], ["true", ""]),
    ],
)
def test_a_category_is_spelt_as_in_training(given, read):
    assert NewTexts(["text", "shop"], ["text"], {}).cleaned({"text": ["a", "b"], "shop": given})["shop"] == read


def test_a_model_that_knows_a_number_with_its_point_gets_it_so():
    reader = NewTexts(["size"], [], {}, {"size": {"12.0", "7", "7.0"}})
    assert reader.cleaned({"size": [12.0, "12", "12.0", "7", "7.0"]})["size"] == ["12.0", "12.0", "12.0", "7", "7.0"]


def test_every_kind_of_missing_value_is_an_empty_text():
    texts = ["a", None, float("nan"), pd.NA, pd.NaT]
    assert NewTexts(["text"], ["text"], {}).cleaned(texts) == {"text": ["a", "", "", "", ""]}
