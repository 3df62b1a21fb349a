"""Evaluation of a clustering study."""

import numpy as np
import pandas as pd
from sklearn.decomposition import KernelPCA
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from wordlab.estimators.neighbours import nearest
from wordlab.features.view_kinds import Matrix
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.evaluation.systems import Grouped
from wordlab.tasks.unsupervised.features import sample_rows
from wordlab.tasks.unsupervised.fitting import one_thread
from wordlab.tasks.unsupervised.params.clusters import ClustersStudy
from wordlab.tasks.unsupervised.quality import PAIRED_DOCUMENTS, cluster_quality
from wordlab.tasks.unsupervised.results import GroupingResult, SweepResult

HEAT_MAP_DOCUMENTS = 60


def evaluate(study: Study[ClustersStudy], swept: SweepResult, trained: GroupingResult) -> Outcome:
    grouped, settings = Grouped(study, swept, trained, cluster_quality), study.params.evaluate
    outcome, members = grouped.outcome("ari", "silhouette"), grouped.member_table("cluster")
    ours, ids = grouped.systems["ours"], grouped.ids
    X = normalize(ours.features.space)
    rows = sample_rows(X, PAIRED_DOCUMENTS, study.params.model.seed)
    if len(rows) < len(members):
        outcome.metrics["notes"].append(f"The silhouette, map and neighbours use a sample of {len(rows):,} documents.")
    outcome.tables["silhouette"] = grouped.sweep_table("k")
    outcome.word_tables |= {
        "cluster_terms": ours.term_table("cluster", settings.words),
        "map": members.loc[rows, ["id", "cluster"]].reset_index(drop=True).join(_plane(X[rows])),
    }
    if len(members) <= HEAT_MAP_DOCUMENTS:
        outcome.word_tables["similarity"] = _pairs(X[members.index.to_numpy()], members["id"].to_numpy())
    outcome.details |= {
        "members": members.reset_index(drop=True),
        "typical": grouped.typical_table("cluster", settings.typical),
        "neighbours": _neighbours(X, rows, ids, settings.neighbours),
    }
    return outcome


def _plane(X: Matrix) -> pd.DataFrame:
    """The first two principal components, from the documents' products: there are fewer documents than terms."""
    with one_thread():
        places = KernelPCA(2, eigen_solver="dense").fit_transform(X.astype(np.float64))
    return pd.DataFrame(places, columns=["x", "y"])


def _pairs(X: Matrix, ids: np.ndarray) -> pd.DataFrame:
    cosines = safe_sparse_dot(X, X.T, dense_output=True).astype(float)
    return pd.DataFrame({"a": np.repeat(ids, len(ids)), "b": np.tile(ids, len(ids)), "cosine": cosines.ravel()})


def _neighbours(X: Matrix, rows: np.ndarray, ids: np.ndarray, count: int) -> pd.DataFrame:
    cosines = nearest(X[rows], X, count, skip=rows)
    query = np.repeat(np.arange(len(rows)), np.diff(cosines.indptr))
    rank = np.arange(cosines.nnz) - cosines.indptr[query] + 1
    return pd.DataFrame(
        {"id": ids[rows[query]], "rank": rank, "other": ids[cosines.indices], "cosine": cosines.data.astype(float)}
    )
