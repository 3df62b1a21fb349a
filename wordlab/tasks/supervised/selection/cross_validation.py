"""Chooses a model from candidates on the training rows, and says how that choice does on rows it has not seen."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log
from typing import Literal

import numpy as np

from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import REPORTED, default_metric, score
from wordlab.model.candidate import Candidate
from wordlab.runtime.rounding import rounded
from wordlab.tasks.supervised.params.study import Search
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.choice import Choice, choose
from wordlab.tasks.supervised.selection.grid import GridScores

NO_FOLD = -1


class CrossValidation:
    """Reads no test row. Without test rows it is nested: each fold is answered by a choice that never saw it."""

    def __init__(
        self,
        problem: Problem,
        candidates: Sequence[Candidate],
        folds: np.ndarray,
        settings: Search,
        grid: GridScores | None = None,
    ) -> None:
        """`grid` holds these candidates' scores on these folds, if the caller has them already."""
        self.targets, self.candidates, self.folds, self.settings = problem.targets, candidates, folds, settings
        self.metric = settings.metric or default_metric(self.targets.kind)
        self.y = self.targets.y[self.targets.train]
        self.nested = not len(self.targets.test)
        self.grid = grid or GridScores(problem, candidates, folds, self.nested)

    @cached_property
    def choice(self) -> Choice:
        """Made on all training rows."""
        return self._choose(without=NO_FOLD)

    @cached_property
    def output(self) -> Output:
        """Our model's answer for each training row."""
        return self._answers(also_without=[NO_FOLD] * self.grid.count)

    def predictions(self, grouped: bool) -> Predictions:
        targets, systems = self.targets, {"ours": self.output}
        metrics = dict.fromkeys([self.metric, *REPORTED[targets.kind]])
        gains = rounded(self._learning_gains(metrics)) if self.nested else {}
        split: Literal["grouped", "random"] = "grouped" if grouped else "random"
        return Predictions(targets.kind, targets.classes, split, targets.train, self.y, self.folds, systems, gains)

    def _learning_gains(self, metrics: Iterable[str]) -> dict[str, float]:
        """How each metric is expected to move from the folds' models to one that is fitted on all rows.

        The nested search has also fitted without every pair of folds, which is a second point of the learning
        curve at no cost. The curve is carried on as a straight line in the logarithm of the rows.
        """
        count = self.grid.count

        def measure(output: Output) -> np.ndarray:
            return np.array([score(name, self.targets.kind, self.y, output, folds=self.folds) for name in metrics])

        with_fewer_rows = [measure(self._answers(np.roll(range(count), turn).tolist())) for turn in range(1, count)]
        slopes = (measure(self.output) - np.mean(with_fewer_rows, axis=0)) / log((count - 1) / (count - 2))
        return dict(zip(metrics, np.nan_to_num(slopes * log(count / (count - 1))).tolist(), strict=True))

    def _answers(self, also_without: Sequence[int]) -> Output:
        """Each fold's answers from fits that saw neither it nor its entry in `also_without`."""
        parts = []
        for fold, (choice, other) in enumerate(zip(self.choice_for_each_fold, also_without, strict=True)):
            scores = [self.grid.of_fold(member, fold, other) for member in choice.members]
            parts.append(Output(*choice.blend.answer(scores)))
        return Output.from_folds(parts, self.folds)

    @cached_property
    def choice_for_each_fold(self) -> list[Choice]:
        return [self._choose(without=fold) if self.nested else self.choice for fold in range(self.grid.count)]

    def _choose(self, without: int) -> Choice:
        scores = {number: self.grid.out_of_fold(number, without) for number in self.grid.usable}
        y = self.y[self.folds != without]
        return choose(self.candidates, scores, y, self.targets.kind, self.metric, self.settings.members)
