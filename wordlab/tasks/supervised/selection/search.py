"""The search of a supervised study: which candidates make the model, and how well that choice does."""

import csv
import json
from io import StringIO
from typing import Any

import numpy as np

from wordlab.metrics.output import Output
from wordlab.metrics.table import score
from wordlab.model.candidate import Candidate
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.rounding import rounded
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.search_result import SearchResult
from wordlab.tasks.supervised.selection.cross_validation import CrossValidation
from wordlab.tasks.supervised.selection.ngrams_alone import with_ngrams
from wordlab.tasks.supervised.splits.study_folds import Splitter


def search(study: Study[SupervisedStudy]) -> SearchResult:
    """Cross-validate every candidate on the training rows, and choose the members of the blend."""
    candidates = counted_candidates(study)
    if not candidates:
        raise WordlabError(f"Every candidate of {study.name} uses a view that this profile leaves out. Add another.")
    problem, settings = Problem.of(study, candidates), study.params.search
    splitter, has_groups = Splitter(study, problem.targets), problem.targets.groups is not None
    validation = CrossValidation(problem, candidates, splitter.folds(), settings)
    predictions, ngrams = with_ngrams(problem, validation, validation.predictions(grouped=has_groups))
    at_random = None
    if settings.compare_random and validation.nested and has_groups:
        ungrouped = CrossValidation(problem, candidates, splitter.folds(grouped=False), settings)
        at_random = ungrouped.predictions(grouped=False)
    return SearchResult(
        chosen=_chosen(validation) | ngrams,
        candidates=_candidate_table(validation),
        out_of_fold=predictions,
        at_random=at_random,
        copies=splitter.every_copy,
        training_copies=splitter.training_copies,
    )


def counted_candidates(study: Study[SupervisedStudy]) -> list[Candidate]:
    """The candidates that this profile runs. search.json refers to them by their place in this list."""
    return [each for each in study.params.candidates() if all(map(study.counted, each.views))]


def _chosen(validation: CrossValidation) -> dict[str, Any]:
    choice = validation.choice
    by_fold = [{"numbers": own.members, "blend": own.blend.as_lists()} for own in validation.choice_for_each_fold]
    return {
        "metric": validation.metric,
        "folds": validation.grid.count,
        "winner": choice.winner,
        "numbers": choice.members,
        "members": [_settings(validation.candidates[number]) for number in choice.members],
        "blend": choice.blend.as_lists(),
        "by_fold": by_fold,  # the choice that answered each fold
    }


def _settings(candidate: Candidate) -> dict[str, Any]:
    """Every parameter that bears on the candidate, so that a reader need not know the defaults."""
    return {key: value for key, value in candidate.model_dump(mode="json").items() if candidate.reads(key)}


def _candidate_table(validation: CrossValidation) -> str:
    """A row for each candidate, and a column for each parameter that varies. A cell is empty where it has no effect."""
    weights = dict(zip(validation.choice.members, validation.choice.shares, strict=True))
    cells = [
        {key: value if isinstance(value, str) else json.dumps(value) for key, value in _settings(candidate).items()}
        for candidate in validation.candidates
    ]
    varied = [key for key in Candidate.model_fields if len({row[key] for row in cells if key in row}) > 1]
    with StringIO() as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["candidate", "score", "std", "weight", *varied])
        for number, row in enumerate(cells):
            figures = _score_and_spread(validation, number) if number in validation.grid.usable else [None, None]
            writer.writerow([number, *rounded([*figures, weights.get(number, 0.0)]), *map(row.get, varied)])
        return file.getvalue()


def _score_and_spread(validation: CrossValidation, candidate: int) -> list[Any]:
    """A candidate's score over all folds, and the standard deviation of the folds' own scores."""
    grid, folds, kind = validation.grid, validation.folds, validation.targets.kind

    def measure(rows: np.ndarray | slice, scores: np.ndarray) -> float:
        output = Output(*validation.targets.target.decide(scores))
        return score(validation.metric, kind, validation.y[rows], output, folds=folds[rows])

    by_fold = np.array([measure(folds == fold, grid.of_fold(candidate, fold)) for fold in range(grid.count)])
    spread = np.nan if np.isnan(by_fold).all() else np.nanstd(by_fold)
    return [measure(slice(None), grid.out_of_fold(candidate)), spread]
