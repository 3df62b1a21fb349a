"""`wordlab.TextClassifier`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from wordlab.api.base import AUTO
from wordlab.api.inputs import Table, name_of
from wordlab.api.labels import codec_for
from wordlab.api.supervised import SupervisedEstimator
from wordlab.corpora.label_names import label_key
from wordlab.model.explain import Explanation
from wordlab.model.new_texts import reusable, strings
from wordlab.runtime.errors import WordlabError


class TextClassifier(ClassifierMixin, SupervisedEstimator):
    """Learns one label, or several, for each text. It trains the model that `wordlab add` and `dvc repro` would.

    It tries linear models on words, on characters and on a pretrained encoder's vectors, and blends the best of them.

    Parameters
    ----------
    encoder : the pretrained model that turns a text into a vector. "auto" takes the best one that is quick enough for
        the texts, and downloads it once. Give a model's name or folder to choose it yourself, or None to use none.
    pooling : how a named encoder pools its tokens, "mean" or "cls", if its own files do not say.
    prefix : what a named encoder expects before each text, such as "query: ", if its own files do not say.
    language : the language of the texts, such as "fr". None detects it.
    min_accuracy : answer only the texts on which this accuracy can be kept. The others get no label.
    positive : the class that `min_precision` or `min_recall` is about.
    min_precision : give the `positive` class only where this share of such answers can be kept right.
    min_recall : catch at least this share of the `positive` class.
    label_separator : what divides several labels inside one string of `y`, such as ";".
    categories : columns of `X` that hold a category, such as a brand. Every other column of `X` is part of the text.
    settings : a whole study, as params.yaml would hold it, to use in place of the default one. `settings_` is a good
        start.

    Attributes
    ----------
    classes_ : the classes, sorted. They are the columns of `predict_proba`. If `y` was a matrix, those are its
        columns, and `classes_` holds 0 and 1 for each, as in scikit-learn.
    scores_ : each metric's `value` on held-out rows, with the `low` and `high` ends of its 95% interval. The headline
        metric comes first. A decision rule adds what it achieved, such as `rule_answered` and `rule_accuracy`.
    settings_ : the study that was run.
    notes_ : what `wordlab add` would have printed: the rows read and left out, the language and the encoder.
    model_ : the trained model, as `wordlab.load` gives it.
    """

    _tasks = ("classify",)
    _task_choices = ("min_accuracy", "positive", "min_precision", "min_recall")

    def __init__(
        self,
        *,
        encoder: str | Path | None = AUTO,
        pooling: str | None = None,
        prefix: str | None = None,
        language: str | None = None,
        min_accuracy: float | None = None,
        positive: Any = None,
        min_precision: float | None = None,
        min_recall: float | None = None,
        label_separator: str | None = None,
        categories: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.encoder = encoder
        self.pooling = pooling
        self.prefix = prefix
        self.language = language
        self.min_accuracy = min_accuracy
        self.positive = positive
        self.min_precision = min_precision
        self.min_recall = min_recall
        self.label_separator = label_separator
        self.categories = categories
        self.settings = settings

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search, blend and train. `X` is a sequence of texts, or a data frame.

        `y` holds a class for each text, or a list of labels for each, or a column of 0 and 1 for each label. A row
        whose label is missing is not trained or scored on. Rows that share a value of `groups`, such as an author,
        are never split between training and scoring.
        """
        if y is None:
            raise WordlabError("A classifier needs y, the labels. For texts without labels, use TopicModel.")
        y = reusable(y)
        table, codec = Table.of(X, self.categories, groups), codec_for(y, bool(self.label_separator))
        table.roles["label"] = [table.add(name_of(y, "label"), codec.cells(y), "y")]
        # The empty separator says that a string is one label, whatever it holds.
        table.roles["label_separator"] = self.label_separator or ""
        table.label_lists = codec.is_multilabel and not self.label_separator
        self._fit(table)
        codec.learn(self.model_.classes)
        self._codec, self.classes_ = codec, codec.classes
        return self

    def predict(self, X: Any) -> Any:
        """The answer for each text, in the form that `y` had.

        A missing value gets no label, and neither does a text that `min_accuracy` declines. No label is "" if the
        classes are strings, and -1 if they are numbers (or one less than the lowest class, if that is negative).
        """
        check_is_fitted(self)
        return self._codec.decode(self.model_.predict(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class or label, with a row for each text."""
        check_is_fitted(self)
        return self._codec.probabilities(self.model_.predict_proba(X).astype(np.float64), self.model_.classes)

    def explain(self, text: Any, label: Any = None) -> Explanation:
        """How much each word of one text speaks for `label`, which by default is the answer."""
        check_is_fitted(self)
        return self._explain(text, None if label is None else self._codec.name(label))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of texts that get exactly the right answer. A text that gets no label counts as wrong."""
        check_is_fitted(self)
        answers, truths = self.model_.predict(X), self._codec.cells(y)
        right = [self._keys(answer) == self._keys(truth) for answer, truth in zip(answers, truths, strict=True)]
        judged = np.array([truth != "" for truth in truths])  # a missing label is neither right nor wrong
        return float(np.average(right, weights=judged if sample_weight is None else judged * sample_weight))

    def _keys(self, labels: str | list[str]) -> set[str]:
        if isinstance(labels, str):
            labels = labels.split(self.label_separator) if self.label_separator else [labels]
        return {label_key(label) for label in labels} - {""}

    def _choices(self) -> dict[str, Any]:
        choices = super()._choices()
        return choices if self.positive is None else choices | {"positive": strings([self.positive])[0]}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags
