"""Rows of totals. A row that has a text is data, unless it closes the table and its only words are a total's name."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

from wordlab.corpora.own.base import Place, Table
from wordlab.corpora.own.numbers import readings
from wordlab.runtime.errors import WordlabError

LONGEST_NAME = 30
ROWS_COMPARED = 200
_TOTAL = (
    r"(?:grand|sub)?[ -]?tota(?:ls?|le|li|al|lt|ux)(?: (?:général|general|geral|generale))?|sum|summe|suma|summa|somme"
    r"|somma|soma|gesamt(?:summe|ergebnis)?|zwischensumme|insgesamt|razem|celkem|toplam|yhteensä|összesen|итого?|всего"
    r"|合计|合計|总计|總計|総計|小计|小計|합계|총계"
)
_NAMES_A_TOTAL = re.compile(rf"\W*(?:{_TOTAL})\W*", re.IGNORECASE)
_NAMES_A_STATISTIC = re.compile(r"\W*(?:average|avg|mean|median|count|min|minimum|max|maximum)\W*", re.IGNORECASE)

Row = Sequence[Any]
Rows = tuple[list[Place], list[list[Any]]]


def without_totals(batches: Iterator[Rows], text_position: int, table: Table) -> Iterator[Rows]:
    """Each batch waits for the next, since only then is it known whether it closes the table."""
    if table.source.options.totals is False:
        yield from batches
        return
    above: list[list[Any]] = []
    for batch, following in pairwise(chain(batches, [None])):
        assert batch is not None
        places, rows = batch
        totals = _totals_among(places, rows, above, following is None, text_position, table)
        table.log.counts["Rows of totals, left out (--no-totals keeps them)"] += len(totals)
        above = rows[-ROWS_COMPARED:]
        if not totals:
            yield batch
        elif kept := [index for index in range(len(rows)) if index not in totals]:
            yield [places[index] for index in kept], [rows[index] for index in kept]


def _totals_among(
    places: list[Place], rows: list[list[Any]], above: Sequence[Row], is_last: bool, text_position: int, table: Table
) -> set[int]:
    options = table.source.options
    texts = (str(row[text_position]) for row in rows)
    short = ((index, text) for index, text in enumerate(texts) if len(text) <= LONGEST_NAME)
    suspects = (index for index, text in short if not text or _NAMES_A_TOTAL.fullmatch(text))
    named = [index for index in suspects if _is_named(rows[index], text_position, _NAMES_A_TOTAL)]
    # The closing rows are the last few, if each is a total or a statistic such as the average.
    closing = len(rows)
    while (
        is_last
        and closing
        and (closing - 1 in named or _is_named(rows[closing - 1], text_position, _NAMES_A_STATISTIC))
    ):
        closing -= 1
    closing = next((index for index in named if index >= closing), len(rows))
    if options.totals:
        return {*named, *range(closing, len(rows))}
    if not named:
        return set()
    skipped = set(named)
    largest = _largest_figures([*above, *(row for index, row in enumerate(rows[:closing]) if index not in skipped)])
    for index in named:
        # A sum is over twice any other figure in its column. The price of a product called Total is not.
        stands_out = any(
            max(_size(cell), default=0) > 2 * most for cell, most in zip(rows[index], largest, strict=False)
        )
        if index == closing and stands_out:
            return set(range(closing, len(rows)))
        has_text = str(rows[index][text_position]).strip()
        if (index == closing or stands_out) and has_text and not options.keep_doubtful:
            raise WordlabError(
                f"{table.place(places[index])} may be a row of totals, or a row of data. Use --totals to leave such "
                "rows out, or --no-totals to keep them (totals: true or false in params.yaml)."
            )
    return set()


def _is_named(row: Row, text_position: int, name: re.Pattern[str]) -> bool:
    """Whether the row has figures, and no words but this name: as its text, or in place of one."""
    cells = {position: text for position, cell in enumerate(row) if (text := str(cell).strip())}
    title = cells.pop(text_position if text_position in cells else min(cells))
    return len(title) <= LONGEST_NAME and bool(cells and name.fullmatch(title)) and all(map(_size, cells.values()))


def _size(cell: Any) -> list[float]:
    """How large a number is, with either decimal mark. It is empty for a cell that is no number."""
    return [abs(value) for value in readings(str(cell).strip().removesuffix("%")).values()]


def _largest_figures(rows: Sequence[Row]) -> list[float]:
    """For each column. A column of words gets a figure that a count of the rows would stand out from."""
    figures = ([min(size) for size in map(_size, set(column)) if size] for column in zip(*rows, strict=True))
    return [max(each, default=(len(rows) - 1) / 2) for each in figures]
