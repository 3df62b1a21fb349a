"""Rows that sum up a table instead of being part of it. The word Total is not proof: the numbers must add up."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import itemgetter

from wordlab.corpora.own.columns import GridRow, Source
from wordlab.corpora.own.headers import Grid, column_of
from wordlab.corpora.own.numbers import parse_number
from wordlab.runtime.errors import WordlabError

LEFT_OUT = "Rows of totals, left out (--no-totals keeps them)"
LONGEST_TITLE = 40
FEW_TERMS, MANY_TERMS = 5, 10
ROUNDING = 0.002  # how far the sum of rounded cells may lie from a rounded total, as a share of it
HALF_A_CENT = 0.00501
BATCH_ROWS = 200
ROWS_EXAMINED = 5000
ROWS_BELOW_A_TOTAL = 200_000  # a total in the first row is checked against at most this many
_WORDS = (
    r"(?:grand|sub)?[ -]?tota(?:ls?|le|li|al|lt|ux)|sum|summe|suma|summa|somme|somma|soma|gesamt(?:summe|ergebnis)?"
    r"|zwischensumme|insgesamt|ergebnis|razem|celkem|toplam|yhteensä|összesen|итого?|всего|合计|合計|总计|總計|総計|小计|小計"
    r"|합계|총계|average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|media|média|count|anzahl|rows"
)
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_WORDS})\b", re.IGNORECASE)
_SAYS_TOTAL = re.compile(rf"\W*(?:{_WORDS})(?: (?:général|general|geral|generale))?\W*", re.IGNORECASE)
_SAYS_STATISTIC = re.compile(r"\W*(?:min|max|minimum|maximum|median|std|stdev|sd)\W*", re.IGNORECASE)
_COUNT = re.compile(rf"\W*(?:(?:{_WORDS}|n)\W+)*(\d[\d,. ]*)(?:\w+(?: \w+)?)?\W*", re.IGNORECASE)


@dataclass
class _Sum:
    """The numbers of one column, as far as they have been read."""

    position: int
    mark: str
    total: float = 0
    subtotal: float = 0  # since the last row of totals
    count: int = 0
    nonzero: int = 0
    largest: float = 0
    whole: bool = True

    def add(self, rows: Grid) -> None:
        values = self._values(list(filter(None, map(itemgetter(self.position), rows))))
        self.total += (added := sum(values))
        self.subtotal += added
        self.count += len(values)
        self.nonzero += len(values) - values.count(0)
        self.largest = max(self.largest, max(map(abs, values), default=0))
        self.whole = self.whole and all(map(float.is_integer, values))

    def _values(self, cells: list[str]) -> list[float]:
        try:
            if self.mark == "." and math.isfinite(sum(values := list(map(float, cells)))):
                return values
        except ValueError:  # currency signs or separators of thousands, which take the slower way
            pass
        return [value for cell in cells if (value := parse_number(cell, self.mark)) is not None]

    def shown_in(self, row: Sequence[str]) -> float:
        return parse_number(row[self.position], self.mark) or 0

    def is_sum(self, value: float, fewest_terms: int) -> bool:
        """Small whole numbers add up by chance, so they need more terms to count as proof."""
        unusual = not float(value).is_integer() or abs(value) >= 100
        for total in (self.total, self.subtotal):
            rounded = math.isclose(value, total, rel_tol=ROUNDING)
            exact = rounded and abs(value - total) < HALF_A_CENT
            if exact and unusual and self.nonzero > 1:
                return True
            if rounded and abs(value) > self.largest and self.nonzero >= fewest_terms:
                return True
        return False

    def is_mean(self, value: float) -> bool:
        decimals = len(f"{value:.6f}".rstrip("0").partition(".")[2])
        precise = decimals > (0 if self.whole else 1)
        return precise and self.count > 2 and abs(value - self.total / self.count) <= 0.501 * 10**-decimals


@dataclass
class _Table:
    sums: list[_Sum]
    rows: int = 0
    pending: list[list[str]] = field(default_factory=list)  # not yet in the sums

    def catch_up(self) -> None:
        for column in self.sums:
            column.add(self.pending)
        self.rows += len(self.pending)
        self.pending.clear()

    def start_section(self) -> None:
        self.catch_up()
        for column in self.sums:
            column.subtotal = 0

    def summed_by(self, row: Sequence[str], title: str) -> bool:
        """The less plainly the row calls itself a total, the more proof it takes."""
        self.catch_up()
        shown = [(column, value) for column in self.sums if (value := column.shown_in(row))]
        if _SAYS_TOTAL.fullmatch(title):
            return any(column.is_sum(value, FEW_TERMS) or column.is_mean(value) for column, value in shown)
        if not title:
            shown = [(column, value) for column, value in shown if column.nonzero >= MANY_TERMS]
            shown = [(column, value) for column, value in shown if abs(value) > column.largest]
        return any(column.is_sum(value, MANY_TERMS) for column, value in shown)

    def counted_by(self, row: Sequence[str]) -> bool:
        """A column of numbers does not count: its last id may well be the number of rows."""
        self.catch_up()
        numeric = {column.position for column in self.sums}
        counts = (
            _COUNT.fullmatch(cell) for at, cell in enumerate(row) if at not in numeric and len(cell) <= LONGEST_TITLE
        )
        return self.rows >= FEW_TERMS and any(
            match and re.sub(r"\D", "", match[1]) == str(self.rows) for match in counts
        )

    def dwarfed_by(self, row: Sequence[str]) -> bool:
        return any(
            column.nonzero >= FEW_TERMS and abs(column.shown_in(row)) > 2 * column.largest for column in self.sums
        )


def _numeric_columns(head: Grid) -> list[_Sum]:
    columns = []
    for position in range(len(head[0])):
        cells = column_of(head, position)
        numbers = {mark: sum(parse_number(cell, mark) is not None for cell in cells) for mark in ".,"}
        mark = max(numbers, key=numbers.__getitem__)
        if numbers[mark] > max(1, 0.6 * len(cells)):
            columns.append(_Sum(position, mark))
    return columns


def _is_total(row: GridRow, title: str, table: _Table, last: bool, source: Source) -> bool:
    where, cells = row
    says_total = bool(_SAYS_TOTAL.fullmatch(title))
    if table.summed_by(cells, title) or (title and (last or says_total) and table.counted_by(cells)):
        return True
    if says_total and table.dwarfed_by(cells):
        raise WordlabError(
            f"{source.place(where)} looks like a row of totals, but the other rows do not add up to it. "
            "Use --totals to leave it out, or --no-totals to keep it (totals: true or false in params.yaml)."
        )
    return False


def _batches(rows: Iterator[GridRow]) -> Iterator[tuple[list[GridRow], bool]]:
    """Batches of rows, each with whether it is the last. The last holds the table's whole ending."""
    batch = list(islice(rows, BATCH_ROWS))
    while len(following := list(islice(rows, BATCH_ROWS))) == BATCH_ROWS:
        yield batch, False
        batch = following
    yield batch + following, True


