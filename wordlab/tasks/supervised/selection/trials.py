"""Scores variants of a study on the search's own folds, each against the present setting. No test row is scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wordlab.features.view_kinds import Encoded, kind_of
from wordlab.metrics.intervals import Bootstrap, Paired
from wordlab.metrics.table import METRICS, score
from wordlab.model.candidate import Candidate
from wordlab.params.base import Profile
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.cross_validation import CrossValidation
from wordlab.tasks.supervised.selection.grid import GridScores
from wordlab.tasks.supervised.selection.variants import Variant
from wordlab.tasks.supervised.splits.study_folds import Splitter
from wordlab.tasks.supervised.targets import Targets


@dataclass
class Trial:
    changes: dict[str, Any]  # empty for the present setting
    score: float | None  # None if no candidate has a term left
    against_present: Paired | None = None


@dataclass
class Trials:
    study: str
    metric: str
    rows: int
    folds: int
    trials: list[Trial]  # best first; at a tie, the present setting

    @property
    def winner(self) -> Trial:
        return self.trials[0]


def run_trials(study: Study[SupervisedStudy], variants: Sequence[Variant], profile: Profile) -> Trials:
    splitter = Splitter(study, Targets.of(study))
    settings = [study.params, *(variant.params for variant in variants)]
    present, *others = _validations(study, settings, splitter, profile)
    if present is None:
        raise WordlabError(f"No candidate of {study.name} has a term left. Lower min_df in params.yaml.")
    evaluate = study.params.evaluate
    bootstrap = Bootstrap(present.predictions(grouped=True), splitter.units(), evaluate.resamples, evaluate.seed)
    trials = [Trial({}, _score(present))]
    for variant, validation in track(zip(variants, others, strict=True), "Blending", len(variants)):
        if validation is None:
            trials.append(Trial(variant.changes, None))
        else:
            test = bootstrap.paired(present.metric, validation.output, present.output, present.folds)
            trials.append(Trial(variant.changes, _score(validation), test))
    gain = METRICS[present.metric].gain
    trials.sort(key=lambda trial: (trial.score is None, -gain(trial.score or 0)))
    return Trials(study.name, present.metric, len(present.y), present.grid.count, trials)


def _score(validation: CrossValidation) -> float:
    return score(validation.metric, validation.targets.kind, validation.y, validation.output, folds=validation.folds)


def _validations(
    study: Study[SupervisedStudy], settings: Sequence[SupervisedStudy], splitter: Splitter, profile: Profile
) -> Iterator[CrossValidation | None]:
    """Settings with the same views share one grid, so that a candidate which several have is fitted once."""
    folds, targets, encoded = splitter.folds(), splitter.targets, dict[ViewParams, Encoded]()
    candidates = [_candidates(params, profile) for params in settings]
    grids: dict[str, tuple[Problem, list[str], GridScores]] = {}
    for params, own in zip(settings, candidates, strict=True):
        if (name := repr(params.views)) not in grids:
            sharing = (each for other, each in zip(settings, candidates, strict=True) if other.views == params.views)
            union = {candidate.effective: candidate for each in sharing for candidate in each}
            views = {view: params.views[view] for candidate in union.values() for view in candidate.views}
            # From the texts, since what vectorize left may be of other settings.
            for view in set(views.values()) - encoded.keys():
                encoded[view] = kind_of(view).encode(study.corpus.batches(view.column), view)
            varied = Study(study.name, params, study.corpus, {view: encoded[views[view]] for view in views})
            problem = Problem.of(varied, union.values())
            grids[name] = problem, list(union), GridScores(problem, list(union.values()), folds, not len(targets.test))
        problem, order, grid = grids[name]
        part = grid.among([order.index(candidate.effective) for candidate in own])
        yield CrossValidation(problem, own, folds, params.search, part) if part.usable else None


def _candidates(params: SupervisedStudy, profile: Profile) -> list[Candidate]:
    used = {name for name, view in params.views.items() if view.profile in (None, profile)}
    if candidates := [candidate for candidate in params.candidates() if used.issuperset(candidate.views)]:
        return candidates
    raise WordlabError("Every candidate uses a view that this profile leaves out. Try another view.")
