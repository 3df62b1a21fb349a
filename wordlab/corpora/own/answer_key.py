"""The right answers in a new file, read as those of a model's training file were."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wordlab.corpora.cells import FAILED, Cell, as_text
from wordlab.corpora.own.columns import Row, Source
from wordlab.corpora.own.labels import Labeller, label_key
from wordlab.corpora.own.numbers import NumberReader
from wordlab.corpora.own.rows import Reading
from wordlab.runtime.errors import WordlabError

Answer = list[str] | float | None


def answer_settings(reading: Reading) -> dict[str, Any]:
    """What `AnswerKey.like_training` needs. Git tracks it, so it holds names of columns and options, but no cell."""
    spec = reading.spec
    settings = {"label": list(spec.label) or None, "label_separator": spec.label_separator, "target": spec.target}
    settings |= {"decimal": spec.decimal, "group": spec.group}
    habits = {"decimal_comma": True} if reading.numbers.mark == "," else {}
    return {key: value for key, value in settings.items() if value is not None} | habits


@dataclass(frozen=True)
class AnswerKey:
    columns: Sequence[str]
    classes: Sequence[str]  # the model's; none if it predicts a number
    multilabel: bool = False
    separator: str | None = None
    decimal: str | None = None
    decimal_comma: bool = False  # the training file had one, so a new file's 3.500 may well be 3500

    @classmethod
    def like_training(cls, facts: Mapping[str, Any], classes: Sequence[str], multilabel: bool) -> "AnswerKey":
        """`facts` are the training corpus's `reading`. Without them, the column is taken to be label or target."""
        columns = facts.get("label", ["label"]) if classes else [facts.get("target", "target")]
        marks = facts.get("label_separator"), facts.get("decimal"), facts.get("decimal_comma", False)
        return cls(columns, classes, multilabel, *marks)

    def read(self, rows: Sequence[Row], source: Source) -> list[Answer]:
        """Each row's labels or number, or None if it has none. `rows` hold the cells of `columns`, and no others.

        A label takes the model's spelling of it. One that the model does not know keeps its own.
        """
        if not self.classes:
            numbers = NumberReader(self.decimal)
            self._each(lambda cells: numbers.read(as_text(cells[0])), rows, source)
            numbers = NumberReader(numbers.settled_mark(self.decimal_comma))
            return self._each(lambda cells: numbers.read(as_text(cells[0])), rows, source)
        labeller = Labeller(self.columns, self.separator)
        answers = self._each(labeller.read, rows, source)
        while settled := labeller.settled():
            labeller = settled
            answers = self._each(labeller.read, rows, source)
        known = {label_key(name): name for name in self.classes}
        spelling = {name: known.get(key, name) for key, name in labeller.names.items()}
        keep_blank = self.multilabel and not labeller.writes_no
        return [
            [spelling[label] for label in labels] if self._is_labelled(labels, cells, keep_blank) else None
            for labels, (_, cells) in zip(answers, rows, strict=True)
        ]

    def _is_labelled(self, labels: list[str], cells: Sequence[Cell], keep_blank: bool) -> bool:
        if any(cell is FAILED for cell in cells):
            return False
        return bool(labels) or keep_blank or (self.multilabel and any(cells))

    @staticmethod
    def _each(read: Any, rows: Sequence[Row], source: Source) -> list[Any]:
        answers = []
        for where, cells in rows:
            try:
                answers.append(read(cells))
            except WordlabError as error:
                raise WordlabError(f"{source.place(where)}: {error}") from None
        return answers
