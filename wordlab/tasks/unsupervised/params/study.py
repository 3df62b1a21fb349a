"""What topic and clustering studies share: both sort documents into groups without seeing labels."""

from typing import Annotated, Generic, Self, TypeVar

from pydantic import Field, model_validator

from wordlab.features.view_kinds import kind_of
from wordlab.params.base import Name, Seed
from wordlab.params.features import Weighting
from wordlab.params.messages import ParamError, Place, within
from wordlab.runtime.errors import choices
from wordlab.tasks.params import StudyParams, check_weighting

Size = Annotated[int, Field(ge=2, le=1000)]
SWEEP = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_ON_VECTORS = ("graph", "mixture", "kmeans")  # the others need counts of terms


class Grouper(Weighting):
    """A method, with the terms and weights that it reads. It is fitted from `seeds` successive seeds."""

    method: str
    min_df: Annotated[int, Field(ge=1)] = 2
    sample: Annotated[int, Field(ge=1000)] = 20_000
    starts: Annotated[int, Field(ge=1, le=1000)] = 3  # of k-means
    seed: Seed = 0
    seeds: Annotated[int, Field(ge=1, le=100)] = 5

    @property
    def size(self) -> int | None:
        """How many groups to make; None leaves that to the sweep."""
        raise NotImplementedError

    @property
    def seed_list(self) -> list[int]:
        return [(self.seed + step) % 2**32 for step in range(self.seeds)]


G = TypeVar("G", bound=Grouper)


class GroupingStudy(StudyParams, Generic[G]):
    task: str
    model: G
    recipes: dict[Name, G] = {}

    @property
    def sweep(self) -> tuple[int, ...]:
        raise NotImplementedError

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model.size is None and not self.sweep:
            raise ParamError(("search",), "The list is empty. Give some numbers to try, or set one under model.")
        if "ours" in self.recipes:
            raise ParamError(("recipes", "ours"), "The results use this name themselves. Choose another.")
        self._check(self.model, ("model",))
        for name, recipe in self.recipes.items():
            self._check(recipe, ("recipes", name))
        return self

    def _check(self, grouper: Grouper, place: Place) -> None:
        with within(place):
            if len(grouper.views) > 1:
                raise ParamError(("view",), f"A method reads one view. {choices(grouper.view, self.views)}")
            check_weighting(grouper, self.views)
            if grouper.method not in _ON_VECTORS and not kind_of(self.views[grouper.view]).sparse:
                message = f"{grouper.method} needs counts, and view '{grouper.view}' has none. Name a view of words."
                raise ParamError(("view",), message)
