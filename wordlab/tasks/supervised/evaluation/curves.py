"""Learning curves: how the score grows with the number of training texts."""

from collections.abc import Iterator, Sequence
from importlib import import_module

import numpy as np
import pandas as pd

from wordlab.metrics.output import Output
from wordlab.metrics.table import score
from wordlab.model.blend import Blend
from wordlab.model.candidate import Candidate
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.curve_samples import Sample, curve_samples
from wordlab.tasks.supervised.fits import Fitter, Scores
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.recipe_scores import counted_recipes
from wordlab.tasks.supervised.search_result import SearchResult
from wordlab.tasks.supervised.selection.search import counted_candidates
from wordlab.tasks.supervised.targets import Targets
from wordlab.tasks.supervised.train import training_evidence

DRAWN_PARTS = ("train", "validation")
Point = tuple[str, int, str, float]  # system, size, part and score


def learning_curves(study: Study[SupervisedStudy], searched: SearchResult) -> pd.DataFrame:
    """For our model, which is the blend of the chosen members, and for each recipe, on the training rows' folds."""
    settings, metric, grid = study.params.evaluate, searched.chosen["metric"], counted_candidates(study)
    members, recipes = [grid[number] for number in searched.chosen["numbers"]], counted_recipes(study)
    fitter = Fitter(Problem.of(study, [*members, *recipes.values()]))
    targets = fitter.problem.targets
    units = training_evidence(searched, targets).units
    samples = curve_samples(targets, searched.out_of_fold.folds, units, settings.curve, settings.seed)
    points = [*blend_points(fitter, members, samples, metric), *candidate_points(fitter, recipes, samples, metric)]
    table = pd.DataFrame(points, columns=["system", "size", "part", "value"]).dropna()
    grouped = table.groupby(["system", "size", "part"], sort=False)["value"]
    return pd.DataFrame({"mean": grouped.mean(), "std": grouped.std(ddof=0), "metric": metric}).reset_index()


def candidate_points(
    fitter: Fitter, systems: dict[str, Candidate], samples: Sequence[Sample], metric: str
) -> Iterator[Point]:
    """The scores of systems that are each one candidate."""
    targets = fitter.problem.targets
    for name, fitted in zip(systems, _fit(fitter, list(systems.values()), samples), strict=True):
        for sample, scores in fitted.items():
            by_part = sample.by_part(scores.expand())
            outputs = {part: Output(*targets.target.decide(own)) for part, own in by_part.items()}
            yield from _points(name, sample, outputs, targets, metric)


def blend_points(fitter: Fitter, members: list[Candidate], samples: Sequence[Sample], metric: str) -> Iterator[Point]:
    """The scores of `ours`. Its weights are fitted anew at each size, on rows outside the fold that is scored."""
    targets = fitter.problem.targets
    weighed = list(dict.fromkeys(sample.lender or sample for sample in samples))
    fitted = _fit(fitter, members, list(dict.fromkeys([*samples, *weighed])))

    def member_outputs(sample: Sample) -> dict[str, list[np.ndarray]]:
        by_member = [sample.by_part(targets.target.as_outputs(own[sample].expand())) for own in fitted]
        return {part: [own[part] for own in by_member] for part in sample.parts}

    complete = set(fitted[0]).intersection(*fitted)
    import_module("scipy.optimize")  # loads SciPy's own BLAS, which can be limited only once it is there
    with one_blas_thread():
        blends = {
            sample: _weigh(targets, member_outputs(sample)["weighing"], sample.parts["weighing"])
            for sample in weighed
            if sample in complete
        }
    for sample in samples:
        if sample in complete and (blend := blends.get(sample.lender or sample)):
            outputs = {part: Output(*blend.answer(own)) for part, own in member_outputs(sample).items()}
            yield from _points("ours", sample, outputs, targets, metric)


def _fit(fitter: Fitter, candidates: list[Candidate], samples: Sequence[Sample]) -> list[dict[Sample, Scores]]:
    """Each candidate's scores by sample. One that is too small for a min_df or the user's estimator is left out."""
    splits = [sample.split for sample in samples]
    return [
        {sample: scores for sample, scores in zip(samples, outcomes, strict=True) if isinstance(scores, Scores)}
        for outcomes in fitter.scores(candidates, splits, "Learning curves", tolerated=(WordlabError,))
    ]


def _weigh(targets: Targets, member_outputs: list[np.ndarray], rows: np.ndarray) -> Blend:
    blend = Blend.weigh(targets.kind, member_outputs, targets.y[rows])
    # Only with several labels does calibration change an answer.
    return blend.calibrate(member_outputs, targets.y[rows]) if targets.target.is_multilabel else blend


def _points(system: str, sample: Sample, outputs: dict[str, Output], targets: Targets, metric: str) -> Iterator[Point]:
    for part in filter(outputs.__contains__, DRAWN_PARTS):
        yield system, sample.size, part, score(metric, targets.kind, targets.y[sample.parts[part]], outputs[part])
