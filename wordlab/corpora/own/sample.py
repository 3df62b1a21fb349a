"""A fair sample of a corpus's rows, drawn while they stream past."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np

SAMPLE_ROWS = 1000
Item = TypeVar("Item")


class RowSample(Generic[Item]):
    """Every row draws a random number, and those with the lowest are kept. The same file gives the same sample."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._kept: list[tuple[float, Item]] = []

    @property
    def items(self) -> list[Item]:
        return [item for _, item in self._kept]

    def offer(self, rows: Sequence[int], item_of: Callable[[int], Item]) -> None:
        """`item_of` makes what is kept of a row. It is called only for the few that enter the sample."""
        draws = self._random.random(len(rows))
        lowest = np.sort(np.concatenate([draws, [draw for draw, _ in self._kept]]))[:SAMPLE_ROWS]
        limit = lowest.max(initial=0)
        self._kept = [(draw, item) for draw, item in self._kept if draw <= limit]
        self._kept += [(draws[index], item_of(rows[index])) for index in np.flatnonzero(draws <= limit).tolist()]