@dataclass
class TotalsFilter:
    text_position: int
    trust_titles: bool  # the user has said that rows which say Total are totals
    source: Source
    _after_total: bool = False

    def data_rows(self, head: list[GridRow], rest: Iterator[GridRow]) -> Iterator[GridRow]:
        """`head` is the table's opening, which shows the columns that hold numbers."""
        return chain.from_iterable(self._data_batches(head, rest) if head else ())

    def _data_batches(self, head: list[GridRow], rest: Iterator[GridRow]) -> Iterator[list[GridRow]]:
        opening = [cells for _, cells in head]
        if not self.trust_titles and _SAYS_TOTAL.fullmatch(title := self._title(opening[0])):
            head = [*head, *islice(rest, ROWS_BELOW_A_TOTAL)]
            below = [cells for _, cells in head[1:] if not _SAYS_TOTAL.fullmatch(self._title(cells))]
            if _is_total(head[0], title, _Table(_numeric_columns(opening), pending=below), False, self.source):
                self.source.counts[LEFT_OUT] += 1
                head = head[1:]
        table = _Table(_numeric_columns(opening))
        for batch, last in _batches(chain(head, rest)):
            # Looking at every title would halve the speed, so the middle of a long table with no subtotal is let by.
            if last or table.rows < ROWS_EXAMINED or self.trust_titles or self.source.counts[LEFT_OUT]:
                yield [row for row in batch if self._is_data(row, table, last and row is batch[-1])]
            else:
                table.pending = [cells for _, cells in batch]
                yield batch
            table.catch_up()

    def _is_data(self, row: GridRow, table: _Table, last: bool) -> bool:
        cells = row[1]
        title = self._title(cells)
        # One total is often followed by more statistics, which need no proof of their own.
        statistic = self._after_total and _SAYS_STATISTIC.fullmatch(cells[0])
        if statistic or ((self._after_total or self.trust_titles) and _SAYS_TOTAL.fullmatch(title)):
            self._after_total = True
        else:
            self._after_total = bool(title or last) and _is_total(row, title, table, last, self.source)
        if self._after_total:
            self.source.counts[LEFT_OUT] += 1
            table.start_section()
        else:
            table.pending.append(cells)
        return not self._after_total

    def _title(self, cells: Sequence[str]) -> str:
        """The cell that calls the row a total, if the first cell or the text does."""
        for cell in (next(filter(None, cells), ""), cells[self.text_position]):
            if len(cell) <= LONGEST_TITLE and _MENTIONS_TOTAL.search(cell):
                return cell
        return ""
