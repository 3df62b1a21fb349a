"""A recipe's key `ngrams`, which lets it count the texts in its own way and leave our model's views alone."""

from collections.abc import Mapping
from typing import Any

from wordlab.features.view_kinds import view_type
from wordlab.model.candidate import Candidate
from wordlab.params.features import NgramSize, View
from wordlab.params.messages import ParamError, Place, validate_nested
from wordlab.params.recipe_counting import COUNTING_KEYS, own_counting
from wordlab.runtime.errors import choices


class Recipe(Candidate):
    """A fixed model that is fitted beside the search's choice, as params.yaml writes it."""

    ngrams: tuple[NgramSize, NgramSize] | None = None  # None takes those of its view


def with_recipe_views(study: Mapping[str, Any]) -> Mapping[str, Any]:
    """The study with each recipe as a plain candidate, and a view added for each that needs counts of its own."""
    if not (isinstance(study.get("recipes"), Mapping) and isinstance(study.get("views"), Mapping)):
        return study
    views, recipes, recounted = dict(study["views"]), dict(study["recipes"]), own_counting(study)
    for name, written in study["recipes"].items():
        if not isinstance(written, Mapping):
            continue
        recipe = validate_nested(Recipe, written, ("recipes", name))
        moved = COUNTING_KEYS if name in recounted else ("ngrams",)
        recipes[name] = {key: value for key, value in written.items() if key not in moved}
        if name in recounted:
            # This name sorts after the original's, so it never becomes the view by which copies are found.
            recipes[name]["view"] = own_view = f"{recipe.view}_for_{name}"
            if own_view in views:
                raise ParamError(("views", own_view), f"The recipe {name} needs this name. Choose another.")
            views[own_view] = _own_view(recipe, study["views"], ("recipes", name))
    return {**study, "views": views, "recipes": recipes}


def _own_view(recipe: Recipe, views: Mapping[str, Any], place: Place) -> View:
    counted = [name for name, view in views.items() if view_type(view) is View]
    if recipe.view not in counted:
        message = f"A recipe with ngrams needs one view that counts terms. {choices(recipe.view, counted)}"
        raise ParamError((*place, "view"), message)
    original = validate_nested(View, views[recipe.view], ("views", recipe.view))
    lists = [each for each in (original.stop_words, recipe.stop_words) if each]
    stop_words = lists[0] if lists else None
    if recipe.extra_stop_words or len(lists) > 1:
        from wordlab.features.stop_words import stop_list  # it loads scikit-learn's list, which takes a second

        stop_words = tuple(sorted(set(recipe.extra_stop_words).union(*(stop_list(each, original) for each in lists))))
    return validate_nested(View, original.model_dump() | {"ngrams": recipe.ngrams, "stop_words": stop_words}, place)
