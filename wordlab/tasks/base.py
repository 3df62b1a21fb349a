"""What a task must provide: three functions of a study, and the types of what the first two return."""

from dataclasses import dataclass

from wordlab.runtime.deferred import Deferred
from wordlab.tasks.params import StudyParams


@dataclass(frozen=True)
class Task:
    """One value of `task:` in params.yaml. Its code is only named, so a stage loads, and depends on, its own part."""

    name: str
    params: type[StudyParams]
    search: Deferred  # (study) gives a search result
    train: Deferred  # (study, search result) gives a training result, whose `model` takes raw text
    evaluate: Deferred  # (study, search result, training result) gives an `Outcome`
    search_result: Deferred  # a class with `save(folder)` and `load(folder)`
    training_result: Deferred  # a class with `save(model_folder, folder)` and `load(model_folder, folder)`
