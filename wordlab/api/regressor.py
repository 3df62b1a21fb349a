"""`wordlab.TextRegressor`"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted, column_or_1d

from wordlab.api.base import AUTO
from wordlab.api.inputs import Table, name_of
from wordlab.api.supervised import SupervisedEstimator
from wordlab.model.explain import Explanation
from wordlab.model.new_texts import reusable, strings
from wordlab.runtime.errors import WordlabError


class TextRegressor(RegressorMixin, SupervisedEstimator):
    """Learns a number for each text, such as a price. It trains the model that `wordlab add --target` would.

    Parameters
    ----------
    encoder : the pretrained model that turns a text into a vector. "auto" takes the best one that is quick enough for
        the texts, and downloads it once. Give a model's name or folder to choose it yourself, or None to use none.
    pooling : how a named encoder pools its tokens, "mean" or "cls", if its own files do not say.
    prefix : what a named encoder expects before each text, such as "query: ", if its own files do not say.
    language : the language of the texts, such as "fr". None detects it.
    log_target : fit log(1 + y), as suits prices and counts. Predictions are still on the scale of `y`, but `scores_` is
        not.
    categories : columns of `X` that hold a category, such as a brand. Every other column of `X` is part of the text.
    settings : a whole study, as params.yaml would hold it, to use in place of the default one. `settings_` is a good
        start.

    Attributes
    ----------
    scores_ : each metric's `value` on held-out rows, with the `low` and `high` ends of its 95% interval.
    settings_ : the study that was run.
    notes_ : what `wordlab add` would have printed: the rows read and left out, the language and the encoder.
    model_ : the trained model, as `wordlab.load` gives it.
    """

    _tasks = ("regress",)
    _task_choices = ("log_target",)

    def __init__(
        self,
        *,
        encoder: str | Path | None = AUTO,
        pooling: str | None = None,
        prefix: str | None = None,
        language: str | None = None,
        log_target: bool = False,
        categories: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.encoder = encoder
        self.pooling = pooling
        self.prefix = prefix
        self.language = language
        self.log_target = log_target
        self.categories = categories
        self.settings = settings

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search, blend and train. `X` is a sequence of texts, or a data frame, and `y` has a number for each row.

        A row whose number is missing is not trained or scored on. Rows that share a value of `groups` are never
        split between training and scoring.
        """
        table = Table.of(X, self.categories, groups)
        table.roles |= {"target": table.add(name_of(y, "target"), strings(_numbers(y).tolist()), "y"), "decimal": "."}
        self._fit(table)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The number for each text. A missing value gets NaN."""
        check_is_fitted(self)
        return np.array(self.model_.predict(X), np.float64)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², the share of the variance that the model explains. Rows that lack a text or a number are left out."""
        y_true, y_pred = _numbers(y), self.predict(X)
        kept = ~np.isnan(y_true + y_pred)
        weights = None if sample_weight is None else np.asarray(sample_weight)[kept]
        return float(r2_score(y_true[kept], y_pred[kept], sample_weight=weights))

    def explain(self, text: Any) -> Explanation:
        """How much each word of one text raises or lowers its number."""
        return self._explain(text, None)


def _numbers(y: Any) -> np.ndarray:
    try:
        return column_or_1d(reusable(y), dtype=np.float64)
    except (TypeError, ValueError):
        raise WordlabError("y must hold one number for each text. For classes, use TextClassifier.") from None
