"""The search of a topic or clustering study: fits each number of groups, and chooses one. No label is read."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import issparse

from wordlab.runtime.rounding import rounded
from wordlab.tasks.unsupervised.features import Features, features
from wordlab.tasks.unsupervised.fitting import AnyStudy, fit_all, sizes_to_try
from wordlab.tasks.unsupervised.graph_sweep import sweep_graph
from wordlab.tasks.unsupervised.grouping import Grouping
from wordlab.tasks.unsupervised.quality import Quality, cluster_quality, predictive_gain, silhouettes, topic_quality
from wordlab.tasks.unsupervised.results import SweepResult

# Larger numbers are slow to fit. They are tried a few at a time, for as long as one of the last few is the best.
ALWAYS_TRIED = 16
AT_A_TIME = 2


def sweep_topics(study: AnyStudy) -> SweepResult:
    return sweep_graph(study) if study.params.model.method == "graph" else _sweep(study, topic_quality)


def sweep_clusters(study: AnyStudy) -> SweepResult:
    return _sweep(study, cluster_quality)


def _sweep(study: AnyStudy, quality: Quality) -> SweepResult:
    """The model's own number is chosen if it has one."""
    model = study.params.model
    documents = features(study, model)
    sizes = sizes_to_try(study, documents)
    tried: dict[int, Grouping] = {}
    scores: list[dict[str, float]] = []
    for batch in _batches(sizes):
        groupings = fit_all([("ours", model, size, model.seed) for size in batch], {"ours": documents})
        tried.update(zip(batch, groupings, strict=True))
        merits = _merits(documents, groupings)
        scores += [own | {"merit": merit} for own, merit in zip(quality(documents, groupings), merits, strict=True)]
        best = [*tried][np.nan_to_num(np.array(rounded([own["merit"] for own in scores]), float), nan=-np.inf).argmax()]
        if not model.size and best not in batch:
            break
    return SweepResult(model.size or best, tried, rounded(scores))


def _batches(sizes: list[int]) -> Iterator[list[int]]:
    first = max(sum(size <= ALWAYS_TRIED for size in sizes), 1)
    yield sizes[:first]
    yield from (sizes[start : start + AT_A_TIME] for start in range(first, len(sizes), AT_A_TIME))


def _merits(documents: Features, groupings: list[Grouping]) -> list[float]:
    """The silhouette suits vectors. Among sparse rows, which are all far apart, it only rises with the number."""
    if issparse(documents.space):
        return [predictive_gain(documents.X, grouping.assigned) for grouping in groupings]
    return silhouettes(documents.space, groupings)
