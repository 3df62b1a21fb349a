"""A trained model that takes raw text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from wordlab.corpora.clean import cleaner
from wordlab.features.views import ViewCounter, count_view
from wordlab.params.features import View
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.workers import threads
from wordlab.tasks.supervised.model.blend import Blend
from wordlab.tasks.supervised.model.explain import Explanation, explain, heaviest
from wordlab.tasks.supervised.model.member import Member, as_outputs

# Small enough that a slice's counts stay in the processor's cache, and that every core gets several.
SLICE_CHARACTERS = 1_000_000

Columns = dict[str, list[str]]


@dataclass(repr=False, eq=False)
class TextModel:
    """`texts` is a sequence of strings, or a mapping or data frame that has the model's `columns`."""

    classes: list[str]
    cleaning: dict[str, Any]
    text_columns: list[str]  # the headers of the training file that made up the text
    log_target: bool
    views: dict[str, View]
    terms: dict[str, pa.Array]
    members: list[Member]
    blend: Blend
    id_column: str | None = None  # the header of the training file's ids

    @property
    def kind(self) -> str:
        return self.blend.kind

    @cached_property
    def columns(self) -> list[str]:
        return sorted({view.column for view in self.views.values()}, key=lambda column: (column != "text", column))

    def predict(self, texts: Any) -> list[Any]:
        """A class, a list of labels or a number for each text."""
        return self.answer(texts)[0]

    def predict_proba(self, texts: Any) -> np.ndarray:
        """A column for each of `classes`."""
        probabilities = self.answer(texts)[1]
        if probabilities is None:
            raise WordlabError("A regression model has no probabilities. Call predict.")
        return probabilities

    def answer(self, texts: Any) -> tuple[list[Any], np.ndarray | None]:
        """`predict` and `predict_proba` in one pass."""
        slices = list(_slices(self.cleaned(texts)))
        parts = [self.scores(self.count(slices[0]))] if len(slices) == 1 else self._scores_of_slices(slices)
        y_pred, probabilities = self.blend.answer([np.concatenate(found) for found in zip(*parts, strict=True)])
        if self.kind == "regression":
            return (np.expm1(y_pred) if self.log_target else y_pred).tolist(), None
        if self.kind == "multilabel":
            names = self.classes
            return [[name for name, on in zip(names, row, strict=True) if on] for row in y_pred.tolist()], probabilities
        return [self.classes[number] for number in y_pred.tolist()], probabilities

    def explain(self, text: Any, label: str | None = None) -> Explanation:
        """Each word's share of the score for `label`, by default the likeliest. `text` may be one row's columns."""
        row = {column: [value] for column, value in text.items()} if hasattr(text, "items") else [text]
        return explain(self, self.cleaned(row), label)

    def heaviest(self, count: int) -> list[tuple[str, str, str, float]]:
        """The label, view, term and weight of the terms that speak most for each class."""
        return heaviest(self, count)

    def cleaned(self, texts: Any) -> Columns:
        if isinstance(texts, str | bytes):
            raise WordlabError("Expected several texts, not one. Pass a list: [text]")
        if isinstance(texts, pa.Table):
            texts = texts.to_pydict()
        table = texts if isinstance(texts, Mapping) or hasattr(texts, "columns") else {"text": texts}
        if missing := [column for column in self.columns if column not in table]:
            raise WordlabError(f"The model also reads {', '.join(missing)}. Pass a table with {self.columns}.")
        found = {column: _strings(table[column]) for column in self.columns}
        if self.cleaning and "text" in found:
            found["text"] = list(map(self._clean, found["text"]))
        return found

    def count(self, columns: Columns) -> dict[str, csr_matrix]:
        return {name: counter.count(columns[self.views[name].column]) for name, counter in self._counters.items()} | {
            f"{name}.all": count_view([pa.array(columns[view.column])], view.model_copy(update={"min_df": 1})).matrix
            for name, view in self.views.items()
            if any(member.counts_every_token and name in member.weighers for member in self.members)
        }

    def scores(self, counts: dict[str, csr_matrix]) -> list[np.ndarray]:
        """Each member's outputs, from what `count` gave."""
        return [as_outputs(member.scores(counts), self.kind == "binary") for member in self.members]

    def _scores_of_slices(self, slices: list[Columns]) -> list[list[np.ndarray]]:
        self.scores(self.count({column: [] for column in self.columns}))  # build the tables before the threads race to
        return list(threads(lambda part: self.scores(self.count(part)), slices))

    @cached_property
    def _clean(self) -> Any:
        return cleaner(self.cleaning)

    @cached_property
    def _counters(self) -> dict[str, ViewCounter]:
        return {name: ViewCounter(view, self.terms[name]) for name, view in self.views.items()}


def _strings(values: Any) -> list[str]:
    """A missing value is an empty text."""
    values = values.to_pylist() if hasattr(values, "to_pylist") else values
    if hasattr(values, "isna"):
        values = values.astype(object).where(~values.isna(), None)
    return [value if isinstance(value, str) else _text_of(value) for value in values]


def _text_of(value: Any) -> str:
    if isinstance(value, bytes):
        raise WordlabError("Expected text, not bytes. Decode it first.")
    return "" if value is None or value != value else str(value)


def _slices(columns: Columns) -> Iterator[Columns]:
    start = size = 0
    for end, text in enumerate(next(iter(columns.values()))):
        if size > SLICE_CHARACTERS:
            yield {name: values[start:end] for name, values in columns.items()}
            start, size = end, 0
        size += len(text)
    yield {name: values[start:] for name, values in columns.items()}
