import numpy as np

from wordlab.features.pruning import keep_columns

DF = np.array([1, 2, 3, 2, 9, 2])
TOTALS = np.array([50, 4, 7, 4, 90, 4])


def test_both_document_limits_are_inclusive():
    assert keep_columns(DF, TOTALS, 2, 3, None).tolist() == [1, 2, 3, 5]


def test_max_features_is_applied_after_the_limits_and_ties_go_to_the_first():
    assert keep_columns(DF, TOTALS, 2, 3, 2).tolist() == [1, 2]


def test_preferred_columns_win_ties_and_nothing_else():
    assert keep_columns(DF, TOTALS, 2, 3, 3, preferred=np.array([5, 0])).tolist() == [1, 2, 5]
    assert keep_columns(DF, TOTALS, 2, 3, 1, preferred=np.array([5])).tolist() == [2]
