"""The search stage of a supervised study."""

import csv
import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from wordlab.metrics.predictions import Output, Predictions
from wordlab.metrics.table import default_metric, score
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import write_json
from wordlab.runtime.rounding import rounded
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.model.blend import PARTS
from wordlab.tasks.supervised.params.candidate import Candidate
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.choice import Choice, choose, uncalibrated
from wordlab.tasks.supervised.selection.grid import GridScores
from wordlab.tasks.supervised.splits.study_folds import find_copies, study_folds
from wordlab.tasks.supervised.targets import Targets


def search(study: Study[SupervisedStudy], out: Path) -> None:
    """Write the choice, every candidate's score, and our model's out-of-fold predictions."""
    with ExitStack() as until_done:
        _search(study, out, until_done)


def counted_candidates(study: Study[SupervisedStudy]) -> list[Candidate]:
    """The candidates that this profile runs. search.json refers to them by their place in this list."""
    return [each for each in study.params.candidates() if all(map(study.counted, each.views))]


def _search(study: Study[SupervisedStudy], out: Path, until_done: ExitStack) -> None:
    candidates = counted_candidates(study)
    if not candidates:
        raise WordlabError(f"Every candidate of {study.name} uses a view that this profile leaves out. Add another.")
    problem = Problem.of(study, candidates)
    targets, settings = problem.targets, study.params.search
    metric = settings.metric or default_metric(targets.kind)
    y, nested = targets.y[targets.train], not len(targets.test)

    every_copy = find_copies(study)
    np.save(out / "duplicates.npy", every_copy)
    copies = every_copy if len(y) == len(every_copy) else find_copies(study, targets.train)

    def choose_without(grid: GridScores, fold: int) -> Choice:
        scores = {number: grid.out_of_fold(number, fold) for number in grid.usable}
        return choose(candidates, scores, y[grid.folds != fold], targets.kind, metric, settings.members)

    def nested_output(grid: GridScores) -> Output:
        answers = []
        for fold in range(grid.count):
            inner = choose_without(grid, fold)
            answers.append(Output(*inner.blend.answer([grid.of_fold(number, fold) for number in inner.members])))
        return Output.from_folds(answers, grid.folds)

    def save(name: str, grid: GridScores, output: Output, grouped: bool) -> None:
        split: Any = "grouped" if grouped else "random"
        found = Predictions(targets.kind, targets.classes, split, targets.train, y, grid.folds, {"ours": output})
        found.save(out / name)

    grid = GridScores(problem, candidates, study_folds(study, targets, copies, grouped=True), nested, until_done)
    choice = choose_without(grid, -1)
    if nested:
        output = nested_output(grid)
    else:
        output = Output(*choice.blend.answer([grid.out_of_fold(number) for number in choice.members]))
    save("folds", grid, output, grouped=targets.groups is not None)
    _write_candidates(out / "candidates.csv", candidates, grid, choice, targets, metric)
    chosen = {
        "metric": metric,
        "folds": grid.count,
        "winner": choice.winner,
        "numbers": choice.members,
        "members": [candidates[number].model_dump(exclude_defaults=True) for number in choice.members],
        "blend": {part: getattr(choice.blend, part).tolist() for part in PARTS},
    }
    write_json(out / "search.json", chosen)
    if settings.compare_random and nested and targets.groups is not None:
        grid = GridScores(problem, candidates, study_folds(study, targets, copies, grouped=False), nested, until_done)
        save("random", grid, nested_output(grid), grouped=False)


def _write_candidates(
    path: Path,
    candidates: Sequence[Candidate],
    grid: GridScores,
    choice: Choice,
    targets: Targets,
    metric: str,
) -> None:
    y, shares = targets.y[targets.train], dict(zip(choice.members, choice.shares, strict=True))
    values = [
        {key: value if isinstance(value, str) else json.dumps(value) for key, value in each if each.reads(key)}
        for each in candidates
    ]
    varied = [key for key in Candidate.model_fields if len({each[key] for each in values if key in each}) > 1]

    def mark(y_true: np.ndarray, scores: np.ndarray) -> float:
        return score(metric, targets.kind, y_true, uncalibrated(targets.kind, scores))

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["candidate", "score", "std", "weight", *varied])
        for number, settings in enumerate(values):
            marks: list[Any] = [None, None]
            if number in grid.usable:
                by_fold = [mark(y[grid.folds == fold], grid.of_fold(number, fold)) for fold in range(grid.count)]
                defined = [value for value in by_fold if value == value] or [np.nan]
                marks = [mark(y, grid.out_of_fold(number)), np.std(defined)]
            shown = [settings.get(key) for key in varied]
            writer.writerow([number, *rounded([*marks, shares.get(number, 0.0)]), *shown])
