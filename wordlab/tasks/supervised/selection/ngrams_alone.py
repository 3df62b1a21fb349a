"""The system `ngrams`: what the same search chooses without its dense views. It shows what an encoder adds."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from wordlab.features.view_kinds import kind_of
from wordlab.metrics.predictions import Output, Predictions
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.fits import Fitter
from wordlab.tasks.supervised.model.blend import PARTS, Blend
from wordlab.tasks.supervised.params.candidate import Candidate
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.cross_validation import CrossValidation

NAME = "ngrams"


def with_ngrams(
    problem: Problem, validation: CrossValidation, predictions: Predictions
) -> tuple[Predictions, dict[str, Any]]:
    """The predictions with this system's beside ours, and what search.json keeps of it. It costs no further fit."""
    on_counts = [
        number
        for number in validation.grid.usable
        if all(kind_of(problem.views[view]).sparse for view in validation.candidates[number].views)
    ]
    if len(on_counts) in (0, len(validation.grid.usable)):
        return predictions, {}
    grid = copy(validation.grid)
    grid.usable = on_counts
    alone = CrossValidation(problem, validation.candidates, validation.folds, validation.settings, grid)
    blend = {part: getattr(alone.choice.blend, part).tolist() for part in PARTS}
    predictions = replace(predictions, systems=predictions.systems | {NAME: alone.output})
    return predictions, {NAME: {"numbers": alone.choice.members, "blend": blend}}


def ngrams_on_test_rows(
    study: Study[SupervisedStudy], grid: Sequence[Candidate], chosen: Mapping[str, Any]
) -> dict[str, Output]:
    """By the system's name, or nothing if the search had no such system. `chosen` is what search.json holds."""
    if NAME not in chosen:
        return {}
    candidates = [grid[number] for number in chosen[NAME]["numbers"]]
    problem = Problem.of(study, candidates)
    targets, inputs = problem.targets, problem.inputs(problem.targets.test)
    members = Fitter(problem).members(candidates, targets.train)
    blend = Blend(targets.kind, **{part: np.array(values) for part, values in chosen[NAME]["blend"].items()})
    return {NAME: Output(*blend.answer([targets.target.as_outputs(member.scores(inputs)) for member in members]))}
