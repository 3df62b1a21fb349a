import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordlab.tasks.supervised.splits.folds import assign_folds, join
from wordlab.tasks.supervised.splits.study_folds import natural_ranks


def test_every_fold_gets_its_share_of_each_class():
    y = np.repeat([0, 1, 2], [50, 10, 5])
    folds = assign_folds(y, np.arange(65), 5, seed=0)
    assert all(np.bincount(y[folds == fold]).tolist() == [10, 2, 1] for fold in range(5))


def test_a_rare_label_is_spread_over_the_folds():
    y = np.zeros((100, 2), np.int8)
    y[:60, 0], y[:5, 1] = 1, 1
    assert sorted(assign_folds(y, np.arange(100), 5, seed=1)[:5]) == [0, 1, 2, 3, 4]


def test_an_order_makes_each_fold_a_stretch_of_it():
    folds = assign_folds(np.tile([0, 1], 6), np.arange(12), 3, seed=0, order=-np.arange(12))
    assert folds.tolist() == [2] * 4 + [1] * 4 + [0] * 4


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1, max_size=60), st.integers(3, 7))
def test_a_unit_is_never_divided_and_no_fold_is_empty(rows, count):
    y, units = np.array(rows).T
    folds = assign_folds(y, units, count, seed=0)
    assert all(len(set(folds[units == unit])) == 1 for unit in units)
    assert np.bincount(folds).all() and folds.max() < count


def test_a_copy_under_another_author_joins_both_authors():
    joined = join(np.array([0, 1, 1, 2, 3]), np.array([7, 7, 8, 8, 9]))
    assert len(set(joined[:4])) == 1 and joined[4] != joined[0]


@pytest.mark.parametrize(
    "ordered",
    [
        ["2", "10", "100"],
        ["-3", "0.25", "0.5", "1e3"],
        ["train-9", "train-10", "train-0011", None],
        ["2024-9-30", "2024-10-01"],
        ["1294030472427830001", "1294030472427830002"],
        [2, 10],
    ],
)
def test_numbers_written_as_text_are_ordered_as_numbers(ordered):
    assert (np.diff(natural_ranks(pa.chunked_array([ordered[::-1]])).astype(int)) < 0).all()
