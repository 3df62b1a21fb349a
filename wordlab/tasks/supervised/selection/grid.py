"""Scores every candidate on rows that it was not fitted on."""

from collections.abc import Sequence
from copy import copy
from itertools import combinations
from typing import Self

import numpy as np

from wordlab.features.weighting import EmptyVocabulary
from wordlab.metrics.output import in_row_order
from wordlab.model.candidate import Candidate
from wordlab.tasks.supervised.fits import Fitter, Scores, Split
from wordlab.tasks.supervised.problem import Problem

LeftOut = tuple[int, ...]  # the folds that a fit does not see, in rising order


class GridScores:
    """Held-out scores of each candidate. `folds` has a fold for each training row.

    Nested cross-validation fits without outer fold i and inner fold j. When the inner folds are the other
    outer folds, that one fit also serves outer j and inner i: 15 fits for five folds, not 30.
    """

    def __init__(self, problem: Problem, candidates: Sequence[Candidate], folds: np.ndarray, nested: bool) -> None:
        self.folds, self.count = folds, int(folds.max()) + 1
        self._target = problem.targets.target
        left_out = [out for size in ((1, 2) if nested else (1,)) for out in combinations(range(self.count), size)]
        rows = problem.targets.train
        splits = [Split(rows[~self._in(out)], rows[self._in(out)]) for out in left_out]
        results = Fitter(problem).scores(candidates, splits, "Searching", tolerated=(EmptyVocabulary,))

        # A candidate whose filters leave no term in some fold drops out, unless they all do.
        self._scores: dict[int, dict[LeftOut, Scores]] = {}
        for number, outcomes in enumerate(results):
            fitted = {out: scores for out, scores in zip(left_out, outcomes, strict=True) if isinstance(scores, Scores)}
            if len(fitted) == len(left_out):
                self._scores[number] = fitted
        self.usable = list(self._scores)
        if not self.usable:
            raise next(outcome for outcome in results[0] if isinstance(outcome, EmptyVocabulary))

    def among(self, candidates: Sequence[int]) -> Self:
        """The scores of these candidates alone, numbered in this order."""
        part = copy(self)
        part._scores = {new: self._scores[old] for new, old in enumerate(candidates) if old in self._scores}
        part.usable = list(part._scores)
        return part

    def of_fold(self, candidate: int, fold: int, without: int = -1) -> np.ndarray:
        """The outputs for the rows of `fold`, from the fit that saw neither it nor fold `without`."""
        out = (fold,) if without < 0 else tuple(sorted((fold, without)))
        scores = self._scores[candidate][out].expand()
        fold_of_each_score = self.folds[self._in(out)]
        outputs = self._target.as_outputs(scores[fold_of_each_score == fold])
        return outputs.astype(np.float64 if self._target.numeric else np.float32, copy=False)

    def out_of_fold(self, candidate: int, without: int = -1) -> np.ndarray:
        """The outputs for each row outside fold `without`, from fits that saw neither the row nor that fold."""
        others = [fold for fold in range(self.count) if fold != without]
        by_fold = [self.of_fold(candidate, fold, without) for fold in others]
        return in_row_order(by_fold, self.folds[self.folds != without])

    def _in(self, folds: LeftOut) -> np.ndarray:
        """True for the rows of one fold, or of two."""
        return (self.folds == folds[0]) | (self.folds == folds[-1])
