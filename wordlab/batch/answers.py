"""A model's answers for a stream of rows, as a table that is made a block at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from wordlab.batch.new_rows import model_columns
from wordlab.corpora.cells import fold
from wordlab.corpora.own.base import Batch, Table, count_notes
from wordlab.model.prediction import Prediction, Predictor
from wordlab.runtime.errors import WordlabError

DIGITS = 6
BLOCK_CELLS = 500_000  # with many classes, a batch of rows is answered in several blocks
EMPTY = "Rows with no text, given no label"
DECLINED = "Rows that the model is too unsure of, given no label"
UNREAD = "Rows of which the model can read nothing, given no group"


def shown_number(value: float) -> float:
    """Seven digits, but never coarser than hundredths: a price in millions keeps its units."""
    return round(float(value), 2) if abs(value) >= 1e5 else float(f"{value:.7g}")


class Holds(Enum):
    INPUT = auto()  # whatever the user's file has
    LABEL = auto()  # a name, a list of names, a number or None
    SHARE = auto()  # a number from 0 to 1


@dataclass
class Block:
    columns: list[Sequence[Any]]
    empty: list[int]  # the rows with no text: only their INPUT cells count


@dataclass
class AnswerTable:
    """One row for each row of `source`: its id or its own cells, and then the model's answers."""

    model: Predictor
    source: Table
    keep_columns: bool = False
    top: int | None = None
    detailed: bool = False  # with the confidence, and with each row's place in the file
    counts: Counter[str] = field(default_factory=Counter)
    _ids_mislead: bool = False

    def __post_init__(self) -> None:
        if self.top and not self.model.trained_classes:
            raise WordlabError("--top ranks classes by their probability, and this model gives none. Leave it out.")
        self.top = self.top and min(self.top, len(self.model.trained_classes))
        blank = self.model.decide(dict.fromkeys(self.model.columns, ()))
        self._has_confidence = self.detailed and blank.confidence is not None
        self._no_answer = DECLINED if self.model.trained_classes else UNREAD
        self._has_themes = blank.themes is not None
        inputs, answers = self._input_names(), self._answer_names()
        self.names = [*inputs, *_beside(inputs, answers)]
        self.holds = [*[Holds.INPUT] * len(inputs), *answers.values()]
        self.inputs = len(inputs)

    def blocks(self, batches: Iterable[Batch]) -> Iterator[Block]:
        done, step = 0, max(1, BLOCK_CELLS // (len(self.names) + len(self.model.trained_classes)))
        for batch in batches:
            texts, inputs = model_columns(self.model, batch, self.source.columns), self._input_columns(batch, done)
            for rows in (slice(start, start + step) for start in range(0, len(batch), step)):
                answers = self.model.decide({name: cells[rows] for name, cells in texts.items()})
                empty = np.flatnonzero(answers.empty).tolist()
                self.counts[EMPTY] += len(empty)
                self.counts[self._no_answer] += answers.labels.count(None) - len(empty)
                yield Block([*(cells[rows] for cells in inputs), *self._answer_columns(answers)], empty)
            done += len(batch)

    def notes(self) -> list[str]:
        """After the last block."""
        made_up = (
            "Rows with no id are numbered from 1, without the header and blank rows. To see where each stands in "
            "your file, add --keep-columns or --top."
        )
        return count_notes(self.counts) + [made_up] * self._ids_mislead

    def _input_names(self) -> list[str]:
        if self.keep_columns:
            return list(self.source.header)
        return ["id", self.source.unit] if self.detailed else ["id"]

    def _input_columns(self, batch: Batch, done: int) -> list[Sequence[Any]]:
        if self.keep_columns:
            return batch.whole_columns()
        given = batch.ids()
        ids = [id_ or str(number) for number, id_ in enumerate(given, done + 1)]
        if self.detailed:
            return [ids, batch.places]
        last = done + len(batch)
        self._ids_mislead |= not all(given) and (any(given) or batch.places[-1] not in (last, last + 1))
        return [ids]

    def _answer_names(self) -> dict[str, Holds]:
        names = dict.fromkeys(["label", "theme"] if self._has_themes else ["label"], Holds.LABEL)
        names |= {"confidence": Holds.SHARE} if self._has_confidence else {}
        if not self.top:
            return names | {f"p_{name}": Holds.SHARE for name in self.model.trained_classes}
        for rank in range(1, self.top + 1):
            names |= {f"top_{rank}": Holds.LABEL, f"p_top_{rank}": Holds.SHARE}
        return names

    def _answer_columns(self, answers: Prediction) -> list[Sequence[Any]]:
        labels = answers.labels
        if not self.model.trained_classes:
            labels = [shown_number(label) if isinstance(label, float) else label for label in labels]
        columns: list[Sequence[Any]] = [labels] if answers.themes is None else [labels, answers.themes]
        if self._has_confidence and answers.confidence is not None:
            columns.append(_rounded(answers.confidence))
        if not self.top:
            return columns + _rounded(answers.shares.T)
        names, rows = np.array(self.model.trained_classes, object), np.arange(len(labels))
        for ranked in np.argsort(-answers.shares, axis=1, kind="stable")[:, : self.top].T:
            columns += [names[ranked].tolist(), _rounded(answers.shares[rows, ranked])]
        return columns

    def rows_of(self, block: Block) -> list[tuple[Any, ...]]:
        """With None for the answers of a row that has no text."""
        rows = list(zip(*block.columns, strict=True))
        for number in block.empty:
            rows[number] = rows[number][: self.inputs] + (None,) * (len(self.names) - self.inputs)
        return rows


def _rounded(shares: np.ndarray) -> list[Any]:
    return np.asarray(shares, np.float64).round(DIGITS).tolist()


def _beside(inputs: list[str], answers: Iterable[str]) -> Iterator[str]:
    """The user's columns keep their names. An answer whose name is taken becomes predicted_label and so on."""
    taken = set(map(fold, inputs))
    for name in answers:
        while fold(name) in taken:
            name = f"predicted_{name}"
        yield name
