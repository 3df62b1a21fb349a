"""A trained topic or clustering model, which gives any text its group; and that model's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.sparse.linalg import norm as sparse_norm

from wordlab.features.view_kinds import Encoder, Matrix, Transform, kind_of, view_type
from wordlab.model.migrations import upgraded_group_description
from wordlab.model.model_files import FORMAT, prefixed, read_arrays, under, write_model
from wordlab.model.new_texts import Columns, NewTexts, without_text
from wordlab.model.prediction import Prediction
from wordlab.params.features import Weighting
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError

_PLAIN = (
    "task",
    "classes",
    "themes",
    "skips_unreadable",
    "labelling",
    "cleaning",
    "text_columns",
    "id_column",
    "terms",
)
_ARRAYS = ("weights", "idf", "coef", "intercept", "directions")


@dataclass(repr=False, eq=False)
class GroupModel:
    """Gives any text one of the topics or clusters that a study found.

    `texts` is a sequence of strings, or a mapping or data frame that has the model's `columns`.
    """

    task: str
    settings: dict[str, Any]  # the study's `model` section
    classes: list[str]  # each group's number and leading terms
    themes: list[str]  # for each topic, the number and leading terms of its theme; empty for clusters
    labelling: dict[str, Any]  # how the training file was read, so that new files can be read alike
    cleaning: dict[str, Any]
    text_columns: list[str]
    id_column: str | None
    view: ViewParams
    encoder: Encoder
    transform: Transform
    coef: np.ndarray  # features by groups: a text goes to the group with the highest score
    intercept: np.ndarray
    directions: np.ndarray  # features by groups: the mean of each group's members, at unit length
    terms: list[str]
    weights: np.ndarray  # groups by terms: how well each term describes the group
    idf: np.ndarray
    skips_unreadable: bool  # False if it was trained with such texts in its groups, as format 3 was

    @property
    def columns(self) -> list[str]:
        return [self.view.column]

    @property
    def trained_classes(self) -> list[str]:
        return []  # a text gets one group, and no probabilities

    @property
    def caveats(self) -> list[str]:
        return [] if self.classes else ["This model found no topics in its training texts, so it gives none."]

    def predict(self, texts: Any) -> list[str | None]:
        """Each text's group; None for a text that is empty, or of which the model can read nothing."""
        return self.decide(texts).labels

    def decide(self, texts: Any) -> Prediction:
        """The confidence is the text's cosine with its group's mean."""
        columns = self._cleaned(texts)
        X = self._features(columns)
        empty, rows = without_text(columns), np.arange(X.shape[0])
        if not self.classes:
            return Prediction([None] * len(rows), empty, np.empty((len(rows), 0)), np.zeros(len(rows)))
        groups, known = (X @ self.coef + self.intercept).argmax(axis=1), (_lengths(X) > 0) & ~empty

        def named(names: list[str]) -> list[str | None]:
            return [names[group] if has_group else None for group, has_group in zip(groups, known, strict=True)]

        confidence = self.cosines(X)[rows, groups].clip(0, 1)
        themes = named(self.themes) if self.themes else None
        return Prediction(named(self.classes), empty, np.empty((len(rows), 0)), confidence, themes)

    def features(self, texts: Any) -> Matrix:
        """The texts as rows of the space in which the groups were found."""
        return self._features(self._cleaned(texts))

    def cosines(self, X: Matrix) -> np.ndarray:
        """For each row of `features`, its cosine with the mean of each group."""
        return X @ self.directions / np.maximum(_lengths(X), 1e-12)[:, None]

    def _cleaned(self, texts: Any) -> Columns:
        return NewTexts(self.columns, self.text_columns, self.cleaning).cleaned(texts)

    def _features(self, columns: Columns) -> Matrix:
        texts = columns[self.view.column]
        X = self.transform.transform(self.encoder.encode(texts))
        if self.skips_unreadable and (rows := kind_of(self.view).unreadable(self.view, texts, self.encoder)):
            X[rows] = 0
        return X


def _lengths(X: Matrix) -> np.ndarray:
    return sparse_norm(X, axis=1) if issparse(X) else np.linalg.norm(X, axis=1)


def save(model: GroupModel, folder: Path) -> None:
    description = {"format": FORMAT, "view": model.view.model_dump(mode="json"), "model": model.settings}
    description |= {key: getattr(model, key) for key in _PLAIN}
    arrays = {key: getattr(model, key) for key in _ARRAYS}
    arrays |= prefixed("encoder", model.encoder.save(folder / "views" / model.settings["view"]))
    arrays |= prefixed("transform", model.transform.arrays())
    write_model(folder, description, arrays)


def read(folder: Path, description: dict[str, Any]) -> GroupModel:
    """`wordlab.load` calls this, and reports whatever else it raises as damage."""
    if description["format"] < 3:
        raise WordlabError(
            f"{folder} holds {description['task']} of a release that kept only their words. "
            "To predict with them, train the study again: dvc repro"
        )
    arrays, settings = read_arrays(folder, description), description["model"]
    description = upgraded_group_description(description)
    view = view_type(description["view"]).model_validate(description["view"])
    weighting = Weighting(**{key: value for key, value in settings.items() if key in Weighting.model_fields})
    encoder = kind_of(view).load_encoder(view, under("encoder", arrays), folder / "views" / weighting.view)
    fields: dict[str, Any] = {key: description[key] for key in _PLAIN} | {key: arrays[key] for key in _ARRAYS}
    return GroupModel(
        **fields,
        settings=settings,
        view=view,
        encoder=encoder,
        transform=kind_of(view).load_transform(weighting, under("transform", arrays), encoder.width),
    )
