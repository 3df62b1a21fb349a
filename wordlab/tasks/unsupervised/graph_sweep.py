"""The search of the method `graph`, which chooses the number of topics among cuts of the graph. No label is read."""

from operator import itemgetter

import numpy as np
from sklearn.preprocessing import normalize

from wordlab.estimators.communities import Cut, best_size
from wordlab.estimators.groups import group_sums, renumbered, silhouette
from wordlab.runtime.rounding import rounded
from wordlab.runtime.workers import threads
from wordlab.tasks.unsupervised.chance import Verdict, verdict
from wordlab.tasks.unsupervised.features import Features, features, filled_rows
from wordlab.tasks.unsupervised.fitting import AnyStudy, fit_all, one_thread, sizes_to_try
from wordlab.tasks.unsupervised.grouping import Grouping, describe
from wordlab.tasks.unsupervised.quality import topic_quality
from wordlab.tasks.unsupervised.results import SweepResult


def sweep_graph(study: AnyStudy) -> SweepResult:
    """The graph's own cuts take the place of the listed numbers, of which only the least and the greatest matter."""
    model = study.params.model
    documents = features(study, model)
    sizes = sizes_to_try(study, documents)
    if not model.size and verdict(study, documents) is Verdict.CHANCE:
        return SweepResult(0, {0: Grouping.without_groups(*documents.X.shape)}, [{}])
    with one_thread():
        cuts = list(documents.graph.cuts(sizes[0], max(study.params.sweep), model.seed)) if study.params.sweep else []
        # If even the coarsest cut has too many topics, or the finest too few, the nearest limit is taken.
        size = model.size or (best_size(cuts) if cuts else _nearest_limit(documents, sizes))
        (chosen,) = fit_all([("ours", model, size, model.seed)], {"ours": documents})
        rough = threads(_rough_grouping, cuts, documents)
        tried = {cut.size: (grouping, cut.silhouette) for cut, grouping in zip(cuts, rough, strict=True)}
        merit = silhouette(documents.graph.smoothed, renumbered(chosen.assigned[documents.sample]))
    tried = dict(sorted((tried | {chosen.size: (chosen, merit)}).items(), key=itemgetter(0)))
    groupings = {size: grouping for size, (grouping, _) in tried.items()}
    qualities = topic_quality(documents, list(groupings.values()))
    scores = [quality | {"merit": merit} for quality, (_, merit) in zip(qualities, tried.values(), strict=True)]
    return SweepResult(chosen.size, groupings, rounded(scores))


def _nearest_limit(documents: Features, sizes: list[int]) -> int:
    coarsest = next(documents.graph.cuts(1, documents.documents, 0), None)
    return sizes[-1] if coarsest and coarsest.size > sizes[-1] else sizes[0]


def _rough_grouping(cut: Cut, documents: Features) -> Grouping:
    """A cut as it is, for the sweep's table. A document outside the sample joins the topic with the nearest mean."""
    filled = filled_rows(documents.space)
    assigned = np.zeros(len(filled), np.int16)
    assigned[documents.sample] = cut.groups
    if len(others := np.setdiff1d(np.flatnonzero(filled), documents.sample)):
        means = normalize(group_sums(documents.space[documents.sample], cut.groups))
        assigned[others] = (documents.space[others] @ means.T).argmax(axis=1)
    return Grouping(describe(documents.X, assigned, filled, cut.size), assigned, filled.astype(np.float32))
