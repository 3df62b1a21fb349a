"""One numbering for the terms of all shards."""

import numpy as np

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.string_table import StringTable
from wordlab.features.strings import Strings

_MOST_REPEATS = 1 / 3  # up to this share, sorting the repeats costs less than finding them


class Vocabulary:
    """Shards are merged through a hash table, on one thread.

    While they share few terms, as the n-grams of short texts do, they are only laid end to end.
    """

    def __init__(self, may_repeat: bool) -> None:
        self._merging = not may_repeat
        self._table = StringTable(fullest=0.8)
        self._numbers: list[np.ndarray] = []
        self._waiting: list[Strings] = []
        self._sample: set[int] = set()
        self._sampled = 0

    def add(self, terms: Strings, sample: np.ndarray) -> None:
        """A shard's distinct terms, and `StringTable.sample` of them."""
        self._waiting.append(terms)
        if not self._merging:
            self._sample.update(sample.tolist())
            self._sampled += len(sample)
            self._merging = len(self._sample) <= (1 - _MOST_REPEATS) * self._sampled
        while self._merging and self._waiting:
            self._numbers.append(self._table.add(Spans.of(self._waiting.pop(0))))

    def finish(self) -> tuple[Strings, list[np.ndarray]]:
        """All terms, and for each shard the places of its own among them."""
        if not self._waiting:
            return self._table.strings(), self._numbers
        terms = Strings.joined(self._waiting)
        ends = np.cumsum([len(part) for part in self._waiting])
        return terms, np.split(np.arange(len(terms), dtype=np.int32), ends[:-1])
