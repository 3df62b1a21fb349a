"""The tasks `classify` and `regress`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.tasks.registry import Task
from wordlab.tasks.supervised.params.study import SupervisedStudy

if TYPE_CHECKING:
    from wordlab.tasks.outcome import Outcome
    from wordlab.tasks.study import Study


def _search(study: "Study[SupervisedStudy]", out: Path) -> None:
    from wordlab.tasks.supervised.selection.search import search

    search(study, out)


def _train(study: "Study[SupervisedStudy]", model_out: Path, out: Path) -> None:
    from wordlab.tasks.supervised.train import train

    train(study, model_out, out)


def _evaluate(study: "Study[SupervisedStudy]") -> "Outcome":
    from wordlab.tasks.supervised.evaluation.evaluate import evaluate

    return evaluate(study)


def _load(folder: Path, description: dict[str, Any]) -> Any:
    from wordlab.model.store import read

    return read(folder, description)


TASKS = [Task(name, SupervisedStudy, _search, _train, _evaluate, _load) for name in ("classify", "regress")]
