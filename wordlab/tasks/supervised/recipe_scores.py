"""A recipe's answers: from its scores, and for the training rows out of fold."""

from collections.abc import Sequence

import numpy as np

from wordlab.metrics.output import Output
from wordlab.model.blend import Blend
from wordlab.model.candidate import Candidate
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.fits import Fitter, Scores, Split
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.targets import Targets


def counted_recipes(study: Study[SupervisedStudy]) -> dict[str, Candidate]:
    """The recipes that this profile runs."""
    return {name: recipe for name, recipe in study.params.recipes.items() if all(map(study.counted, recipe.views))}


def recipe_output(targets: Targets, recipe: Candidate, scores: np.ndarray) -> Output:
    if recipe.model_kind.probabilities:
        return Output(*Blend.alone(targets.kind, targets.outputs).answer([targets.target.as_outputs(scores)]))
    return Output(*targets.target.decide(scores))


def recipes_out_of_fold(fitter: Fitter, recipes: Sequence[Candidate], folds: np.ndarray) -> list[Output | WordlabError]:
    """Each recipe's answer for every training row, from a fit that did not see the row's fold; or why it has none."""
    targets = fitter.problem.targets
    splits = [Split(targets.train[folds != fold], targets.train[folds == fold]) for fold in range(folds.max() + 1)]
    outputs: list[Output | WordlabError] = []
    for recipe, by_fold in zip(recipes, fitter.scores(recipes, splits, "Recipes", (WordlabError,)), strict=True):
        errors = [each for each in by_fold if isinstance(each, WordlabError)]
        parts = [recipe_output(targets, recipe, each.expand()) for each in by_fold if isinstance(each, Scores)]
        outputs.append(errors[0] if errors else Output.from_folds(parts, folds))
    return outputs
