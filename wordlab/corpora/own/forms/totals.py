"""Rows of totals. A row that has a text is data, unless it closes the table and its only words are a total's name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wordlab.corpora.own.base import Place, Table
from wordlab.corpora.own.numbers import readings
from wordlab.runtime.errors import WordlabError

ROWS_REMEMBERED = 200
_NAMES = """total, totals, grand total, subtotal, sub total, sub-total, totale, totali, totaal, totalt, totaux, sum,
    total général, total general, total geral, totale generale, summe, suma, summa, somme, somma, soma, gesamt,
    gesamtsumme, gesamtergebnis, zwischensumme, insgesamt, razem, celkem, toplam, yhteensä, összesen, итог, итого,
    всего, 合计, 合計, 总计, 總計, 総計, 小计, 小計, 합계, 총계"""
_TOTALS = frozenset(map(str.strip, _NAMES.split(",")))
_STATISTICS = frozenset({"average", "avg", "mean", "median", "count", "min", "minimum", "max", "maximum"})
_AROUND_A_NAME = " \t\r\n:：*=-()[]"

Row = Sequence[Any]


@dataclass
class TotalsFinder:
    """Is shown a table's batches in turn. Figures never remove a row: they only say when the user must be asked."""

    table: Table
    text_position: int
    _above: Sequence[Row] = ()  # the end of the batch before
    _kept: list[Place] = field(default_factory=list)  # the rows so far that have a total's name, and were kept

    def among(self, places: Sequence[Place], rows: Sequence[Row], short: dict[int, str], is_last: bool) -> set[int]:
        """The rows of one batch that are to be left out. `short` has the batch's short texts, by row."""
        options, above, self._above = self.table.source.options, self._above, rows[-ROWS_REMEMBERED:]
        suspects = (index for index, text in short.items() if not text or _bare(text) in _TOTALS)
        named = {index for index in suspects if self._is_named(rows[index], _TOTALS)}
        if not named or options.totals is False:
            return set()
        closing = self._closing_rows(rows, named) if is_last else set()
        if options.totals:
            return named | closing
        doubted = named | closing
        largest = _largest_figures([*above, *(row for index, row in enumerate(rows) if index not in doubted)])

        def stands_out(index: int) -> bool:
            """A sum is over twice any other figure in its column. The price of a product called Total is not."""
            figures = (max(_sizes(cell), default=0) for cell in rows[index])
            return any(figure > 2 * most for figure, most in zip(figures, largest, strict=False))

        totals = closing if any(map(stands_out, closing & named)) else set()
        kept = [index for index in sorted(named - totals) if short[index]]
        self._kept += [places[index] for index in kept]
        # In a table that ends with a total, any other row with such a name may be a subtotal, however small.
        doubts = self._kept if closing else [places[index] for index in kept if stands_out(index)]
        if doubts and not options.keep_doubtful:
            raise WordlabError(
                f"{self.table.place(doubts[0])} may be a row of totals, or a row of data. Use --totals to leave such "
                "rows out, or --no-totals to keep them (totals: true or false in params.yaml)."
            )
        return totals

    def _closing_rows(self, rows: Sequence[Row], named: set[int]) -> set[int]:
        """A total at the table's end, with any more totals and statistics, such as the average, that follow it."""
        start = len(rows)
        while start and (start - 1 in named or self._is_named(rows[start - 1], _STATISTICS)):
            start -= 1
        return set(range(min((index for index in named if index >= start), default=len(rows)), len(rows)))

    def _is_named(self, row: Row, names: frozenset[str]) -> bool:
        """Whether the row has figures, and no words but one of these names: as its text, or in place of one."""
        cells = {position: text for position, cell in enumerate(row) if (text := str(cell).strip())}
        title = cells.pop(self.text_position if self.text_position in cells else min(cells, default=0), "")
        return _bare(title) in names and bool(cells) and all(map(_sizes, cells.values()))


def _bare(name: str) -> str:
    return name.strip(_AROUND_A_NAME).lower()


def _sizes(cell: Any) -> list[float]:
    """How large a number is, with either decimal mark. It is empty for a cell that is no number."""
    return [abs(value) for value in readings(str(cell).strip().removesuffix("%")).values()]


def _largest_figures(rows: Sequence[Row]) -> list[float]:
    """For each column. A column of words gets a figure that a count of the rows would stand out from."""
    figures = ([min(sizes) for sizes in map(_sizes, set(column)) if sizes] for column in zip(*rows, strict=True))
    return [max(each, default=(len(rows) - 1) / 2) for each in figures]
