import pickle

import pytest

import wordlab


@pytest.mark.parametrize(
    ("module", "name"),
    [("linear", "NBSVM"), ("linear", "Logistic"), ("lda", "LDA"), ("spreadsheet_nb", "SpreadsheetNB")],
)
def test_an_estimator_that_an_earlier_release_pickled_is_found(module, name):
    assert pickle.loads(f"cwordlab.models.{module}\n{name}\n.".encode()) is getattr(wordlab, name)
