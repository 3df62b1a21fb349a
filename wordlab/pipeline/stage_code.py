"""The fingerprint of the code that each stage runs: for search, train and evaluate, one for each task."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wordlab.runtime.fingerprints import OPTIONAL, code_digest, while_code_is_unchanged
from wordlab.runtime.imports import PACKAGE, Closure, closure

SCRIPTS = PACKAGE / "stages" if (PACKAGE / "stages").is_dir() else PACKAGE.parent / "stages"
TASK_STAGES = ("search", "train", "evaluate")
# These write no result.
UNTRACKED_STAGES = ("__init__", "fingerprint", "fingerprint_code")
# Checking params.yaml imports the parameters of every task and source. A stage reaches those that it uses by itself.
CHECKING = "wordlab.tasks.load"
# A study's parameters name its extras, but only evaluation runs them.
EXTRAS = "wordlab.evaluation_extras"


def stage_closures() -> Iterator[tuple[str, Closure]]:
    """By the name of the fingerprint's file, such as read, or search.classify."""
    from wordlab.tasks.registry import TASKS

    for script in sorted(SCRIPTS.glob("[!.]*.py")):
        if (stage := script.stem) in UNTRACKED_STAGES:
            continue
        skip = [CHECKING, *OPTIONAL] if stage == "evaluate" else [CHECKING, *OPTIONAL, EXTRAS]
        yield stage, closure([], [script], skip)
        for task in TASKS.values() if stage in TASK_STAGES else ():
            # The stage runs the task's function, and saves or loads results by the task's classes.
            results = [task.search_result] if stage == "search" else [task.search_result, task.training_result]
            named = [each.name for each in (getattr(task, stage), *results)]
            yield f"{stage}.{task.name}", closure([*named, task.params.__module__], [script], skip)


def code_fingerprints(tasks: Iterable[str]) -> dict[str, str]:
    """For every stage, and these tasks."""

    def digests(read: list[Path]) -> dict[str, str]:
        closures = dict(stage_closures())
        read += (file for code in closures.values() for file in code.files.values())
        return {name: code_digest(code) + "\n" for name, code in closures.items()}

    known = while_code_is_unchanged("fingerprints of the stages", digests)
    # A task that one of the project's plugins declares is in the fingerprint of the study's settings.
    of_tasks = {
        f"{stage}.{task}": known.get(f"{stage}.{task}", known[stage]) for stage in TASK_STAGES for task in tasks
    }
    return {name: digest for name, digest in known.items() if name.partition(".")[0] not in TASK_STAGES} | of_tasks
