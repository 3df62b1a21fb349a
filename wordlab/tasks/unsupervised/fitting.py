"""Runs the fits of a topic or clustering study. No label is read, and no fit is made twice."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.fingerprints import loaded_fingerprint
from wordlab.runtime.progress import track
from wordlab.runtime.workers import distributed_map
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.features import Features
from wordlab.tasks.unsupervised.graph_topics import fit_graph_topics
from wordlab.tasks.unsupervised.grouping import Grouping, fit_grouping, group_vectors
from wordlab.tasks.unsupervised.params.study import Grouper, GroupingStudy

AnyStudy = Study[GroupingStudy[Any]]
Job = tuple[str, Grouper, int, int]  # a system's name and method, a number of groups, a seed
# A number of groups that would leave fewer documents than this to each is skipped.
DOCUMENTS_PER_GROUP = 3
_libraries = ThreadpoolController()


def systems(study: AnyStudy) -> dict[str, Grouper]:
    return {"ours": study.params.model, **study.params.recipes}


def sizes_to_try(study: AnyStudy, documents: Features) -> list[int]:
    """The listed numbers for which the corpus is large enough, and the model's own, in order."""
    most = min(documents.documents // DOCUMENTS_PER_GROUP, len(documents.terms))
    sizes = {size for size in study.params.sweep if size <= most}
    if study.params.model.size:
        sizes.add(checked_size(study, "model", documents, study.params.model.size))
    if not sizes:
        raise too_few(study, "search", documents, min(study.params.sweep))
    return sorted(sizes)


def checked_size(study: AnyStudy, key: str, documents: Features, size: int) -> int:
    if size >= documents.documents or size > len(documents.terms):
        raise too_few(study, key, documents, size)
    return size


def too_few(study: AnyStudy, key: str, documents: Features, size: int) -> WordlabError:
    return WordlabError(
        f"studies.{study.name}.{key}: {documents.documents:,} documents with {len(documents.terms):,} terms are too "
        f"few for {size} {study.params.task}. Add documents, ask for fewer {study.params.task}, or keep more terms "
        "(lower min_df, raise max_df)."
    )


def fit_all(jobs: list[Job], documents: dict[str, Features]) -> list[Grouping]:
    """Each fit is kept as soon as it is made, so a sweep that was interrupted or widened makes only the others."""
    keys = {job: memo.key(loaded_fingerprint(__name__), documents[job[0]].digest, *job[1:]) for job in jobs}
    groupings = {job: Grouping(**arrays) for job in jobs if (arrays := memo.get_arrays(keys[job]))}
    waiting = [job for job in jobs if job not in groupings]
    # scikit-learn's LDA takes the interpreter's lock for every document, and beside another thread both crawl.
    alone = [job for job in waiting if job[1].method == "sklearn_lda"]
    together = [job for job in waiting if job not in alone]
    with one_thread():
        for name in {name for name, grouper, _, _ in waiting if grouper.method == "graph"}:
            documents[name].graph  # noqa: B018 - built here, once and on every core, and then sent to each fit
        fitted = chain(distributed_map(_fit, together, documents), (_fit(job, documents) for job in alone))
        for job, grouping in zip(together + alone, track(fitted, "Grouping", len(waiting)), strict=True):
            groupings[job] = grouping
            memo.put_arrays(keys[job], vars(grouping))
    return [groupings[job] for job in jobs]


def _fit(job: Job, documents: dict[str, Features]) -> Grouping:
    name, grouper, size, seed = job
    X, space = documents[name].X, documents[name].space
    with _libraries.limit(limits=1):  # again, as OpenMP keeps a limit for each thread
        if grouper.method == "graph":
            return fit_graph_topics(documents[name], size, seed, exact=grouper.size is not None)
        return fit_grouping(X, grouper, size, seed) if space is X else group_vectors(space, X, grouper, size, seed)


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads in BLAS or OpenMP change the order of sums, and k-means can turn that into other clusters."""
    with _libraries.limit(limits=1), warnings.catch_warnings():
        # NMF stops after a set number of passes, and repeated documents can leave a cluster empty.
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
