"""What a supervised study predicts, and which rows it may learn from."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordlab.corpora.limits import MAX_CLASSES
from wordlab.corpora.table import MEASURES
from wordlab.metrics.target_kinds import TARGET_KINDS, Kind, TargetKind
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy


@dataclass
class Targets:
    kind: Kind
    classes: list[str]  # those of the training rows
    unseen: list[str]  # those that only test rows have; their numbers follow on
    y: np.ndarray  # for every row: a class number (-1 for none), a 0/1 column for each label, or a target
    groups: np.ndarray | None  # a number for every row; a row without a group has its own
    train: np.ndarray
    test: np.ndarray  # empty when the corpus has no given split
    score: np.ndarray
    # Training rows that teach the model but must not measure it, since they were picked for being hard.
    unrepresentative: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    def measuring(self, rows: np.ndarray) -> np.ndarray:
        """For each of these rows, whether it may count in a score or set a rule's threshold."""
        return ~np.isin(rows, self.unrepresentative)

    @property
    def outputs(self) -> int:
        return self.target.outputs(len(self.classes))

    @property
    def target(self) -> TargetKind:
        return TARGET_KINDS[self.kind]

    @classmethod
    def of(cls, study: Study[SupervisedStudy]) -> Self:
        rows = study.corpus.rows
        split, names = _codes(rows["split"])
        test, score = (split == names.index(name) if name in names else split < -1 for name in ("test", "score"))
        train = ~test & ~score
        kind: Kind
        classes: list[str]
        unseen: list[str]
        if study.params.task == "regress":
            kind, classes, unseen, y = "regression", [], [], _numbers(study)
            known = ~np.isnan(y)
        else:
            kind, classes, unseen, y = _labels(study, train)
            known = y >= 0 if y.ndim == 1 else np.ones(len(y), bool)
        groups = _codes(rows["group"])[0]
        alone = groups < 0
        groups[alone] = groups.max() + 1 + np.arange(alone.sum())
        measures = rows[MEASURES].to_numpy() if MEASURES in rows.column_names else np.ones(len(y), bool)
        masks = train & known, test & known, score | ~known, train & known & ~measures
        parts = (np.flatnonzero(mask) for mask in masks)
        return cls(kind, classes, unseen, y, None if alone.all() else groups, *parts)


def _codes(column: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """A number for each value, -1 for a missing one, and the values."""
    encoded = pc.dictionary_encode(column).combine_chunks()
    return encoded.indices.fill_null(-1).to_numpy().astype(np.int64), encoded.dictionary.to_pylist()


def _numbers(study: Study[SupervisedStudy]) -> np.ndarray:
    y = study.corpus.rows["target"].to_numpy()
    if np.isnan(y).all():
        raise WordlabError(f"Study {study.name} has task: regress, but its corpus has no target. Name that column.")
    if not study.params.model.log_target:
        return y
    if np.nanmin(y) <= -1:
        raise WordlabError(
            f"studies.{study.name}.model.log_target takes log(1 + target), but one target is {np.nanmin(y):g}. "
            "Set it to false."
        )
    return np.log1p(y)


def _labels(study: Study[SupervisedStudy], train: np.ndarray) -> tuple[Kind, list[str], list[str], np.ndarray]:
    about, column = study.corpus.about, study.corpus.rows["labels"].combine_chunks()
    owners = pc.list_parent_indices(column).to_numpy().astype(np.int64)
    codes, names = _codes(pa.chunked_array([column.flatten()]))
    learnt = {names[code] for code in np.unique(codes[train[owners]])}
    if len(learnt) < (1 if about.multilabel else 2):
        present = f"only the class '{min(learnt)}'" if learnt else "no labels"
        raise WordlabError(
            f"The training rows of study {study.name} have {present}; a classifier needs two. "
            f"Label more texts (wordlab label {study.name}), or check which column holds the labels."
        )
    if len(names) > MAX_CLASSES:
        raise WordlabError(
            f"Study {study.name} has {len(names):,} classes; the limit is {MAX_CLASSES:,}. "
            "Check which column holds the labels. For a number, use a target column."
        )
    classes = [name for name in about.classes if name in names] + sorted(set(names) - set(about.classes))
    classes.sort(key=lambda name: name not in learnt)
    codes = np.array([classes.index(name) for name in names])[codes]
    if about.multilabel:
        columns = np.zeros((len(column), len(classes)), np.int8)
        columns[owners, codes] = 1
        return "multilabel", classes, [], columns
    y = np.full(len(column), -1)
    y[owners] = codes
    return "binary" if len(learnt) == 2 else "multiclass", classes[: len(learnt)], classes[len(learnt) :], y
