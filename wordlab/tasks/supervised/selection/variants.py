"""Variants of a study's parameters, each written as a few changes to the study as params.yaml has it."""

from collections.abc import Mapping, MutableMapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from pydantic import ValidationError

from wordlab.model.candidate import Candidate
from wordlab.params.messages import Place, describe
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.supervised.params.effects import NO_EFFECT
from wordlab.tasks.supervised.params.study import Search, SupervisedStudy

MAX_VARIANTS = 200
# Anything else changes the folds, the measure or nothing that is searched, so its scores could not be paired.
_OPEN_TO_TRIALS = ("model.", "views.", "search.members", "search.grid.")


@dataclass
class Variant:
    changes: dict[str, Any]  # by dotted path under the study
    params: SupervisedStudy
    removed: list[str]  # the settings that had to go, for the changes to have their effect


def full_path(key: str) -> str:
    """A bare key, such as C, is one of `model`, or else of `search`."""
    first = key.partition(".")[0]
    if first in Candidate.model_fields and (first == key or first == "options"):
        path = f"model.{key}"
    elif first in Search.model_fields:
        path = f"search.{key}"
    elif "." in key and first in SupervisedStudy.model_fields:
        path = key
    else:
        known = SupervisedStudy.model_fields if "." in key else [*Candidate.model_fields, "members"]
        raise WordlabError(f"'{first}' is not a key that can be tried. {choices(first, known)}")
    if not path.startswith(_OPEN_TO_TRIALS) or path == "model.log_target":
        raise WordlabError(
            f"{key} changes the folds or what is measured, so it cannot be tried on the same folds. Try a key of "
            "model or views, a line of search.grid, or search.members; for any other, use: dvc exp run -S"
        )
    return path


def variants(study: Mapping[str, Any], values: Mapping[str, Sequence[Any]]) -> list[Variant]:
    """One for each combination of `values`. All are checked before any is scored."""
    if (count := prod(map(len, values.values()))) > MAX_VARIANTS:
        raise WordlabError(f"That is {count:,} combinations; the limit is {MAX_VARIANTS}. List fewer values.")
    combinations = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    return [apply_changes(deepcopy(dict(study)), changes) for changes in combinations]


def apply_changes(study: MutableMapping[str, Any], changes: Mapping[str, Any]) -> Variant:
    """Edit `study` in place, as `dvc exp run -S` would, and then so that each change has its effect.

    A key of `model` that the grid overrides everywhere is taken out of the grid. Another setting that a change has left
    without effect, as a new `kind` may leave `C`, is dropped.
    """
    for path, value in changes.items():
        _holder(study, path)[_last_key(study, path)] = value
    removed = []
    while isinstance(checked := _checked(study), tuple):
        place, message = checked
        path, key = ".".join(map(str, place)), place[-1] if place else ""
        overriding = [line for line in _grid_lines(study) if key in line] if path == f"model.{key}" else []
        if message.startswith(NO_EFFECT) and path not in changes:
            del _holder(study, path)[key]
            removed.append(f"{key} from {path.rpartition('.')[0]}")
        elif message.startswith(f"{NO_EFFECT}, because") and overriding:
            for line in overriding:
                del line[key]
            removed.append(f"{key} from search.grid")
        else:
            raise WordlabError(f"{path}: {message}")
        while {} in (lines := _grid_lines(study)) and isinstance(study["search"]["grid"], list):
            lines.remove({})  # or the places in the next message would be numbered otherwise
    return Variant(dict(changes), checked, list(dict.fromkeys(removed)))


def _checked(study: Mapping[str, Any]) -> SupervisedStudy | tuple[Place, str]:
    try:
        return SupervisedStudy.model_validate(study)
    except ValidationError as error:
        return describe(error, SupervisedStudy)[0]


def _grid_lines(study: Mapping[str, Any]) -> list[Any]:
    grid = study.get("search", {}).get("grid") or []
    return [grid] if isinstance(grid, Mapping) else grid


def _last_key(study: Mapping[str, Any], path: str) -> Any:
    return _key_in(_holder(study, path), path.rpartition(".")[2], path)


def _holder(study: Any, path: str) -> Any:
    """The mapping or list that holds the last key of `path`."""
    holder = study
    for depth, step in enumerate(path.split(".")[:-1]):
        if step == "grid":
            holder = _grid_lines(study)
            continue
        key = _key_in(holder, step, path)
        if isinstance(holder, Mapping) and key not in holder:
            if depth and step != "options":
                raise WordlabError(f"{path}: The study has no '{step}' there. {choices(step, holder)}")
            holder[key] = {}  # type: ignore[index]
        holder = holder[key]
    return holder


def _key_in(holder: Any, step: str, path: str) -> Any:
    if isinstance(holder, Mapping):
        return step
    if not (isinstance(holder, list) and step.isdecimal() and int(step) < len(holder)):
        raise WordlabError(f"{path}: The study has no '{step}' there. The items of a list are numbered from 0.")
    return int(step)
