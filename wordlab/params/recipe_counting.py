"""Finds the recipes whose `ngrams` make them count their view anew.

It reads a study as params.yaml has it, before any check, because the first stage must know quickly what to count.
"""

from collections.abc import Mapping
from typing import Any

from wordlab.params.changes import DEFAULT_VIEW

COUNTING_KEYS = ("view", "ngrams", "stop_words", "extra_stop_words")


def own_counting(study: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The counting settings of each recipe that cannot be fitted on its view's counts."""
    views, recipes = _mappings(study.get("views")), _mappings(study.get("recipes"))
    return {
        name: {key: recipe[key] for key in COUNTING_KEYS if key in recipe}
        for name, recipe in recipes.items()
        if recipe.get("ngrams") is not None and not _can_share(recipe, views)
    }


def _can_share(recipe: Mapping[str, Any], views: Mapping[str, Mapping[str, Any]]) -> bool:
    view = views.get(str(recipe.get("view", DEFAULT_VIEW)))
    if view is None or "encoder" in view or recipe["ngrams"] != view.get("ngrams", [1, 1]):
        return False
    # Single stop words can be dropped from finished counts. They must go before longer n-grams are formed.
    return recipe["ngrams"] == [1, 1] or not (recipe.get("stop_words") or recipe.get("extra_stop_words"))


def _mappings(section: Any) -> dict[str, Mapping[str, Any]]:
    """The well-formed entries of a section. The check of params.yaml reports the others."""
    entries = section.items() if isinstance(section, Mapping) else ()
    return {name: entry for name, entry in entries if isinstance(entry, Mapping)}
