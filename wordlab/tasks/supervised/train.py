"""The train stage of a supervised study: the chosen model, the recipes, and their held-out predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wordlab.features.weighting import frequencies
from wordlab.metrics.predictions import Output, Predictions
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json, write_json
from wordlab.runtime.progress import track
from wordlab.runtime.workers import threads
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.model.blend import PARTS, Blend
from wordlab.tasks.supervised.model.member import Member, as_outputs
from wordlab.tasks.supervised.model.store import save
from wordlab.tasks.supervised.model.text_model import TextModel
from wordlab.tasks.supervised.params.candidate import Candidate
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.choice import uncalibrated
from wordlab.tasks.supervised.selection.search import counted_candidates
from wordlab.tasks.supervised.targets import Targets


def counted_recipes(study: Study[SupervisedStudy]) -> dict[str, Candidate]:
    return {name: recipe for name, recipe in study.params.recipes.items() if all(map(study.counted, recipe.views))}


def train(study: Study[SupervisedStudy], model_out: Path, out: Path) -> None:
    chosen = read_json(study.paths.search / "search.json")
    if chosen["blend"].keys() != set(PARTS):
        raise WordlabError(f"Another release searched study {study.name}. Run: dvc repro train@{study.name}")
    grid = counted_candidates(study)
    ours, recipes = [grid[number] for number in chosen["numbers"]], counted_recipes(study)
    candidates = [*recipes.values(), *ours]  # recipes first: they are the slow ones
    problem = Problem.of(study, candidates)
    targets = problem.targets
    fits = threads(lambda candidate: next(problem.fit([candidate], targets.train)), candidates)
    members = list(track(fits, "Training", len(candidates)))
    blend = Blend(targets.kind, **{part: np.array(values) for part, values in chosen["blend"].items()})
    final = _Fitted(problem, members[len(recipes) :], blend, dict(zip(recipes, members, strict=False)))

    save(_text_model(study, targets, final.members, blend), model_out)
    for name, member in final.recipes.items():
        alone = Blend.alone(targets.kind, targets.outputs)
        save(_text_model(study, targets, [member], alone), out / "recipes" / name)
    write_json(out / "recipes.json", {name: _matrix(problem, member) for name, member in final.recipes.items()})

    folded = Predictions.load(study.paths.search / "folds")
    if len(targets.test):
        folded.save(out / "train")
        rows = targets.test
        systems = final.outputs(rows) | {"majority": _majority(targets, targets.train, len(rows))}
        tested = replace(folded, split="given", rows=rows, y_true=targets.y[rows], folds=0 * rows, systems=systems)
        _with_unseen(tested, targets.unseen).save(out / "headline")
    else:
        _with_baselines(problem, recipes, folded).save(out / "headline")
    if (study.paths.search / "random").exists():
        _with_baselines(problem, recipes, Predictions.load(study.paths.search / "random")).save(out / "random")
    if len(targets.score):
        (out / "unlabelled").mkdir()
        np.save(out / "unlabelled/rows.npy", targets.score)
        for name, output in final.outputs(targets.score).items():
            np.save(out / "unlabelled" / ("scores.npy" if name == "ours" else f"{name}.scores.npy"), output.scores)


@dataclass
class _Fitted:
    problem: Problem
    members: list[Member]
    blend: Blend
    recipes: dict[str, Member]

    def outputs(self, rows: np.ndarray) -> dict[str, Output]:
        targets = self.problem.targets
        everyone = [*self.recipes.values(), *self.members]
        scores = list(threads(lambda member: member.scores(self.problem.matrices, rows), everyone))
        blended = [as_outputs(found, targets.kind == "binary") for found in scores[len(self.recipes) :]]
        return {"ours": Output(*self.blend.answer(blended))} | {
            name: _recipe_output(targets, member.candidate, found)
            for (name, member), found in zip(self.recipes.items(), scores, strict=False)
        }


def _recipe_output(targets: Targets, recipe: Candidate, scores: np.ndarray) -> Output:
    if recipe.kind.endswith("logistic"):
        return Output(*Blend.alone(targets.kind, targets.outputs).answer([scores]))
    return uncalibrated(targets.kind, scores)


def _majority(targets: Targets, fitting: np.ndarray, size: int) -> Output:
    """What a model that reads no text would answer."""
    y = targets.y[fitting]
    if targets.kind == "regression":
        return Output(np.full(size, y.mean()), np.full(size, y.mean()))
    if targets.kind == "multilabel":
        shares = np.tile(y.mean(axis=0), (size, 1))
        return Output((shares > 0.5).astype(np.int8), shares)
    shares = np.tile(np.bincount(y, minlength=len(targets.classes)) / len(y), (size, 1))
    return Output(shares.argmax(axis=1), shares)


def _with_unseen(found: Predictions, unseen: list[str]) -> Predictions:
    """Add a column for each class that no training row has. No system ever chooses one."""
    if not unseen:
        return found
    systems = {
        name: Output(
            each.y_pred, np.pad(each.scores, [(0, 0), (0, len(unseen))], constant_values=min(each.scores.min(), 0))
        )
        for name, each in found.systems.items()
    }
    return replace(found, kind="multiclass", classes=found.classes + unseen, systems=systems)


def _with_baselines(problem: Problem, recipes: dict[str, Candidate], found: Predictions) -> Predictions:
    """Our out-of-fold predictions, joined by those of the recipes and the majority on the same folds."""

    def answer(fold: int) -> dict[str, Output]:
        fitting, held = found.rows[found.folds != fold], found.rows[found.folds == fold]
        return {
            name: _recipe_output(problem.targets, recipe, problem.score([recipe], fitting, held)[0])
            for name, recipe in recipes.items()
        } | {"majority": _majority(problem.targets, fitting, len(held))}

    parts = list(threads(answer, range(found.folds.max() + 1)))
    joined = {name: Output.from_folds([part[name] for part in parts], found.folds) for name in parts[0]}
    return replace(found, systems=found.systems | joined)


def _matrix(problem: Problem, member: Member) -> dict[str, int]:
    """The size of the matrix that a recipe was fitted on."""
    rows = problem.targets.train
    df = [frequencies(problem.matrices[view], rows)[0][each.columns] for view, each in member.weighers.items()]
    return {"rows": len(rows), "columns": sum(map(len, df)), "entries": sum(int(part.sum()) for part in df)}


def _text_model(study: Study[SupervisedStudy], targets: Targets, members: Sequence[Member], blend: Blend) -> TextModel:
    """The members, over just the terms that they kept: a term of the test rows never reaches the file."""
    kept = {}
    for view in sorted({view for member in members for view in member.weighers}):
        used = np.zeros(len(study.counts(view).terms), bool)
        for member in (member for member in members if view in member.weighers):
            used[member.weighers[view].columns] = True
        kept[view] = np.flatnonzero(used)

    def narrowed(member: Member) -> Member:
        weighers = {
            view: replace(weigher, width=len(kept[view]), columns=np.searchsorted(kept[view], weigher.columns))
            for view, weigher in member.weighers.items()
        }
        return replace(member, weighers=weighers)

    about = study.corpus.about
    return TextModel(
        classes=targets.classes,
        cleaning=about.cleaning,
        text_columns=about.facts.get("text_columns", ["text"]),
        id_column=about.facts.get("id_column"),
        log_target=study.params.model.log_target,
        views={view: study.params.views[view] for view in kept},
        terms={view: study.counts(view).terms.take(columns) for view, columns in kept.items()},
        members=[narrowed(member) for member in members],
        blend=blend,
    )
