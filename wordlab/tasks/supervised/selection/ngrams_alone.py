"""The system `ngrams`: what the same search chooses without its dense views. It shows what an encoder adds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wordlab.features.view_kinds import kind_of
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.model.blend import Blend
from wordlab.model.candidate import Candidate
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.fits import Fitter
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
    candidates, grid = [validation.candidates[number] for number in on_counts], validation.grid.among(on_counts)
    alone = CrossValidation(problem, candidates, validation.folds, validation.settings, grid)
    numbers = [on_counts[place] for place in alone.choice.members]
    predictions = replace(predictions, systems=predictions.systems | {NAME: alone.output})
    return predictions, {NAME: {"numbers": numbers, "blend": alone.choice.blend.as_lists()}}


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
    blend = Blend.from_parts(targets.kind, chosen[NAME]["blend"])
    return {NAME: Output(*blend.answer([targets.target.as_outputs(member.scores(inputs)) for member in members]))}
