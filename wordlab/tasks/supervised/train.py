"""Training a supervised study: the chosen model, the recipes, and their held-out predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordlab.features.view_kinds import kind_of
from wordlab.features.weighting import TermWeighter, frequencies
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.model.blend import PARTS, Blend
from wordlab.model.candidate import Candidate
from wordlab.model.member import Member
from wordlab.model.rule import positive_class
from wordlab.model.text_model import TextModel
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.terminal import remark
from wordlab.runtime.workers import threads
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.threshold import fit_rule
from wordlab.tasks.supervised.drift.training import make_reference
from wordlab.tasks.supervised.fits import Fitter
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.recipe_scores import counted_recipes, recipe_output, recipes_out_of_fold
from wordlab.tasks.supervised.search_result import SearchResult
from wordlab.tasks.supervised.selection.ngrams_alone import ngrams_on_test_rows
from wordlab.tasks.supervised.selection.search import counted_candidates
from wordlab.tasks.supervised.splits.folds import join
from wordlab.tasks.supervised.targets import Targets
from wordlab.tasks.supervised.training_result import TrainingResult
from wordlab.tasks.supervised.unseen import with_unseen_classes

# Of the facts about reading the corpus, those that `wordlab score` needs. The others count test rows too.
LABELLING = ("label", "label_separator", "target", "decimal", "decimal_point", "class_names", "encoding", "group")


def train(study: Study[SupervisedStudy], searched: SearchResult) -> TrainingResult:
    chosen, out_of_fold = searched.chosen, searched.out_of_fold
    if chosen["blend"].keys() != set(PARTS) or "by_fold" not in chosen:
        raise WordlabError(f"Another release searched study {study.name}. Run: dvc repro train@{study.name}")
    grid = counted_candidates(study)
    ours, recipes = [grid[number] for number in chosen["numbers"]], counted_recipes(study)
    candidates = [*recipes.values(), *ours]  # recipes first: they are the slow ones
    fitter = Fitter(problem := Problem.of(study, candidates))
    targets, decision = problem.targets, study.params.decision
    positive = positive_class(decision, targets.classes, targets.target.is_multilabel)
    members = fitter.members(candidates, targets.train)
    blend = Blend.from_parts(targets.kind, chosen["blend"])
    final = _Fitted(problem, members[len(recipes) :], blend, dict(zip(recipes, members, strict=False)))

    evidence, measuring = training_evidence(searched, targets), targets.measuring(targets.train)
    model = text_model(study, targets, final.members, blend)
    model.reference = make_reference(study.corpus, out_of_fold, evidence, measuring, chosen["metric"])
    if decision.rule:
        model.rule = fit_rule(decision, positive, evidence.only(measuring))
    for caveat in model.caveats:
        remark(f"{study.name}: {caveat}")

    # Recipes are cross-validated even if there are test rows, so that their experiments can be ranked without those.
    headline = training = _with_recipes(fitter, recipes, out_of_fold)
    if len(targets.test):
        headline = _on_test_rows(final, out_of_fold, ngrams_on_test_rows(study, grid, chosen))
    unlabelled = final.outputs(targets.score) if len(targets.score) else {}
    alone = Blend.alone(targets.kind, targets.outputs)
    return TrainingResult(
        model=model,
        recipes={name: text_model(study, targets, [member], alone) for name, member in final.recipes.items()},
        matrices={name: _matrix(problem, member) for name, member in final.recipes.items()},
        rule=model.rule,
        headline=headline,
        training=training if len(targets.test) else None,
        at_random=searched.at_random and _with_recipes(fitter, recipes, searched.at_random),
        unlabelled_rows=targets.score,
        unlabelled_scores={name: output.scores for name, output in unlabelled.items()},
    )


def training_evidence(searched: SearchResult, targets: Targets) -> Evidence:
    """Copies are those found among the training rows alone, so that no test row bears on the saved model."""
    out_of_fold, copies = searched.out_of_fold, searched.training_copies
    return Evidence.of(
        out_of_fold, copies, copies if targets.groups is None else join(copies, targets.groups[targets.train])
    )


@dataclass
class _Fitted:
    problem: Problem
    members: list[Member]
    blend: Blend
    recipes: dict[str, Member]

    def outputs(self, rows: np.ndarray) -> dict[str, Output]:
        targets, inputs = self.problem.targets, self.problem.inputs(rows)
        scores = list(threads(lambda member: member.scores(inputs), [*self.recipes.values(), *self.members]))
        blended = list(map(targets.target.as_outputs, scores[len(self.recipes) :]))
        return {"ours": Output(*self.blend.answer(blended))} | {
            name: recipe_output(targets, member.candidate, own)
            for (name, member), own in zip(self.recipes.items(), scores, strict=False)
        }


def _constant(targets: Targets, fitting: np.ndarray, size: int) -> Output:
    return Output(*targets.target.constant(targets.y[fitting], len(targets.classes), size))


def _on_test_rows(final: _Fitted, out_of_fold: Predictions, beside: dict[str, Output]) -> Predictions:
    targets = final.problem.targets
    rows = targets.test
    systems = final.outputs(rows) | beside | {"majority": _constant(targets, targets.train, len(rows))}
    tested = replace(out_of_fold, split="given", rows=rows, y_true=targets.y[rows], folds=0 * rows, systems=systems)
    return with_unseen_classes(tested, targets.unseen)


def _with_recipes(fitter: Fitter, recipes: dict[str, Candidate], ours: Predictions) -> Predictions:
    """Our out-of-fold predictions, joined by those of the recipes and of a constant answer on the same folds."""
    systems = dict(ours.systems)
    for name, output in zip(recipes, recipes_out_of_fold(fitter, list(recipes.values()), ours.folds), strict=True):
        if isinstance(output, WordlabError):
            raise output
        systems[name] = output
    # One answer for all folds: a fold that holds more of a class would otherwise get the other class for its answer.
    systems["majority"] = _constant(fitter.problem.targets, ours.rows, len(ours.rows))
    return replace(ours, systems=systems)


def _matrix(problem: Problem, member: Member) -> dict[str, int]:
    """The size of the matrix that a recipe was fitted on."""
    rows, entries = problem.targets.train, 0
    for view, transform in member.transforms.items():
        if isinstance(transform, TermWeighter):
            entries += int(frequencies(problem.matrices[view], rows)[0][transform.columns].sum())
        else:
            entries += len(rows) * transform.size
    return {"rows": len(rows), "columns": sum(each.size for each in member.transforms.values()), "entries": entries}


def text_model(study: Study[SupervisedStudy], targets: Targets, members: Sequence[Member], blend: Blend) -> TextModel:
    views = {name: study.params.views[name] for name in sorted({name for each in members for name in each.transforms})}
    members = [replace(member, views=views, transforms=dict(member.transforms)) for member in members]
    encoders = {}
    for name, view in views.items():
        users = [member for member in members if name in member.transforms]
        encoders[name], packed = kind_of(view).pack(
            view, study.encoded(name), [each.transforms[name] for each in users]
        )
        for member, transform in zip(users, packed, strict=True):
            member.transforms[name] = transform

    about = study.corpus.about
    return TextModel(
        trained_classes=targets.classes,
        cleaning=about.cleaning,
        text_columns=about.text_columns,
        id_column=about.facts.get("id_column"),
        labelling={key: value for key, value in about.facts.get("reading", {}).items() if key in LABELLING},
        log_target=study.params.model.log_target,
        views=views,
        encoders=encoders,
        members=members,
        blend=blend,
    )
