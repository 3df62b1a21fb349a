"""Counting shards of text, with the vocabulary that they turn out to have or with a given one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import uint64
from numpy.typing import DTypeLike
from scipy.sparse import csr_matrix

from wordlab.features.analyzer import Analyzer
from wordlab.features.counting.assembly import Rows, assemble
from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.memory import give_back
from wordlab.features.counting.packed_counts import SAME_COLUMNS, renumber, row_sizes, tally, write_rows
from wordlab.features.counting.prefixes import prefixes
from wordlab.features.counting.shards import Shard
from wordlab.features.counting.string_sort import sorted_order
from wordlab.features.counting.string_table import StringTable
from wordlab.features.counting.tokenize import is_nested, tokenize
from wordlab.features.counting.vocabulary import Vocabulary
from wordlab.features.strings import Strings
from wordlab.runtime import workers
from wordlab.runtime.compiled import kernel

# Given each term's document frequency and total, and the number of documents: the columns to keep.
Choice = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
_BYTES_A_TERM = 50  # about what the table, or sorting it, leaves behind


@dataclass
class _Counted:
    height: int
    packed: np.ndarray
    numbers: np.ndarray | None  # from the shard's own term numbers to the corpus's; None once applied


def count_terms(
    shards: Iterable[Shard], analyzer: Analyzer, choose: Choice | None = None, dtype: DTypeLike = np.int32
) -> tuple[csr_matrix, Strings]:
    """The matrix and its terms, in code point order. Neither depends on how the texts were sharded.

    Each large array is dropped as soon as it has served: the peak, not the result, limits a corpus's size.
    """
    unsorted, counted = _count_shards(shards, analyzer)
    give_back(_BYTES_A_TERM * len(unsorted))

    order = sorted_order(unsorted)
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order), dtype=np.int32)
    nested = is_nested(analyzer)
    if nested:
        terms, columns = prefixes(unsorted, order, analyzer.ngrams, analyzer.by_character)
    else:
        terms, columns = Spans.of(unsorted, order).gather(), SAME_COLUMNS
    del unsorted, order

    if choose is not None:
        kept = choose(*_frequencies(counted, ranks, columns, len(terms)), sum(shard.height for shard in counted))
        moved = np.full(len(terms) + 1, -1, np.int32)  # the last answers for -1
        moved[kept] = np.arange(len(kept))
        terms, columns = Spans.of(terms, kept).gather(), moved[columns] if nested else moved[:-1, None].copy()
        del kept, moved

    parts = list(workers.threads(_shard_rows, counted, ranks, columns))
    del counted, ranks
    return assemble(parts, columns, len(terms), dtype), terms


class TermCounter:
    """Counts the given distinct terms; column `i` is `terms[i]`."""

    def __init__(self, analyzer: Analyzer, terms: Strings) -> None:
        self.analyzer = analyzer
        self._table = StringTable(Spans.of(terms))

    def __reduce__(self) -> tuple[Any, ...]:
        # The terms alone: they are smaller, and joblib would hand the table back read-only.
        return type(self), (self.analyzer, self._table.strings().slice(0, len(self._table)))

    def count(self, shards: Iterable[Shard], dtype: DTypeLike = np.int32) -> csr_matrix:
        return assemble(list(workers.threads(self._rows, shards)), SAME_COLUMNS, len(self._table), dtype)

    def _rows(self, shard: Shard) -> Rows:
        packed = tally(tokenize(shard, self.analyzer), self.analyzer.ngrams, False, self._table.find)
        packed.sort()
        return Rows(packed, row_sizes(packed, len(shard), SAME_COLUMNS))


def _count_shards(shards: Iterable[Shard], analyzer: Analyzer) -> tuple[Strings, list[_Counted]]:
    vocabulary, parts = Vocabulary(may_repeat=is_nested(analyzer)), []  # `prefixes` gives repeats the same columns
    for height, packed, terms, sample in workers.distributed_map(_count_shard, shards, analyzer):
        vocabulary.add(terms, sample)
        parts.append((height, packed))
    unsorted, numbers = vocabulary.finish()
    return unsorted, [_Counted(*part, own) for part, own in zip(parts, numbers, strict=True)]


def _count_shard(shard: Shard, analyzer: Analyzer) -> tuple[int, np.ndarray, Strings, np.ndarray]:
    table = StringTable()
    packed = tally(tokenize(shard, analyzer), analyzer.ngrams, is_nested(analyzer), table.add)
    return len(shard), packed, table.strings().slice(0, len(table)), table.sample()


def _sorted_counts(shard: _Counted, ranks: np.ndarray) -> np.ndarray:
    if shard.numbers is not None:
        renumber(shard.packed, ranks[shard.numbers])
        shard.packed.sort()
        shard.numbers = None
    return shard.packed


def _shard_rows(shard: _Counted, ranks: np.ndarray, columns: np.ndarray) -> Rows:
    packed = _sorted_counts(shard, ranks)
    return Rows(packed, row_sizes(packed, shard.height, columns))


def _frequencies(
    counted: list[_Counted], ranks: np.ndarray, columns: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    def entries(shard: _Counted) -> tuple[np.ndarray, np.ndarray]:
        indices, counts = np.empty((2, len(shard.packed) * columns.shape[1]), np.int32)
        count = write_rows(_sorted_counts(shard, ranks), columns, indices, counts)
        return indices[:count], counts[:count]

    df, totals = np.zeros(width, np.int32), np.zeros(width, np.int64)
    for indices, counts in workers.threads(entries, counted):
        _add_up(indices, counts, df, totals)
    return df, totals


@kernel
def _add_up(columns: np.ndarray, counts: np.ndarray, df: np.ndarray, totals: np.ndarray) -> None:
    for i in range(len(columns)):
        df[uint64(columns[i])] += 1
        totals[uint64(columns[i])] += counts[i]
