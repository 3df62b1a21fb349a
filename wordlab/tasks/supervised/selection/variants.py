"""Variants of a study's parameters, each written as a few changes to the study as params.yaml has it."""

from collections.abc import Mapping, MutableMapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from pydantic import ValidationError

from wordlab.model.candidate import Candidate
from wordlab.params.changes import OURS, touched_systems
from wordlab.params.features import View
from wordlab.params.messages import Place, describe
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.supervised.params.effects import NO_EFFECT
from wordlab.tasks.supervised.params.study import MAX_CANDIDATES, Model, Search, SupervisedStudy

MAX_SEARCHES = 200  # a variant of our model costs a whole search, and one of a recipe only one candidate
# Anything else changes the folds, the measure or no answer, so its scores could not be paired.
_OPEN_TO_TRIALS = ("model.", "views.", "recipes.", "search.members", "search.grid.")
_ELSEWHERE = "Try a key of model, views or recipes, a line of search.grid, or members. For this, use: dvc exp run -S"


@dataclass
class Variant:
    """A study with a few settings changed."""

    changes: dict[str, Any]  # by dotted path under the study
    params: SupervisedStudy
    removed: list[str]  # the settings that had to go, for the changes to have their effect


def full_path(key: str) -> str:
    """The key's path under the study. A bare key, such as C, is one of `model`, or else of `search`."""
    first = key.partition(".")[0]
    if first in Model.model_fields and (first == key or first == "options"):
        path = f"model.{key}"
    elif first in Search.model_fields:
        path = f"search.{key}"
    elif "." in key and first in SupervisedStudy.model_fields:
        path = key
    elif first in ("corpora", "own_corpora"):
        raise WordlabError(f"{key} changes the texts, so it cannot be tried on the same rows. {_ELSEWHERE}")
    elif key in View.model_fields:
        raise WordlabError(f"{key} is a key of a view. Name the view, as in: views.words.{key}")
    else:
        known = SupervisedStudy.model_fields if "." in key else [*Candidate.model_fields, "members"]
        raise WordlabError(f"'{first}' is not a key that can be tried. {choices(first, known)}")
    if path.startswith(("decision.", "evaluate.")):
        raise WordlabError(f"{key} takes effect after the model is chosen, so no score here would move. {_ELSEWHERE}")
    if not path.startswith(_OPEN_TO_TRIALS) or path == "model.log_target":
        raise WordlabError(
            f"{key} changes the folds or what is measured, so it cannot be tried on the same folds. {_ELSEWHERE}"
        )
    return path


def recipe_path(study: Mapping[str, Any], name: str, key: str) -> str:
    """The path of a recipe's key. One that the recipe lists under `options`, such as loss, needs no prefix."""
    recipes = study.get("recipes") or {}
    if name not in recipes:
        known = choices(name, recipes) if recipes else "Add one under recipes in params.yaml."
        raise WordlabError(f"The study has no recipe '{name}'. {known}")
    if "." in key and not key.startswith("options."):
        return full_path(key)
    is_option = key in recipes[name].get("options", ()) and key not in recipes[name]
    return f"recipes.{name}.options.{key}" if is_option else f"recipes.{name}.{key}"


def variants(study: Mapping[str, Any], values: Mapping[str, Sequence[Any]]) -> list[Variant]:
    """One for each combination of `values`. All are checked before any is scored."""
    limit = MAX_SEARCHES if OURS in touched_systems(study, values) else MAX_CANDIDATES
    if (count := prod(map(len, values.values()))) > limit:
        raise WordlabError(f"That is {count:,} combinations; the limit is {limit:,}. List fewer values.")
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
