"""A trained topic or clustering model, which gives any text its group; and that model's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse
from scipy.sparse.linalg import norm as sparse_norm

from wordlab.features.view_kinds import Encoder, Transform, kind_of, view_type
from wordlab.model.answering import Answers
from wordlab.model.model_files import prefixed, read_arrays, under, write_model
from wordlab.model.new_texts import NewTexts, without_text
from wordlab.model.saved import FORMAT
from wordlab.params.features import Weighting
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.features import Features, filled_rows
from wordlab.tasks.unsupervised.grouping import Grouping, members_of

NAMING_TERMS = 3
# Of the classifier that learns a method's assignments. High, since it should repeat them rather than smooth them.
_C = 10.0


@dataclass(repr=False, eq=False)
class GroupModel:
    """`texts` is a sequence of strings, or a mapping or data frame that has the model's `columns`."""

    classes: list[str]  # each group's number and leading terms
    cleaning: dict[str, Any]
    text_columns: list[str]
    id_column: str | None
    view: ViewParams
    encoder: Encoder
    transform: Transform
    coef: np.ndarray  # features by groups: a text goes to the group with the highest score
    intercept: np.ndarray
    directions: np.ndarray  # features by groups: the mean of each group's members, at unit length

    @property
    def columns(self) -> list[str]:
        return [self.view.column]

    @property
    def trained_classes(self) -> list[str]:
        return []  # a text gets one group, and no probabilities

    @property
    def caveats(self) -> list[str]:
        return []

    def predict(self, texts: Any) -> list[str | None]:
        """Each text's group; None for a text that is empty, or holds no term that the model knows."""
        return self.decide(texts).labels

    def decide(self, texts: Any) -> Answers:
        """The confidence is the text's cosine with its group's mean."""
        columns = NewTexts(self.columns, self.text_columns, self.cleaning).cleaned(texts)
        X = self.transform.transform(self.encoder.encode(columns[self.view.column]))
        empty, groups = without_text(columns), (X @ self.coef + self.intercept).argmax(axis=1)
        lengths = sparse_norm(X, axis=1) if issparse(X) else np.linalg.norm(X, axis=1)
        cosines = (X @ self.directions)[np.arange(len(groups)), groups] / np.maximum(lengths, 1e-12)
        known = (lengths > 0) & ~empty
        labels = [self.classes[group] if has_group else None for group, has_group in zip(groups, known, strict=True)]
        return Answers(labels, empty, np.empty((len(labels), 0)), cosines.clip(0, 1))


def save(study: Study[Any], documents: Features, grouping: Grouping, folder: Path) -> None:
    model, about = study.params.model, study.corpus.about
    view = study.params.views[model.view]
    encoder, (transform,) = kind_of(view).pack(view, study.encoded(model.view), [documents.transform])
    leading = (", ".join(documents.terms[columns]) for columns in grouping.top_terms(NAMING_TERMS))
    description = {
        "format": FORMAT,
        "task": study.params.task,
        "classes": [f"{number}: {terms}".removesuffix(": ") for number, terms in enumerate(leading)],
        "cleaning": about.cleaning,
        "text_columns": about.text_columns,
        "id_column": about.facts.get("id_column"),
        "view": view.model_dump(mode="json"),
        "model": model.model_dump(mode="json"),
        "terms": documents.terms.tolist(),
    }
    arrays = {"weights": grouping.weights, "idf": documents.idf} | _assignment(documents, grouping)
    arrays |= prefixed("encoder", encoder.save(folder / "views" / model.view)) | prefixed(
        "transform", transform.arrays()
    )
    write_model(folder, description, arrays)


def _assignment(documents: Features, grouping: Grouping) -> dict[str, np.ndarray]:
    """Linear scores that put a text where the method put its like."""
    filled = filled_rows(documents.space)
    X, members = documents.space[filled], members_of(grouping.assigned[filled], len(grouping.weights))
    sums = X.T @ members
    sums = sums.toarray() if issparse(sums) else sums
    directions = sums / np.maximum(np.linalg.norm(sums, axis=0), 1e-12)
    if len(grouping.centres):  # the nearest centre is the one with the highest such score
        coef, intercept = grouping.centres.T, -(grouping.centres**2).sum(axis=1) / 2
    else:
        from wordlab.estimators.margin import fit_margin

        # C is meant for rows of unit length, which raw counts are not.
        length = np.sqrt(csr_matrix(X).power(2).sum() / X.shape[0])
        fitted = fit_margin(X / length, members.toarray() > 0, C=_C, logistic=False, intercept=False, tol=0.01, seed=0)
        coef, intercept = fitted.coef, np.zeros(members.shape[1])
    intercept = np.where(members.getnnz(axis=0) > 0, intercept, -np.inf)  # no text goes to a group without members
    return {"coef": coef.astype(np.float32), "intercept": intercept, "directions": directions.astype(np.float32)}


def read(folder: Path, description: dict[str, Any]) -> GroupModel:
    """`wordlab.load` calls this, and reports whatever else it raises as damage."""
    if description["format"] < 3:
        raise WordlabError(
            f"{folder} holds {description['task']} of a release that kept only their words. "
            "To predict with them, train the study again: dvc repro"
        )
    arrays, settings = read_arrays(folder, description), description["model"]
    view = view_type(description["view"]).model_validate(description["view"])
    weighting = Weighting(**{key: value for key, value in settings.items() if key in Weighting.model_fields})
    encoder = kind_of(view).load_encoder(view, under("encoder", arrays), folder / "views" / weighting.view)
    return GroupModel(
        **{key: description[key] for key in ("classes", "cleaning", "text_columns", "id_column")},
        view=view,
        encoder=encoder,
        transform=kind_of(view).load_transform(weighting, under("transform", arrays), encoder.width),
        coef=arrays["coef"],
        intercept=arrays["intercept"],
        directions=arrays["directions"],
    )
