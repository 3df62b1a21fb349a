"""The right answers in a new file, read as those of a model's training file were."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from operator import methodcaller
from typing import Any, Self

from wordlab.corpora.own.base import BadCell, Batch
from wordlab.corpora.own.labels import resolve_labels
from wordlab.corpora.own.numbers import resolve_numbers
from wordlab.corpora.own.scan import CorpusScan
from wordlab.runtime.errors import WordlabError

Answer = list[str] | float | None


def answer_settings(scan: CorpusScan) -> dict[str, Any]:
    """What `AnswerKey.like_training` needs. Git tracks it, so it holds names of columns and options, but no cell."""
    spec = scan.spec
    settings = {"label": list(spec.label) or None, "label_separator": spec.label_separator, "target": spec.target}
    settings |= {"decimal": spec.decimal, "group": spec.group}
    habits = {"decimal_point": scan.decimal_mark == ".", "class_names": scan.has_class_names}
    return {key: value for key, value in settings.items() if value is not None} | {
        key: True for key in habits if habits[key]
    }


@dataclass(frozen=True)
class AnswerKey:
    """Says which columns hold the right answers, and how they are written."""

    columns: Sequence[str]
    classes: Sequence[str]  # the model's; none if it predicts a number
    multilabel: bool = False
    separator: str | None = None
    decimal: str | None = None
    decimal_point: bool = False  # the training file had one, so a new file's 3.500 is not 3500
    class_names: bool = False  # the training file numbered its classes, and the model knows them by name

    @classmethod
    def like_training(cls, facts: Mapping[str, Any], classes: Sequence[str], multilabel: bool) -> Self:
        """`facts` are the training corpus's `reading`. Without them, the column is taken to be label or target."""
        columns = facts.get("label", ["label"]) if classes else [facts.get("target", "target")]
        habits = facts.get("decimal_point", False), facts.get("class_names", False)
        return cls(columns, classes, multilabel, facts.get("label_separator"), facts.get("decimal"), *habits)

    def read(self, batches: Sequence[Batch], kept: Sequence[bool]) -> list[Answer]:
        """The labels or the number of each row that is `kept`, or None. `batches` are all that a table gave.

        A label takes the model's spelling of it. One that the model does not know keeps its own.
        """

        def whole(cells_of: Callable[[Batch], Sequence[Any]]) -> list[Any]:
            return list(compress(chain.from_iterable(map(cells_of, batches)), kept))

        try:
            if not self.classes:
                cells = whole(methodcaller("numbers", self.columns[0]))
                return list(resolve_numbers(cells, self.decimal, self.decimal_point).rows)
            by_name = self.class_names or not all(name.lstrip("-").isdigit() for name in self.classes)
            columns = {name: whole(methodcaller("labels", name, by_name)) for name in self.columns}
            rows = resolve_labels(columns, self.separator, self.classes, self.multilabel).rows
        except BadCell as error:
            where = whole(lambda batch: batch.places)[error.row]
            raise WordlabError(f"{batches[0].table.place(where)}: {error}") from None
        return [list(labels) if labels or (labels == () and self.multilabel) else None for labels in rows]
