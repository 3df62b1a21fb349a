"""What a task must provide, and the table of all tasks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from wordlab.runtime.registry import Registry
from wordlab.tasks.params import StudyParams

if TYPE_CHECKING:
    from wordlab.tasks.outcome import Outcome
    from wordlab.tasks.study import Study


@dataclass(frozen=True)
class Task:
    """Each function imports its own code when it is called, so that a stage loads, and depends on, nothing else."""

    name: str  # the value of `task:` in params.yaml
    params: type[StudyParams]
    search: Callable[["Study[Any]", Path], None]  # fills the folder that it is given
    train: Callable[["Study[Any]", Path, Path], None]  # fills the model's folder, and that of the predictions
    evaluate: Callable[["Study[Any]"], "Outcome"]
    load: Callable[[Path, dict[str, Any]], Any]  # the saved model, from its folder and the content of model.json


def _folders() -> Iterator[Task]:
    """Each folder beside this file lists its tasks as TASKS, in its task.py."""
    for module in iter_modules([str(Path(__file__).parent)]):
        if module.ispkg:
            yield from import_module(f"{__package__}.{module.name}.task").TASKS


TASKS = Registry[Task]("task", "wordlab.tasks", _folders)
