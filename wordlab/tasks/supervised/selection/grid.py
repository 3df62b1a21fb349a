"""Scores every candidate on rows that it was not fitted on."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

import numpy as np

from wordlab.features.weighting import EmptyVocabulary
from wordlab.params.features import Weighting
from wordlab.runtime.files import atomic
from wordlab.runtime.progress import track
from wordlab.runtime.workers import distributed_map
from wordlab.tasks.supervised.model.member import as_outputs
from wordlab.tasks.supervised.params.candidate import Candidate
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.checkpoints import checkpoints

Held = tuple[int, ...]  # the folds that a fit leaves out


class GridScores:
    """Held-out scores of each candidate.

    Nested cross-validation fits without outer fold i and inner fold j. When the inner folds are the other
    outer folds, that one fit also serves outer j and inner i: 15 fits for five folds, not 30.
    """

    def __init__(
        self, problem: Problem, candidates: Sequence[Candidate], folds: np.ndarray, nested: bool, until: ExitStack
    ) -> None:
        """Finished fits are kept on disk until `until` closes without an error."""
        self.folds, self.count = folds, int(folds.max()) + 1
        held = [out for size in range(1, 2 + nested) for out in combinations(range(self.count), size)]
        sharing: dict[Weighting, list[int]] = {}
        for number, candidate in enumerate(candidates):
            sharing.setdefault(candidate.weighting, []).append(number)
        tasks = [(numbers, out) for numbers in sharing.values() for out in held]

        targets = problem.targets
        inputs = [folds, targets.y, targets.train, *([] if targets.groups is None else [targets.groups])]
        inputs += [
            part for matrix in problem.matrices.values() for part in (matrix.indptr, matrix.indices, matrix.data)
        ]
        self._scores: dict[tuple[int, Held], np.ndarray] = {}
        failures: list[str] = []
        folder = until.enter_context(checkpoints(repr((candidates, problem.floors, nested)), inputs))
        waiting = [task for task in tasks if not _file(folder, *task).exists()]
        results = distributed_map(_score, waiting, problem, candidates, folds)
        for task, result in zip(waiting, track(results, "Searching", len(waiting)), strict=True):
            if isinstance(result, str):
                failures.append(result)
                continue
            with atomic(_file(folder, *task)) as partial:
                np.save(partial, result)
        for numbers, out in tasks:
            if (file := _file(folder, numbers, out)).exists():
                self._scores.update(zip(((number, out) for number in numbers), np.load(file), strict=True))
        # A candidate whose filters leave no term in some fold drops out, unless they all do.
        self.usable = [n for n in range(len(candidates)) if all((n, out) in self._scores for out in held)]
        if not self.usable:
            raise EmptyVocabulary(failures[0])

    def of_fold(self, candidate: int, fold: int) -> np.ndarray:
        return self._scores[candidate, (fold,)]

    def out_of_fold(self, candidate: int, without: int = -1) -> np.ndarray:
        """A score for each row outside fold `without`, from fits that saw neither the row nor that fold."""
        first = self.of_fold(candidate, 0)
        scores = np.empty((len(self.folds), first.shape[1]), first.dtype)
        for fold in set(range(self.count)) - {without}:
            out = tuple(sorted({fold, without} - {-1}))
            scores[self.folds == fold] = self._scores[candidate, out][self.folds[np.isin(self.folds, out)] == fold]
        return scores[self.folds != without]


def _file(folder: Path, numbers: list[int], out: Held) -> Path:
    return folder / f"{numbers[0]}-{'-'.join(map(str, out))}.npy"


def _score(
    task: tuple[list[int], Held], problem: Problem, candidates: Sequence[Candidate], folds: np.ndarray
) -> np.ndarray | str:
    numbers, out = task
    rows, held = problem.targets.train, np.isin(folds, out)
    try:
        scores = problem.score([candidates[number] for number in numbers], rows[~held], rows[held])
    except EmptyVocabulary as error:
        return str(error)
    kind = problem.targets.kind
    # Single precision cannot tell apart targets that lie far from zero, such as timestamps.
    precision = np.float64 if kind == "regression" else np.float32
    return np.array([as_outputs(found, kind == "binary") for found in scores], precision)
