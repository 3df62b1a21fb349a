"""A fair sample of a corpus's rows, drawn while they stream past."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from wordlab.corpora.cells import Cell, as_text

SAMPLE_ROWS = 1000
PASSAGE_CHARACTERS = 500
CELL_CHARACTERS = 200


@dataclass
class SampledRow:
    passage: str  # from the middle of a long text, since many open with the same notice
    text_cells: list[str]  # how each begins
    id: str  # empty if the file gives none
    answer: tuple[str, ...] | float | None


@dataclass
class RowSample:
    """Reservoir sampling: every row is equally likely to be in it, and the same file gives the same sample."""

    rows: list[SampledRow] = field(default_factory=list)
    _offered: int = 0
    _random: Random = field(default_factory=lambda: Random(0))

    def offer(self, row: dict[str, Any], cells: Sequence[Cell], text_columns: int) -> None:
        """`cells` are those that the row was made from: its texts first, and its id last."""
        self._offered += 1
        slot = len(self.rows) if self._offered <= SAMPLE_ROWS else int(self._random.random() * self._offered)
        if slot >= SAMPLE_ROWS:
            return
        start = max(0, (len(row["text"]) - PASSAGE_CHARACTERS) // 2)
        sampled = SampledRow(
            row["text"][start : start + PASSAGE_CHARACTERS],
            [as_text(cell)[:CELL_CHARACTERS] for cell in cells[:text_columns]],
            as_text(cells[-1])[:CELL_CHARACTERS],
            tuple(row["labels"]) if "labels" in row else row.get("target"),
        )
        self.rows[slot : slot + 1] = [sampled]
