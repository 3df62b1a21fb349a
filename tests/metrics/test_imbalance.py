import pytest

from wordlab.metrics.imbalance import headline_for


@pytest.mark.parametrize(
    ("sizes", "metric"),
    [
        ([60, 40], None),
        ([80, 20], None),
        ([10, 990], "average_precision"),
        ([97, 3], "average_precision"),
        ([50, 40, 30], None),
        ([50, 40, 1], None),
        ([500, 400, 20], "macro_f1"),
        ([500, 3, 2], "macro_f1"),
    ],
)
def test_only_lopsided_classes_change_the_headline(sizes, metric):
    assert headline_for(sizes) == metric
