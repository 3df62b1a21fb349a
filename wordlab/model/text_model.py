"""A trained model that takes raw text."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wordlab.features.term_encoder import TermEncoder
from wordlab.features.view_kinds import Encoder
from wordlab.metrics.target_kinds import TargetKind
from wordlab.model.blend import Blend
from wordlab.model.drift_reference import Reference
from wordlab.model.estimator import FittedEstimator, LabelLists
from wordlab.model.explain import Explainer, Explanation
from wordlab.model.member import Inputs, Member
from wordlab.model.new_texts import Columns, NewTexts, missing_text, without_text
from wordlab.model.prediction import Prediction
from wordlab.model.rule import DECLINED, Rule, confidence
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.workers import threads

# Small enough that a slice's counts stay in the processor's cache, and that every core gets several.
SLICE_CHARACTERS = 1_000_000


@dataclass(repr=False, eq=False)
class TextModel(FittedEstimator):
    """A trained classifier or regressor: its members' scores, added up by a blend and judged by a decision rule.

    `texts` is a sequence of strings, or a mapping or data frame that has the model's `columns`.
    """

    trained_classes: list[str]  # in the order of the members' outputs
    cleaning: dict[str, Any]
    text_columns: list[str]  # the headers of the training file that made up the text
    log_target: bool
    views: dict[str, ViewParams]
    encoders: dict[str, Encoder]
    members: list[Member]
    blend: Blend
    id_column: str | None = None  # the header of the training file's ids
    labelling: dict[str, Any] = field(default_factory=dict)  # how its labels or targets were read
    rule: Rule | None = None
    reference: Reference | None = None

    @property
    def target(self) -> TargetKind:
        return self.blend.target

    @property
    def kind(self) -> str:
        return self.blend.kind

    @cached_property
    def columns(self) -> list[str]:
        return sorted({view.column for view in self.views.values()}, key=lambda column: (column != "text", column))

    @property
    def caveats(self) -> list[str]:
        return [self.rule.caveat] if self.rule and self.rule.caveat else []

    def without_rule(self) -> Self:
        """The same model, giving its likeliest answer for every text."""
        return replace(self, rule=None)

    def predict(self, texts: Any) -> list[Any]:
        """A class, a list of labels or a number for each text.

        A missing value, and a text that the decision rule declines, get "", an empty list or NaN.
        """
        return self.answer(texts)[0]

    def predict_proba(self, texts: Any) -> np.ndarray:
        """The probability of each of `classes`, with a row for each text."""
        probabilities = self.answer(texts)[1]
        if probabilities is None:
            raise WordlabError("A regression model has no probabilities. Call predict.")
        return probabilities

    def answer(self, texts: Any) -> tuple[list[Any], np.ndarray | None]:
        """What `predict` and `predict_proba` give, in one pass."""
        columns = self.cleaned(texts)
        prediction = self._prediction(columns, missing_text(columns))
        if self.target.numeric:
            return [np.nan if number is None else number for number in prediction.labels], None
        if self.target.is_multilabel:
            return LabelLists([labels or [] for labels in prediction.labels], self.classes), prediction.shares
        # scikit-learn's metrics cannot compare None with the names of classes.
        labels = [label or "" for label in prediction.labels]
        return labels, prediction.shares.take(np.argsort(np.array(self.trained_classes, object)), axis=1)

    def decide(self, texts: Any) -> Prediction:
        """What `wordlab predict` writes. An empty text gets no label here, just as a missing one gets none."""
        columns = self.cleaned(texts)
        return self._prediction(columns, np.flatnonzero(without_text(columns)).tolist())

    def _prediction(self, columns: Columns, empty_rows: list[int]) -> Prediction:
        y_pred, probabilities = self.outputs(columns)
        decided, empty = self.under_rule(y_pred, probabilities), np.zeros(len(y_pred), bool)
        empty[empty_rows] = True
        labels = self.target.named(np.expm1(decided) if self.log_target else decided, self.trained_classes)
        may_decline = self.rule is not None and self.rule.positive is None
        for row in np.flatnonzero(empty | (decided == DECLINED) if may_decline else empty):
            labels[row] = None
        if self.target.numeric:
            return Prediction(labels, empty, np.empty((len(labels), 0)), None)
        return Prediction(labels, empty, probabilities, confidence(self.target, decided, probabilities))

    def outputs(self, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
        """From what `cleaned` gave: the answers and scores as evaluation holds them, before any rule."""
        parts = self._outputs_by_slice(list(_slices(columns)))
        return self.blend.answer([np.concatenate(outputs) for outputs in zip(*parts, strict=True)])

    def under_rule(self, y_pred: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        return self.rule.apply(self.target, y_pred, probabilities) if self.rule else y_pred

    def explain(self, text: Any, label: str | None = None) -> Explanation:
        """Each word's share of the score for `label`, by default the answer. `text` may be one row's columns."""
        row = {column: [value] for column, value in text.items()} if hasattr(text, "items") else [text]
        if label is None and self.rule and self.rule.positive is not None and not self.target.is_multilabel:
            (label,) = self.predict(row)  # under a threshold, that need not be the likeliest class
        return self._explainer.explain(self.encode(self.cleaned(row)), label)

    def top_terms(self, count: int) -> list[tuple[str, str, str, float]]:
        """The label, view, term and weight of the terms that speak most for each class."""
        return self._explainer.top_terms(count)

    def cleaned(self, texts: Any) -> Columns:
        return NewTexts(self.columns, self.text_columns, self.cleaning, self._categories).cleaned(texts)

    def encode(self, columns: Columns) -> Inputs:
        """From what `cleaned` gave."""
        matrices = {name: encoder.encode(columns[self.views[name].column]) for name, encoder in self.encoders.items()}
        return Inputs(matrices, columns=columns)

    def _member_outputs(self, columns: Columns) -> list[np.ndarray]:
        inputs = self.encode(columns)
        return [self.target.as_outputs(member.scores(inputs)) for member in self.members]

    def _outputs_by_slice(self, slices: list[Columns]) -> list[list[np.ndarray]]:
        if len(slices) > 1:
            self._member_outputs({column: [] for column in self.columns})  # build the tables before the threads race to
        return list(threads(self._member_outputs, slices))

    @cached_property
    def _categories(self) -> dict[str, set[str]]:
        counted = [encoder for encoder in self.encoders.values() if isinstance(encoder, TermEncoder)]
        return {each.view.column: set(each.terms.to_pylist()) for each in counted if each.view.tokens == "whole"}

    @property
    def _explainer(self) -> Explainer:
        target_name = "log(1 + target)" if self.log_target else "target"
        return Explainer(self.trained_classes, self.views, self.encoders, self.members, self.blend, target_name)


def _slices(columns: Columns) -> Iterator[Columns]:
    start = size = 0
    for end, text in enumerate(next(iter(columns.values()))):
        if size > SLICE_CHARACTERS:
            yield {name: values[start:end] for name, values in columns.items()}
            start, size = end, 0
        size += len(text)
    yield {name: values[start:] for name, values in columns.items()}
