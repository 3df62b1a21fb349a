"""A study's folds: which training rows must stay together, and in what order they are cut."""

import numpy as np
import pyarrow.compute as pc

from wordlab.features.counts import Counts
from wordlab.features.weighting import frequencies
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.splits.duplicates import clusters
from wordlab.tasks.supervised.splits.folds import assign_folds, join
from wordlab.tasks.supervised.targets import Targets


def find_copies(study: Study[SupervisedStudy], rows: np.ndarray | None = None) -> np.ndarray:
    """A number shared by exact and near copies, judged on the main view. Given `rows`, it sees no others."""
    name = study.main_view
    counts = study.counts(name)
    if rows is not None and len(rows) < counts.matrix.shape[0]:
        kept = np.flatnonzero(frequencies(counts.matrix, rows)[0] >= study.params.views[name].min_df)
        counts = Counts(counts.matrix[rows][:, kept], counts.terms[: len(kept)])  # only the matrix is compared
    return clusters(counts, study.params.search.duplicates)


def study_folds(study: Study[SupervisedStudy], targets: Targets, copies: np.ndarray, grouped: bool) -> np.ndarray:
    """A fold for each training row. `copies` numbers those rows."""
    search, rows = study.params.search, targets.train
    units = copies if search.keep_copies_together else np.arange(len(rows))
    order = None
    if grouped and targets.groups is not None:
        units = join(units, targets.groups[rows])
    if grouped and search.order_by:
        table = study.corpus.rows
        if search.order_by not in table.column_names:
            raise WordlabError(
                f"studies.{study.name}.search.order_by: The corpus has no column '{search.order_by}'. "
                f"{choices(search.order_by, table.column_names)}"
            )
        order = np.from_dlpack(pc.rank(table[search.order_by], tiebreaker="dense"))[rows]
    folds = assign_folds(targets.y[rows], units, search.folds, search.seed, order)
    if folds.max(initial=0) < 2:
        raise WordlabError(
            f"Study {study.name} cannot be cut into three folds: its {len(rows):,} training rows form "
            f"{len(np.unique(units)):,} sets that must stay together (a group, or copies of a text). Add texts, "
            "drop the group column, or set search.keep_copies_together: false."
        )
    return folds
