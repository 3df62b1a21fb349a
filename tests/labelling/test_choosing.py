import numpy as np

from wordlab.labelling.choosing import LABEL_NOISE, most_instructive, uncertainty
from wordlab.labelling.quick_model import QuickModel


def blobs(sizes, seed=0):
    """Tight groups of rows, each around an axis of its own."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.eye(8)[group] + np.random.default_rng(seed).normal(0, 0.03, (len(group), 8))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32), group


def test_with_no_labels_it_takes_a_row_of_each_large_group_and_not_the_outlier():
    rows, group = blobs([40, 30, 20, 1])
    chosen = most_instructive(rows, np.ones(len(rows), np.float32), rows[:0], 3, np.random.default_rng(0))
    assert group[chosen].tolist() == [0, 1, 2]


def test_each_choice_lowers_the_weighted_variance_as_much_as_any_could():
    random = np.random.default_rng(1)
    pool, labelled, weights = random.normal(size=(30, 5)), random.normal(size=(4, 5)), random.uniform(0.1, 1, 30)

    def variance(rows):
        known = np.vstack([labelled, pool[rows]])
        return weights @ np.diag(pool @ np.linalg.inv(known.T @ known / LABEL_NOISE + np.eye(5)) @ pool.T)

    expected = []
    for _ in range(4):
        gains = {row: variance(expected) - variance([*expected, row]) for row in range(30) if row not in expected}
        expected.append(max(gains, key=lambda row: gains[row] * weights[row] ** 0.5))
    assert most_instructive(pool, weights, labelled, 4, random) == expected


def test_a_model_that_is_equally_unsure_of_everything_gives_equal_weights():
    assert uncertainty(np.zeros(3)).tolist() == [1, 1, 1]


def test_names_alone_give_answers_and_misleading_names_give_way_to_labels():
    rows, group = blobs([10, 10, 10])
    Y, names = np.eye(3, dtype=bool)[group], np.eye(8, dtype=np.float32)[:3]
    assert (QuickModel.fit(rows[:0], Y[:0], names, rows, False).predict(rows) == Y).all()
    assert (QuickModel.fit(rows[::5], Y[::5], np.roll(names, 1, axis=0), rows, False).predict(rows) == Y).all()
