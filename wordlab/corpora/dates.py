"""Dates as people write them: which columns hold some, and the order in time of their rows."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import islice

from wordlab.runtime.errors import WordlabError

CELLS_EXAMINED = 50
_DAY_OR_MONTH_FIRST = re.compile(r"(?:[^\W\d]+,? )?(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(?:\d{4}|\d\d)(?!\d)")
_DATE = re.compile(
    rf"(?:{_DAY_OR_MONTH_FIRST.pattern}"
    r"|\d{4}[-/.]\d{1,2}[-/.]\d{1,2}"  # 2024-03-05
    r"|(?:[^\W\d]+,? )?(?:\d{1,2}(?:st|nd|rd|th)?[-/. ]+)?[^\W\d_]{3,9}[-/., ]+(?:\d{1,2}(?:st|nd|rd|th)?[-/, ]+)?"
    r"(?:[\d:]{8} \S+ )?(?:(?:19|20)\d\d|(?<=\w[-/]\w\w\w[-/])\d\d))"  # 5 March 2024, Mar 5, 2024 and 5/Mar/24
    r"(?:[T, ].{0,4}\d:\d\d.{0,25})?"
)
_MONTH = re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)


def holds_dates(cells: Iterable[object]) -> bool:
    """Whether most of the first filled cells are written like dates. A name such as ticket-2019 is not."""
    opening = list(islice(filter(None, (str(cell or "").strip() for cell in cells)), CELLS_EXAMINED))
    dates = [cell for cell in opening if len(cell) < 60 and _DATE.fullmatch(cell)]
    return 2 * sum(cell[0].isdigit() or bool(_MONTH.search(cell)) for cell in dates) > len(opening)


def seconds_of(cells: Sequence[str], day_first: bool | None, remedy: str) -> list[float]:
    """Each date as seconds since 1970. A time that has no zone counts as UTC, and a blank comes before all others.

    The column as a whole settles whether 01/02/2024 starts with the day. If it cannot, `remedy` says how the user can.
    """
    distinct = set(cells) - {""}
    if day_first is None:
        day_first = _is_day_first(distinct, remedy)
    seconds = {cell: _parse(cell, day_first).timestamp() for cell in sorted(distinct)}
    return [seconds.get(cell, float("-inf")) for cell in cells]


def _is_day_first(cells: set[str], remedy: str) -> bool:
    pairs = {cell: (int(match[1]), int(match[2])) for cell in cells if (match := _DAY_OR_MONTH_FIRST.match(cell))}
    firsts, seconds = ({pair[place] for pair in pairs.values()} for place in (0, 1))
    if max(firsts | seconds, default=0) > 12:
        return max(firsts) > 12
    # If one of the two never changes, the order is the same whichever is the month.
    if len(firsts) > 1 and len(seconds) > 1:
        example = max(pairs, key=lambda cell: (pairs[cell][0] != pairs[cell][1], cell))
        raise WordlabError(f"Dates such as {example!r} may start with the day or with the month. {remedy}")
    return False


def _parse(cell: str, day_first: bool) -> datetime:
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        from dateutil import parser

        numbers = _DAY_OR_MONTH_FIRST.match(cell)
        try:
            # A zone's name, such as CST, can mean several zones, so only an offset in hours counts.
            moment = parser.parse(
                cell,
                default=datetime(1970, 1, 1),
                dayfirst=bool(numbers and day_first),
                tzinfos=lambda _, offset: offset,
            )
        except (ValueError, OverflowError):
            raise WordlabError(f"{cell[:40]!r} cannot be read as a date. Write it as 2024-03-31.") from None
        if numbers and moment.day != int(numbers[1 if day_first else 2]):  # dateutil swaps what does not fit
            order = "day" if day_first else "month"
            raise WordlabError(
                f"{cell!r} does not start with the {order}, as the dates should. Write them all alike."
            ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
