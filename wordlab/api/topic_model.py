"""`wordlab.TopicModel`"""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.utils.validation import check_is_fitted

from wordlab.api.base import AUTO, TextEstimator
from wordlab.api.inputs import Table
from wordlab.model import group_model
from wordlab.model.group_model import GroupModel
from wordlab.model.new_texts import reusable, strings
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.rounding import rounded
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.chance import CHANCE
from wordlab.tasks.unsupervised.evaluation.systems import Grouped
from wordlab.tasks.unsupervised.quality import cluster_quality, topic_quality

SILHOUETTE_TEXTS = 5000  # the silhouette compares every pair, so more texts are sampled


class TopicModel(TransformerMixin, TextEstimator):
    """Finds the topics of texts that have no labels. It trains the model that `wordlab add` and `dvc repro` would.

    Parameters
    ----------
    n_topics : how many topics to make. None leaves the number to the search.
    encoder : the pretrained model that turns a text into a vector. "auto" takes the best one that is quick enough for
        the texts, and downloads it once. Give a model's name or folder to choose it yourself, or None to use none.
    pooling : how a named encoder pools its tokens, "mean" or "cls", if its own files do not say.
    prefix : what a named encoder expects before each text, such as "query: ", if its own files do not say.
    language : the language of the texts, such as "fr". None detects it.
    settings : a whole study, as params.yaml would hold it, to use in place of the default one. `settings_` is a good
        start.

    Attributes
    ----------
    topics_ : the name of each topic: its number and its leading words. It is empty if the texts have no topics.
    themes_ : for each topic, the name of its theme. The topics are gathered into at most 20 themes.
    scores_ : measures of the topics that need no labels, such as their modularity.
    settings_ : the study that was run.
    notes_ : what `wordlab add` would have printed: the rows read and left out, the language and the encoder.
    model_ : the trained model, as `wordlab.load` gives it.
    """

    _tasks = ("topics", "clusters")
    model_: GroupModel

    def __init__(
        self,
        n_topics: int | None = None,
        *,
        encoder: str | Path | None = AUTO,
        pooling: str | None = None,
        prefix: str | None = None,
        language: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.encoder = encoder
        self.pooling = pooling
        self.prefix = prefix
        self.language = language
        self.settings = settings

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Find the topics of `X`, a sequence of texts or a data frame. `y` is never read."""
        self._fit(Table.of(X, groups=groups))
        self.topics_ = list(self.model_.classes)
        self.themes_ = list(self.model_.themes)
        if not self.topics_:
            warnings.warn(f"No topics were found. {CHANCE}. To divide them all the same, set n_topics.", stacklevel=2)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The name of each text's topic. It is "" for a missing value, and for a text that the model cannot read."""
        check_is_fitted(self)
        return np.array([topic or "" for topic in self.model_.predict(X)], object)

    def predict_theme(self, X: Any) -> np.ndarray:
        """The name of each text's theme, which is a group of related topics. It is "" where `predict` gives ""."""
        topics = self.predict(X)
        theme_of = dict(zip(self.topics_, self.themes_ or self.topics_, strict=True))  # clusters have no themes
        return np.array([theme_of.get(topic, "") for topic in topics], object)

    def fit_predict(self, X: Any, y: Any = None, groups: Any = None) -> np.ndarray:
        """Find the topics of `X`, and give each of its texts one."""
        X = reusable(X)
        return self.fit(X, groups=groups).predict(X)

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> np.ndarray:
        """Find the topics of `X`, and give what `transform` gives for it."""
        X = reusable(X)
        return self.fit(X, groups=groups).transform(X)

    def transform(self, X: Any) -> np.ndarray:
        """How near each text is to each topic, as the cosine with the topic's mean. Another model can learn from it."""
        check_is_fitted(self)
        return self.model_.cosines(self.model_.features(X))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The columns of `transform`."""
        check_is_fitted(self)
        return np.array(self.topics_, object)

    def score(self, X: Any, y: Any = None) -> float:
        """How well the topics suit these texts; higher is better.

        With labels, it is the adjusted Rand index, which measures their agreement with the topics. Without, it is the
        silhouette, which says how much nearer a text is to its own topic than to the next.
        """
        X = reusable(X)
        topics = self.predict(X)
        if y is not None:
            return float(adjusted_rand_score(strings(y), topics))
        rows = np.random.default_rng(0).permutation(np.flatnonzero(topics != ""))[:SILHOUETTE_TEXTS]
        if not 1 < len(set(topics[rows])) < len(rows):
            return 0.0
        return float(silhouette_score(self.model_.features(X)[rows], topics[rows], metric="cosine"))

    def _adjusted(self, settings: dict[str, Any]) -> dict[str, Any]:
        if self.n_topics is None:
            return settings
        if not isinstance(self.n_topics, int | np.integer):
            raise WordlabError(f"n_topics must be a whole number or None, not {self.n_topics!r}.")
        size = settings["task"]  # the key is `topics` or `clusters`, like the task
        return settings | {"model": settings.get("model", {}) | {size: int(self.n_topics)}, "search": {size: []}}

    def _scores(self, study: Study[Any], searched: Any, trained: Any) -> dict[str, Any]:
        if not searched.chosen:
            return {"modularity": 0.0}
        quality = topic_quality if study.params.task == "topics" else cluster_quality
        return rounded(Grouped(study, searched, trained, quality).systems["ours"].summary())

    def _save(self, folder: Path) -> None:
        group_model.save(self.model_, folder)
