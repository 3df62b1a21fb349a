"""What one pass over the user's files has found: each row's answer, split and group, but not its text."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from wordlab.corpora.own.base import ReadLog
from wordlab.corpora.own.labels import Labels
from wordlab.params.own import OwnCorpus


class SampledRow(NamedTuple):
    row: int
    text_cells: list[str]  # how each of its text columns begins
    id: str  # empty if the file gives none


@dataclass
class CorpusScan:
    """The lists have one item for each row that has a text, in the order of the corpus table."""

    spec: OwnCorpus
    log: ReadLog = field(default_factory=ReadLog)
    labels: Labels = field(default_factory=Labels)  # it has no rows if the corpus has no label column
    targets: list[float | None] = field(default_factory=list)  # empty if the corpus has no target
    sides: list[str | None] = field(default_factory=list)  # train or test, where the user says which
    groups: list[str] = field(default_factory=list)  # empty if the corpus has no group column
    without_text: int = 0  # rows that were left out
    characters: int = 0
    has_entities: bool = False  # some text holds &amp; or the like
    decimal_mark: str | None = None
    has_class_names: bool = False  # the file stores numbers, and names for them
    sample: list[str] = field(default_factory=list)  # passages of texts drawn evenly from the whole corpus
    answered_sample: list[SampledRow] = field(default_factory=list)  # drawn from the rows with a label or a target
    different_texts: set[str] = field(default_factory=set)  # only the first few

    def __len__(self) -> int:
        return len(self.sides)

    @property
    def multilabel(self) -> bool:
        return self.labels.multilabel

    @property
    def answers(self) -> list[tuple[str, ...] | None] | list[float | None]:
        """Each row's labels or target. It is empty for a corpus that has neither."""
        return self.targets or self.labels.rows

    @property
    def unlabelled(self) -> int:
        return self.answers.count(None)

    @property
    def splits(self) -> list[str | None]:
        """The corpus table's column. A row with no answer is one to score, and is never trained or tested on."""
        if not self.unlabelled:
            return self.sides
        return ["score" if answer is None else side for answer, side in zip(self.answers, self.sides, strict=True)]

    @property
    def training_rows(self) -> int:
        splits = self.splits
        return len(splits) - splits.count("test") - splits.count("score")

    @property
    def target_range(self) -> tuple[float, float] | None:
        known = [target for target in self.targets if target is not None]
        return (min(known), max(known)) if known else None

    @property
    def class_names(self) -> list[str]:
        """The classes that the entry names, and those of the rows to train on."""
        return list(dict.fromkeys([*self.spec.classes, *self.classes()]))

    def classes(self, in_test: bool = False) -> Counter[str]:
        """The rows of each class, among the rows to train on or among the test rows."""
        sizes: Counter[str] = Counter()
        for (labels, side), count in self._labels_by_side.items():
            if (side == "test") == in_test:
                sizes.update(dict.fromkeys(labels or (), count))
        return sizes

    @cached_property
    def _labels_by_side(self) -> Counter[tuple[tuple[str, ...] | None, str | None]]:
        return Counter(zip(self.labels.rows, self.sides, strict=False))
