from datetime import datetime, timedelta

import pytest

from wordlab.corpora.dates import holds_dates, seconds_of
from wordlab.runtime.errors import WordlabError

MOMENTS = [datetime(2022, 11, 2, 9, 5) + timedelta(days=9 * step, hours=step) for step in range(12)]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d %H:%M",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%d/%m/%Y",
        "%m/%d/%y %I:%M %p",
        "%d.%m.%Y",
        "%d/%b/%y %H:%M",
        "%d-%b-%y",
        "%B %d, %Y",
        "%d %B %Y",
        "%a, %d %b %Y %H:%M:%S +0100",
        "%a %b %d %H:%M:%S PDT %Y",
    ],
)
def test_dates_are_ordered_by_time_however_they_are_written(form):
    cells = [moment.strftime(form) for moment in MOMENTS]
    seconds = seconds_of(cells, None, "")
    assert holds_dates(["", *cells])
    assert seconds == sorted(set(seconds))


@pytest.mark.parametrize("cell", ["row-10", "12", "ticket-2019", "1.2.3", "Maybe 2 of them", "555-123-4567", ""])
def test_names_and_numbers_are_not_dates(cell):
    assert not holds_dates([cell] * 3)


def test_dates_that_fit_both_orders_need_the_users_word():
    cells = ["01/02/2024", "02/01/2024"]
    with pytest.raises(WordlabError, match="with the day or with the month. Say which."):
        seconds_of(cells, None, "Say which.")
    first, second = seconds_of(cells, True, "")
    assert first - second == 30 * 86_400
    assert seconds_of(cells, False, "") == [second, first]


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["13/01/2024", "01/13/2024"], "'01/13/2024' does not start with the day"), (["5. März 2024"], "cannot be read")],
)
def test_a_date_that_does_not_fit_is_named(cells, message):
    with pytest.raises(WordlabError, match=message):
        seconds_of(cells, None, "")
