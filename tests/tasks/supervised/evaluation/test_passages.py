import pytest

from wordlab.params.features import View
from wordlab.tasks.supervised.evaluation.passages import passage


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("कमी नहीं, कम है", "कम", ("कमी नहीं, ", "कम", " है")),
        ("Die STRAẞE", "strasse", ("Die ", "STRAẞE", "")),
        ("It didn’t", "didn't", ("It ", "didn’t", "")),
        ("这个发动机很好", "发动", ("这个", "发动", "机很好")),
        ("category", "cat", None),
    ],
)
def test_a_folded_term_is_shown_as_it_is_written(text, term, expected):
    assert passage(text, term, View(tokens="unicode")) == expected


def test_a_folded_term_is_found_far_into_a_book():
    assert passage("word " * 20_000 + "ILIK su", "ilik", View(tokens="unicode"))[1:] == ("ILIK", " su")
