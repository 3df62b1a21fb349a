"""Search and training for topics and clusters. No label is read here, and no fit is made twice."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from wordlab.features.weighting import TermWeighter
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json, write_json
from wordlab.runtime.progress import track
from wordlab.runtime.rounding import rounded
from wordlab.runtime.workers import distributed_map
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.grouping import Grouping, fit_grouping
from wordlab.tasks.unsupervised.params.study import Grouper, GroupingStudy

FORMAT = 1
# The sweep skips a number of groups that would leave fewer documents than this to each.
DOCUMENTS_PER_GROUP = 3

AnyStudy = Study[GroupingStudy[Any]]
Quality = Callable[[csr_matrix, Sequence[Grouping]], list[dict[str, float]]]
Job = tuple[str, Grouper, int, int]  # a system's name and method, a number of groups, a seed
_libraries = ThreadpoolController()


@dataclass
class Features:
    X: csr_matrix
    terms: np.ndarray
    idf: np.ndarray

    @property
    def documents(self) -> int:
        """Those that hold a term."""
        return int(np.count_nonzero(np.diff(self.X.indptr)))


def features(study: AnyStudy, grouper: Grouper) -> Features:
    if not study.counted(grouper.view):
        raise WordlabError(f"This profile does not count view '{grouper.view}'. Remove that view's profile key.")
    counts, groups = study.counts(grouper.view), None
    if grouper.min_groups > 1:
        rows = study.corpus.rows
        groups = pc.coalesce(rows["group"], rows["id"]).to_numpy()
    weigher = TermWeighter.fit(counts, None, grouper, groups)
    X = weigher.transform(counts.matrix)
    X.eliminate_zeros()  # the textbook idf of a term in every document
    return Features(X, counts.terms.take(weigher.columns).to_numpy(zero_copy_only=False), weigher.idf)


def systems(study: AnyStudy) -> dict[str, Grouper]:
    return {"ours": study.params.model, **study.params.recipes}


def sweep(study: AnyStudy, out: Path, quality: Quality, merit: Callable[[dict[str, float]], float]) -> None:
    """Fits each number of groups. The model's own number is chosen if it has one, else the best by `merit`."""
    model = study.params.model
    found = features(study, model)
    most = min(found.documents // DOCUMENTS_PER_GROUP, len(found.terms))
    sizes = {size for size in study.params.sweep if size <= most}
    if model.size:
        sizes.add(_checked(study, "model", found, model.size))
    if not sizes:
        raise _too_few(study, "search", found, min(study.params.sweep))
    tried = sorted(sizes)
    groupings = _fit_all([("ours", model, size, model.seed) for size in tried], {"ours": found.X})
    for size, grouping in zip(tried, groupings, strict=True):
        grouping.save(out / f"{size}.npz")
    scores = quality(found.X, groupings)
    best = np.nan_to_num(np.array(rounded([merit(score) for score in scores]), float), nan=-np.inf).argmax()
    write_json(out / "search.json", {"chosen": model.size or tried[best], "sizes": tried, "scores": rounded(scores)})


def train(study: AnyStudy, model_out: Path, out: Path) -> None:
    """Fits the model from its other seeds, and each recipe. The saved model is the one from the first seed."""
    model, chosen = study.params.model, read_json(study.paths.search / "search.json")["chosen"]
    found = {name: features(study, grouper) for name, grouper in systems(study).items()}
    jobs = [
        (name, grouper, _checked(study, f"recipes.{name}", found[name], grouper.size or chosen), seed)
        for name, grouper in systems(study).items()
        for seed in grouper.seed_list
    ][1:]  # the search made the first
    groupings = _fit_all(jobs, {name: each.X for name, each in found.items()})
    for (name, _, _, seed), grouping in zip(jobs, groupings, strict=True):
        grouping.save(out / f"{name}.{seed}.npz")
    first = Grouping.load(study.paths.search / f"{chosen}.npz")
    first.save(out / f"ours.{model.seed}.npz")
    about = {
        "format": FORMAT,
        "task": study.params.task,
        "cleaning": study.corpus.about.cleaning,
        "view": study.params.views[model.view].model_dump(mode="json"),
        "model": model.model_dump(mode="json"),
        "terms": found["ours"].terms.tolist(),
    }
    write_json(model_out / "model.json", about)
    np.savez(model_out / "arrays.npz", allow_pickle=False, weights=first.weights, idf=found["ours"].idf)


def _checked(study: AnyStudy, key: str, found: Features, size: int) -> int:
    if size >= found.documents or size > len(found.terms):
        raise _too_few(study, key, found, size)
    return size


def _too_few(study: AnyStudy, key: str, found: Features, size: int) -> WordlabError:
    return WordlabError(
        f"studies.{study.name}.{key}: {found.documents:,} documents with {len(found.terms):,} terms are too few for "
        f"{size} {study.params.task}. Add documents, ask for fewer {study.params.task}, or keep more terms "
        "(lower min_df, raise max_df)."
    )


def _fit_all(jobs: list[Job], matrices: dict[str, csr_matrix]) -> list[Grouping]:
    # scikit-learn's LDA takes the interpreter's lock for every document, and beside another thread both crawl.
    alone = [job for job in jobs if job[1].method == "sklearn_lda"]
    together = [job for job in jobs if job not in alone]
    with one_thread():
        fitted = chain(distributed_map(_fit, together, matrices), (_fit(job, matrices) for job in alone))
        found = dict(zip(together + alone, track(fitted, "Grouping", len(jobs)), strict=True))
    return [found[job] for job in jobs]


def _fit(job: Job, matrices: dict[str, csr_matrix]) -> Grouping:
    name, grouper, size, seed = job
    with _libraries.limit(limits=1):  # again, as OpenMP keeps a limit for each thread
        return fit_grouping(matrices[name], grouper, size, seed)


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads in BLAS or OpenMP change the order of sums, and k-means can turn that into other clusters."""
    with _libraries.limit(limits=1), warnings.catch_warnings():
        # NMF stops after a set number of passes, and repeated documents can leave a cluster empty.
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
