"""What differs between two versions of params.yaml, and which of a study's systems that can move.

Both work on the file's values as they are written, because an old revision may follow an old schema.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

OURS = "ours"
DEFAULT_VIEW = "words"
# These keys of a study change how its results are measured or shown, and no system's answers.
PRESENTATION = ("title", "evaluate")


@dataclass
class ParamChange:
    """One key whose value differs. A value is None where the key is not set."""

    path: str  # as `dvc exp run -S` takes it
    a: Any
    b: Any


def changed_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[ParamChange]:
    """Every key that was changed, added or removed. A list of values, such as `ngrams: [1, 2]`, is one value."""
    import dictdiffer  # it loads NumPy, which those who only ask for the touched systems do not need

    changes = []
    differences = dictdiffer.diff(_lists_whole(old), _lists_whole(new), dot_notation=False, expand=True, tolerance=None)
    for action, path, detail in differences:
        if action == dictdiffer.CHANGE:
            a, b = detail
        else:
            ((key, value),) = detail
            path, (a, b) = [*path, key], (None, value) if action == dictdiffer.ADD else (value, None)
        if a != b:
            changes.append(ParamChange(".".join(map(str, path)), a, b))
    return changes


def touched_systems(study: Mapping[str, Any], keys: Iterable[str]) -> list[str]:
    """The systems whose answers these keys can change: "ours" first, if it is among them, and then recipes by name.

    `study` is the study's entry in params.yaml. Keys start inside it, as `recipes.published.options.alpha` does.
    Any other key, such as a corpus's, is taken to be a change to our model.
    """
    recipes = study.get("recipes") or {}
    touched: list[str] = []
    for key in keys:
        section, name, *_ = [*key.split("."), None]
        if section == "recipes":
            touched += [name] if name else recipes
        elif section == "views" and name:
            touched += _readers(study, name)
        elif section not in PRESENTATION:
            touched.append(OURS)
    return sorted(dict.fromkeys(touched), key=lambda system: system != OURS)


def usual_recipe(names: Collection[str]) -> str | None:
    """The recipe that our model is set beside: the published one, or else the first by name."""
    return "published" if "published" in names else min(names, default=None)


def _lists_whole(value: Any) -> Any:
    """dictdiffer looks inside lists but not inside tuples. Only a list of mappings, such as a grid, stays a list."""
    if isinstance(value, Mapping):
        return {key: _lists_whole(item) for key, item in value.items()}
    if isinstance(value, list):
        of_mappings = value and all(isinstance(item, Mapping) for item in value)
        return list(map(_lists_whole, value)) if of_mappings else tuple(value)
    return value


def _readers(study: Mapping[str, Any], view: str) -> list[str]:
    """The systems that read a view. It counts as ours unless only recipes read it."""
    grid = (study.get("search") or {}).get("grid") or [{}]
    lines = [grid] if isinstance(grid, Mapping) else grid
    ours = any(view in _views({**(study.get("model") or {}), **line}) for line in lines)
    recipes = [name for name, recipe in (study.get("recipes") or {}).items() if view in _views(recipe or {})]
    return [OURS, *recipes] if ours or not recipes else recipes


def _views(candidate: Mapping[str, Any]) -> set[str]:
    """A line of the grid may list several views, and `words + chars` joins two."""
    given = candidate.get("view", DEFAULT_VIEW)
    return {name.strip() for each in (given if isinstance(given, list) else [given]) for name in str(each).split("+")}
