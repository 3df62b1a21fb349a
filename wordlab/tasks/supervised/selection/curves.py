"""Learning curves: how the score grows with the number of training texts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Output
from wordlab.metrics.table import score
from wordlab.model.candidate import Candidate
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.fits import Fitter, Scores, Split
from wordlab.tasks.supervised.params.evaluate import Curve
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.search_result import SearchResult
from wordlab.tasks.supervised.selection.search import counted_candidates
from wordlab.tasks.supervised.splits.folds import strata
from wordlab.tasks.supervised.targets import Targets
from wordlab.tasks.supervised.train import counted_recipes

SMALLEST_SHARE = 1 / 16
Sample = tuple[np.ndarray, np.ndarray]  # rows to fit, and rows to validate on


def learning_curves(study: Study[SupervisedStudy], searched: SearchResult) -> pd.DataFrame:
    """For the search's best single candidate and each recipe, on the folds of the training rows."""
    chosen, settings = searched.chosen, study.params.evaluate
    systems = {"winner": counted_candidates(study)[chosen["winner"]]} | counted_recipes(study)
    folds = searched.out_of_fold.folds
    problem = Problem.of(study, systems.values())
    samples = _samples(problem.targets, folds, settings.curve, settings.seed)
    scores = curve_scores(problem, systems, samples, chosen["metric"])
    grouped = scores.dropna().groupby(["system", "size", "part"], sort=False)["value"]
    return pd.DataFrame({"mean": grouped.mean(), "std": grouped.std(ddof=0), "metric": chosen["metric"]}).reset_index()


def curve_scores(
    problem: Problem, systems: dict[str, Candidate], samples: Sequence[Sample], metric: str
) -> pd.DataFrame:
    """Each system's score on both parts of each sample."""
    targets, points = problem.targets, []
    splits = [Split(fitting, np.concatenate([fitting, validation])) for fitting, validation in samples]
    # Too few texts for a min_df or for the user's estimator: that curve starts later.
    results = Fitter(problem).scores(list(systems.values()), splits, "Learning curves", tolerated=(WordlabError,))
    for name, outcomes in zip(systems, results, strict=True):
        for (fitting, validation), scores in zip(samples, outcomes, strict=True):
            if not isinstance(scores, Scores):
                continue
            on_fitting, on_validation = np.split(scores.expand(), [len(fitting)])
            for part, rows, own in (("train", fitting, on_fitting), ("validation", validation, on_validation)):
                output = Output(*targets.target.decide(own))
                points.append((name, len(fitting), part, score(metric, targets.kind, targets.y[rows], output)))
    return pd.DataFrame(points, columns=["system", "size", "part", "value"])


def _samples(targets: Targets, folds: np.ndarray, curve: Curve, seed: int) -> list[Sample]:
    """Each repeat holds another fold out, and draws training sets of rising size from the rest."""
    rows, count = targets.train, folds.max() + 1
    largest = min(len(rows) - np.bincount(folds).max(), curve.max_rows)
    smallest = min(max(largest * SMALLEST_SHARE, 2 * len(targets.classes), 2), largest)
    sizes = np.unique(np.geomspace(largest, smallest, curve.points).round().astype(int))
    random, samples = np.random.default_rng(seed), []
    for repeat in range(curve.repeats):
        held = folds == repeat % count
        pool = rows[~held][_balanced_order(targets.y[rows[~held]], random)]
        validation = np.sort(random.permutation(rows[held])[: curve.max_rows])
        samples += [(np.sort(pool[:size]), validation) for size in sizes]
    return samples


def _balanced_order(y: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A shuffle in which every beginning holds the classes in about their proportions, each at least once."""
    shuffled = random.permutation(len(y))
    classes = pd.Series(strata(y)[shuffled])
    position = classes.groupby(classes).cumcount() / classes.map(classes.value_counts())
    return shuffled[np.argsort(position.to_numpy(), kind="stable")]
