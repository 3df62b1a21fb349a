"""Counting shards of text, with the vocabulary that they turn out to have or with a given one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numba import uint64
from numpy.typing import DTypeLike
from scipy.sparse import csr_matrix

from wordlab.features.analyzer import Analyzer, Shard
from wordlab.features.cells import SAME_COLUMNS, Rows, renumber, stack, tally, to_rows
from wordlab.features.intrinsics import kernel
from wordlab.features.memory import WORTH_RETURNING, give_back
from wordlab.features.prefixes import prefixes
from wordlab.features.string_sort import sorted_order
from wordlab.features.string_table import StringTable
from wordlab.features.strings import Strings
from wordlab.runtime import workers

T = TypeVar("T")
# Given each term's document frequency and total, and the number of documents: the columns to keep.
Choice = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
_BYTES_A_TERM = 50  # about what the table, or sorting it, leaves behind


@dataclass
class _Counted:
    height: int
    cells: np.ndarray
    numbers: np.ndarray | None  # from the shard's own term numbers to the corpus's; None once applied


def count_terms(
    shards: Iterable[Shard], analyzer: Analyzer, choose: Choice | None = None, dtype: DTypeLike = np.int32
) -> tuple[csr_matrix, Strings]:
    """The matrix and its terms, in code point order. Neither depends on how the texts were sharded.

    Each large array is dropped as soon as it has served: the peak, not the result, limits a corpus's size.
    """
    table, counted = StringTable(fullest=0.8), []
    for height, cells, found in workers.spread(_count_shard, shards, analyzer):
        counted.append(_Counted(height, cells, table.add(found.spans())))
    found = table.strings()
    del table
    give_back(_BYTES_A_TERM * len(found))

    order = sorted_order(found)
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order), dtype=np.int32)
    terms, columns = found.spans(order), SAME_COLUMNS
    del found, order
    if analyzer.nested:
        longest = terms.gather()
        del terms
        terms, columns = prefixes(longest, analyzer.ngrams, analyzer.by_character)
        del longest

    if choose is not None:
        kept = choose(*_frequencies(counted, ranks, columns, len(terms)), sum(shard.height for shard in counted))
        moved = np.full(len(terms) + 1, -1, np.int32)  # the last answers for -1
        moved[kept] = np.arange(len(kept))
        terms, columns = terms[kept], moved[columns] if analyzer.nested else moved[:-1, None].copy()
        del kept, moved

    names = terms.gather()
    del terms
    give_back(_BYTES_A_TERM * len(ranks))
    most = sum(len(shard.cells) for shard in counted) * columns.shape[1]
    return stack(_each(_shard_rows, _emptied(counted), ranks, columns), most, len(names), dtype), names


class TermCounter:
    """Counts the given distinct terms; column `i` is `terms[i]`."""

    def __init__(self, analyzer: Analyzer, terms: Strings) -> None:
        self.analyzer = analyzer
        self._table = StringTable(terms.spans())

    def __reduce__(self) -> tuple[Any, ...]:
        # The terms alone: they are smaller, and joblib would hand the table back read-only.
        return type(self), (self.analyzer, self._table.strings().slice(0, len(self._table)))

    def count(self, shards: Iterable[Shard], dtype: DTypeLike = np.int32) -> csr_matrix:
        parts = list(_each(self._rows, shards))
        return stack(parts, sum(len(part.columns) for part in parts), len(self._table), dtype)

    def _rows(self, shard: Shard) -> Rows:
        cells = tally(self.analyzer.units(shard), self.analyzer.ngrams, False, self._table.find)
        cells.sort()
        return to_rows(cells, len(shard), SAME_COLUMNS)


def _each(function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
    """`workers.threads`, but a single item does not wait for threads to start."""
    rest = iter(items)
    head = list(islice(rest, 2))
    if len(head) < 2:
        return (function(item, *shared) for item in head)
    return workers.threads(function, chain(head, rest), *shared)


def _count_shard(shard: Shard, analyzer: Analyzer) -> tuple[int, np.ndarray, Strings]:
    table = StringTable()
    cells = tally(analyzer.units(shard), analyzer.ngrams, analyzer.nested, table.add)
    return len(shard), cells, table.strings().slice(0, len(table))


def _shard_rows(shard: _Counted, ranks: np.ndarray, columns: np.ndarray) -> Rows:
    if shard.numbers is not None:
        renumber(shard.cells, ranks[shard.numbers])
        shard.cells.sort()
        shard.numbers = None
    return to_rows(shard.cells, shard.height, columns)


def _frequencies(
    counted: list[_Counted], ranks: np.ndarray, columns: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    df, totals = np.zeros(width, np.int32), np.zeros(width, np.int64)
    for rows in _each(_shard_rows, counted, ranks, columns):
        _add_up(rows.columns, rows.counts, df, totals)
    return df, totals


def _emptied(counted: list[_Counted]) -> Iterator[_Counted]:
    """Hand over the shards and forget them, so that their cells make way for the matrix."""
    freed = 0
    counted.reverse()
    while counted:
        freed += counted[-1].cells.nbytes
        yield counted.pop()
        if freed >= WORTH_RETURNING:
            give_back(freed)
            freed = 0


@kernel
def _add_up(columns: np.ndarray, counts: np.ndarray, df: np.ndarray, totals: np.ndarray) -> None:
    for i in range(len(columns)):
        df[uint64(columns[i])] += 1
        totals[uint64(columns[i])] += counts[i]
