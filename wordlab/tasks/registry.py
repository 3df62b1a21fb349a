"""The table of all tasks."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from wordlab.runtime.registry import Registry
from wordlab.tasks.base import Task


def _folders() -> Iterator[Task]:
    """Each folder beside this file lists its tasks as TASKS, in its task.py."""
    for module in iter_modules([str(Path(__file__).parent)]):
        if module.ispkg:
            yield from import_module(f"{__package__}.{module.name}.task").TASKS


TASKS = Registry[Task]("task", "wordlab.tasks", _folders)
