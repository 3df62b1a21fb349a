"""Scores variants of a study on the search's own folds, each against the present setting. No test row is scored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from wordlab.features.view_kinds import Encoded, kind_of
from wordlab.features.weighting import EmptyVocabulary
from wordlab.metrics.intervals import Bootstrap, Paired
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS, default_metric, score
from wordlab.params.base import Profile
from wordlab.params.changes import OURS
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.fits import Fitter
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.recipe_scores import counted_recipes, recipes_out_of_fold
from wordlab.tasks.supervised.selection.cross_validation import CrossValidation
from wordlab.tasks.supervised.selection.grid import GridScores
from wordlab.tasks.supervised.selection.search import counted_candidates
from wordlab.tasks.supervised.selection.variants import Variant
from wordlab.tasks.supervised.splits.study_folds import Splitter
from wordlab.tasks.supervised.targets import Targets

NO_TERM_LEFT = "No term is left. Lower min_df, or raise max_df."
LEFT_OUT_BY_PROFILE = "It needs a view that this profile leaves out."

# A system's answers for the training rows, out of fold; or the reason why it has none.
Answers = Output | WordlabError


@dataclass
class Trial:
    """One setting, and how it scored."""

    changes: dict[str, object]  # empty for the present setting
    score: float | None  # None if it could not be fitted
    against_present: Paired | None = None
    failure: str | None = None
    others: dict[str, float | None] = field(default_factory=dict)  # the scores of the systems shown beside it


@dataclass
class Trials:
    """Every setting that was tried, ranked by the score of one system: ours, or a recipe."""

    study: str
    system: str
    metric: str
    rows: int
    folds: int
    trials: list[Trial]  # best first; at a tie, the present setting
    hard_rows: int = 0  # those of the rows that were picked for labelling because they were hard

    @property
    def winner(self) -> Trial:
        return self.trials[0]


def run_trials(
    study: Study[SupervisedStudy], variants: Sequence[Variant], profile: Profile, systems: Sequence[str] = (OURS,)
) -> Trials:
    """Rank the variants by the first of `systems`, and score the others beside it.

    `study.views` may be empty, since any view that it lacks is made from the texts.
    """
    settings = _as_studies(study, [study.params, *(variant.params for variant in variants)], profile)
    targets = Targets.of(study)
    splitter = Splitter(settings[0], targets)
    folds, y = splitter.folds(), targets.y[targets.train]
    metric = study.params.search.metric or default_metric(targets.kind)

    def measure(answers: Answers) -> float | None:
        return score(metric, targets.kind, y, answers, folds=folds) if isinstance(answers, Output) else None

    ranked, *beside = systems
    answers = _answers(ranked, settings, folds)
    if isinstance(present := answers[0], WordlabError):
        raise WordlabError(f"The present setting of {study.name} cannot be scored. {present}")
    others = {name: list(map(measure, _answers(name, settings, folds))) for name in beside}
    rows = Predictions(targets.kind, targets.classes, "grouped", targets.train, y, folds, {ranked: present})
    bootstrap = Bootstrap(rows, splitter.units(), study.params.evaluate.resamples, study.params.evaluate.seed)

    trials = []
    for number, (changes, own) in enumerate(zip([{}, *(each.changes for each in variants)], answers, strict=True)):
        trial = Trial(changes, measure(own), others={name: scores[number] for name, scores in others.items()})
        if isinstance(own, WordlabError):
            trial.failure = NO_TERM_LEFT if isinstance(own, EmptyVocabulary) else str(own)
        elif changes:
            trial.against_present = bootstrap.paired(metric, own, present, folds)
        trials.append(trial)
    trials.sort(key=lambda trial: (trial.score is None, -METRICS[metric].gain(trial.score or 0)))
    return Trials(study.name, ranked, metric, len(y), int(folds.max()) + 1, trials, len(targets.unrepresentative))


class _SharedViews(Mapping[str, Encoded]):
    """One setting's views. Each is made when first needed, and serves every setting that has the same view."""

    def __init__(
        self, settings: Mapping[str, ViewParams], original: Study[SupervisedStudy], made: dict[ViewParams, Encoded]
    ) -> None:
        self._settings, self._original, self._made = settings, original, made

    def __contains__(self, name: object) -> bool:
        return name in self._settings

    def __getitem__(self, name: str) -> Encoded:
        view, original = self._settings[name], self._original
        if original.counted(name) and original.params.views[name] == view:
            return original.encoded(name)
        if view not in self._made:
            self._made[view] = kind_of(view).encode(original.corpus.batches(view.column), view)
        return self._made[view]

    def __iter__(self) -> Iterator[str]:
        return iter(self._settings)

    def __len__(self) -> int:
        return len(self._settings)


def _as_studies(
    study: Study[SupervisedStudy], settings: Sequence[SupervisedStudy], profile: Profile
) -> list[Study[SupervisedStudy]]:
    made: dict[ViewParams, Encoded] = {}
    studies = []
    for params in settings:
        views = {name: view for name, view in params.views.items() if view.profile in (None, profile)}
        studies.append(Study(study.name, params, study.corpus, _SharedViews(views, study, made)))
    return studies


def _answers(system: str, settings: Sequence[Study[SupervisedStudy]], folds: np.ndarray) -> list[Answers]:
    """One for each setting. Those with the same views are fitted together, so that what they share is done once."""
    groups: dict[str, list[int]] = {}
    for number, setting in enumerate(settings):
        groups.setdefault(repr(setting.params.views), []).append(number)
    answers: dict[int, Answers] = {}
    for numbers in groups.values():
        group = [settings[number] for number in numbers]
        found = _our_answers(group, folds) if system == OURS else _recipe_answers(system, group, folds)
        answers.update(zip(numbers, found, strict=True))
    return [answers[number] for number in range(len(settings))]


def _our_answers(group: Sequence[Study[SupervisedStudy]], folds: np.ndarray) -> list[Answers]:
    """The study's whole search for each setting, on one grid that holds the candidates of them all."""
    candidates = [counted_candidates(setting) for setting in group]
    if not all(candidates):
        raise WordlabError("Every candidate uses a view that this profile leaves out. Try another view.")
    distinct = {candidate.effective: candidate for own in candidates for candidate in own}
    places = {effective: place for place, effective in enumerate(distinct)}
    problem = Problem.of(group[0], distinct.values())
    try:
        grid = GridScores(problem, list(distinct.values()), folds, nested=not len(problem.targets.test))
    except EmptyVocabulary as error:
        return [error] * len(group)
    answers: list[Answers] = []
    for setting, own in track(zip(group, candidates, strict=True), "Blending", len(group)):
        part = grid.among([places[candidate.effective] for candidate in own])
        validation = CrossValidation(problem, own, folds, setting.params.search, part)
        answers.append(validation.output if part.usable else WordlabError(NO_TERM_LEFT))
    return answers


def _recipe_answers(name: str, group: Sequence[Study[SupervisedStudy]], folds: np.ndarray) -> list[Answers]:
    recipes = [counted_recipes(setting).get(name) for setting in group]
    distinct = {recipe.effective: recipe for recipe in recipes if recipe}
    outputs = recipes_out_of_fold(Fitter(Problem.of(group[0], distinct.values())), list(distinct.values()), folds)
    by_recipe = dict(zip(distinct, outputs, strict=True))
    return [by_recipe[recipe.effective] if recipe else WordlabError(LEFT_OUT_BY_PROFILE) for recipe in recipes]
