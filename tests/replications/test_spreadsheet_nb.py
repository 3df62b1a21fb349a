import numpy as np
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import MultinomialNB
from sklearn.utils.estimator_checks import parametrize_with_checks

from wordlab.replications.spreadsheet.naive_bayes import SpreadsheetNB

# Class a has seen two tokens (3 + 1, so a total of 6); class b three (1 + 1 + 4, so 9).
COUNTS = np.array([[2, 1, 0, 0], [1, 0, 0, 0], [1, 1, 4, 0]])
LABELS = ["a", "a", "b"]


@parametrize_with_checks([SpreadsheetNB()])
def test_follows_the_estimator_rules(estimator, check):
    check(estimator)


def test_each_class_smooths_over_its_own_tokens():
    model = SpreadsheetNB().fit(csr_matrix(COUNTS), LABELS)
    assert model.tokens_seen_.tolist() == [2, 3]
    assert model.smoothed_total_.tolist() == [6, 9]
    expected = [[4 / 6, 2 / 6, 1 / 6, 1 / 6], [2 / 9, 2 / 9, 5 / 9, 1 / 9]]
    np.testing.assert_allclose(np.exp(model.feature_log_prob_), expected)
    assert not np.allclose(model.feature_log_prob_, MultinomialNB().fit(COUNTS, LABELS).feature_log_prob_)


def test_sums_have_no_prior_and_count_unseen_tokens():
    model = SpreadsheetNB().fit(COUNTS, LABELS)
    sums = model.predict_joint_log_proba([[0, 0, 0, 0], [0, 0, 1, 2]])
    np.testing.assert_allclose(sums, [[0, 0], np.log([1 / 6**3, 5 / 9**3])])
    np.testing.assert_allclose(model.unseen_log_prob_, np.log([1 / 6, 1 / 9]))


def test_a_close_call_is_between_the_two_best_classes():
    model = SpreadsheetNB().fit([[9, 0, 0], [8, 1, 0], [0, 0, 9]], ["a", "b", "c"])
    assert model.close_calls([[1, 0, 0], [0, 0, 1]]).tolist() == [True, False]


def test_a_class_without_tokens_does_not_win_every_text():
    model = SpreadsheetNB().fit([[0, 0], [3, 1]], ["empty", "full"])
    assert model.predict([[1, 1]]).tolist() == ["full"]
