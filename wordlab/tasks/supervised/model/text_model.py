"""A trained model that takes raw text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from wordlab.corpora.clean import cleaner
from wordlab.features.view_kinds import Encoder
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.workers import threads
from wordlab.tasks.supervised.model.blend import Blend
from wordlab.tasks.supervised.model.explain import Explainer, Explanation
from wordlab.tasks.supervised.model.member import Inputs, Member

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
    views: dict[str, ViewParams]
    encoders: dict[str, Encoder]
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
        parts = self._outputs_by_slice(list(_slices(self.cleaned(texts))))
        y_pred, probabilities = self.blend.answer([np.concatenate(outputs) for outputs in zip(*parts, strict=True)])
        target = self.blend.target
        answers = target.named(np.expm1(y_pred) if self.log_target else y_pred, self.classes)
        return answers, None if target.numeric else probabilities

    def explain(self, text: Any, label: str | None = None) -> Explanation:
        """Each word's share of the score for `label`, by default the likeliest. `text` may be one row's columns."""
        row = {column: [value] for column, value in text.items()} if hasattr(text, "items") else [text]
        return self._explainer.explain(self.encode(self.cleaned(row)), label)

    def heaviest(self, count: int) -> list[tuple[str, str, str, float]]:
        """The label, view, term and weight of the terms that speak most for each class."""
        return self._explainer.heaviest(count)

    def cleaned(self, texts: Any) -> Columns:
        if isinstance(texts, str | bytes):
            raise WordlabError("Expected several texts, not one. Pass a list: [text]")
        if isinstance(texts, pa.Table):
            texts = texts.to_pydict()
        table = texts if isinstance(texts, Mapping) or hasattr(texts, "columns") else {"text": texts}
        if missing := [column for column in self.columns if column not in table]:
            raise WordlabError(f"The model also reads {', '.join(missing)}. Pass a table with {self.columns}.")
        columns = {column: _strings(table[column]) for column in self.columns}
        if self.cleaning and "text" in columns:
            columns["text"] = list(map(self._clean, columns["text"]))
        return columns

    def encode(self, columns: Columns) -> Inputs:
        """From what `cleaned` gave."""
        matrices = {name: encoder.encode(columns[self.views[name].column]) for name, encoder in self.encoders.items()}
        return Inputs(matrices, columns=columns)

    def _member_outputs(self, columns: Columns) -> list[np.ndarray]:
        inputs = self.encode(columns)
        return [self.blend.target.as_outputs(member.scores(inputs)) for member in self.members]

    def _outputs_by_slice(self, slices: list[Columns]) -> list[list[np.ndarray]]:
        if len(slices) > 1:
            self._member_outputs({column: [] for column in self.columns})  # build the tables before the threads race to
        return list(threads(self._member_outputs, slices))

    @property
    def _explainer(self) -> Explainer:
        target_name = "log(1 + target)" if self.log_target else "target"
        return Explainer(self.classes, self.views, self.encoders, self.members, self.blend, target_name)

    @cached_property
    def _clean(self) -> Any:
        return cleaner(self.cleaning)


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
