"""Training a topic or clustering study: every system from every seed, and a model that groups new texts."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix, issparse

from wordlab.estimators.groups import members_of
from wordlab.features.view_kinds import kind_of
from wordlab.model.group_model import GroupModel
from wordlab.tasks.unsupervised.features import Features, features, filled_rows
from wordlab.tasks.unsupervised.fitting import AnyStudy, checked_size, fit_all, one_thread, systems
from wordlab.tasks.unsupervised.grouping import Grouping
from wordlab.tasks.unsupervised.results import GroupingResult, SweepResult
from wordlab.tasks.unsupervised.themes import find_themes, theme_grouping

# Of the classifier that learns a method's assignments. High, since it should repeat them rather than smooth them.
_C = 10.0


def train(study: AnyStudy, swept: SweepResult) -> GroupingResult:
    """Fits the model from its other seeds, and each recipe. The saved model is the one from the first seed."""
    first = swept.groupings[swept.chosen]  # the search made that one
    if not first.size:  # the search found nothing, so there is nothing to compare with
        model = _group_model(study, features(study, study.params.model), first)
        return GroupingResult(model, {("ours", study.params.model.seed): first})
    documents = {name: features(study, grouper) for name, grouper in systems(study).items()}
    jobs = [
        (name, grouper, checked_size(study, f"recipes.{name}", documents[name], grouper.size or swept.chosen), seed)
        for name, grouper in systems(study).items()
        for seed in grouper.seed_list
    ]
    if study.params.task == "topics":
        with one_thread():
            first = replace(first, themes=find_themes(documents["ours"], first))
    fitted = [first, *fit_all(jobs[1:], documents)]
    groupings = {(name, seed): grouping for (name, _, _, seed), grouping in zip(jobs, fitted, strict=True)}
    with one_thread():
        return GroupingResult(_group_model(study, documents["ours"], first), groupings)


def _group_model(study: AnyStudy, documents: Features, grouping: Grouping) -> GroupModel:
    settings, about = study.params.model, study.corpus.about
    view = study.params.views[settings.view]
    encoder, (transform,) = kind_of(view).pack(view, study.encoded(settings.view), [documents.transform])
    themes = theme_grouping(documents, grouping).names(documents.terms) if len(grouping.themes) else []
    return GroupModel(
        task=study.params.task,
        settings=settings.model_dump(mode="json"),
        classes=grouping.names(documents.terms),
        themes=[themes[theme] for theme in grouping.themes],
        labelling={key: value for key, value in about.facts.get("reading", {}).items() if key == "encoding"},
        cleaning=about.cleaning,
        text_columns=about.text_columns,
        id_column=about.facts.get("id_column"),
        view=view,
        encoder=encoder,
        transform=transform,
        terms=documents.terms.tolist(),
        weights=grouping.weights,
        idf=documents.idf,
        skips_unreadable=True,
        **_assignment(documents, grouping),
    )


def _assignment(documents: Features, grouping: Grouping) -> dict[str, np.ndarray]:
    """Linear scores that put a text where the method put its like."""
    if not grouping.size:
        none = np.zeros((documents.space.shape[1], 0), np.float32)
        return {"coef": none, "intercept": np.zeros(0), "directions": none}
    filled = filled_rows(documents.space)
    X, members = documents.space[filled], members_of(grouping.assigned[filled], len(grouping.weights))
    sums = X.T @ members
    sums = sums.toarray() if issparse(sums) else sums
    directions = sums / np.maximum(np.linalg.norm(sums, axis=0), 1e-12)
    if len(grouping.coef):
        coef, intercept = grouping.coef, grouping.intercept
    else:
        from wordlab.estimators.margin import fit_margin

        # C is meant for rows of unit length, which raw counts are not.
        length = np.sqrt(csr_matrix(X).power(2).sum() / X.shape[0])
        fitted = fit_margin(X / length, members.toarray() > 0, C=_C, logistic=False, intercept=False, tol=0.01, seed=0)
        coef, intercept = fitted.coef, np.zeros(members.shape[1])
    intercept = np.where(members.getnnz(axis=0) > 0, intercept, -np.inf)  # no text goes to a group without members
    return {"coef": coef.astype(np.float32), "intercept": intercept, "directions": directions.astype(np.float32)}
