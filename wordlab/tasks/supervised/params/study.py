"""Parameters of a study that learns labels or a number."""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from wordlab.features.view_kinds import kind_of
from wordlab.metrics.table import METRICS
from wordlab.model.candidate import Candidate
from wordlab.model.kinds import MODEL_KINDS
from wordlab.params.base import Name, Section, Seed
from wordlab.params.decision import Decision
from wordlab.params.messages import ParamError, Place, within
from wordlab.runtime.errors import choices
from wordlab.tasks.params import StudyParams, check_weighting
from wordlab.tasks.supervised.params.effects import NO_EFFECT, affects, require_effect
from wordlab.tasks.supervised.params.evaluate import Evaluate
from wordlab.tasks.supervised.params.grid import Line, follows_model, line_candidates
from wordlab.tasks.supervised.params.recipes import with_recipe_views

MAX_CANDIDATES = 5_000
RESERVED_SYSTEMS = ("ours", "majority", "winner")


class Model(Candidate):
    """The values that every candidate starts from."""

    log_target: bool = False


class Search(Section):
    """Which candidates are tried, and how cross-validation chooses among them."""

    metric: str | None = None
    folds: Annotated[int, Field(ge=3, le=20)] = 5
    seed: Seed = 0
    members: Annotated[int, Field(ge=1, le=20)] = 4
    order_by: str | None = None
    duplicates: Annotated[float, Field(gt=0, le=1)] = 0.8
    keep_copies_together: bool = True
    compare_random: bool = False
    grid: list[Line] = []

    @field_validator("grid", mode="before")
    @classmethod
    def _blocks_of_lists(cls, grid: Any) -> Any:
        blocks = [grid] if isinstance(grid, dict) else grid or []
        if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
            return grid
        return [{k: v if isinstance(v, list) else [v] for k, v in block.items()} for block in blocks if block]

    @field_validator("grid")
    @classmethod
    def _bounded(cls, grid: list[Line]) -> list[Line]:
        size = sum(prod(map(len, block.values())) for block in grid)
        if size > MAX_CANDIDATES:
            raise ValueError(f"The grid has {size:,} candidates; the limit is {MAX_CANDIDATES:,}. List fewer values.")
        return grid


class SupervisedStudy(StudyParams):
    """The checked settings of a study that learns labels or a number: one entry under `studies:` in params.yaml."""

    task: Literal["classify", "regress"]
    model: Model = Field(default_factory=Model)
    search: Search = Field(default_factory=Search)
    recipes: dict[Name, Candidate] = {}
    decision: Decision = Field(default_factory=Decision)
    evaluate: Evaluate = Field(default_factory=Evaluate)

    def candidates(self) -> list[Candidate]:
        """Every distinct point of the grid, in the order written; just the model when the grid is empty."""
        distinct: dict[str, Candidate] = {}
        for candidate in (candidate for _, _, candidates in self._lines() for candidate in candidates):
            distinct.setdefault(candidate.effective, candidate)
        return list(distinct.values())

    def _lines(self) -> Iterator[tuple[Place, Line, list[Candidate]]]:
        model = self.model.model_dump(exclude={"log_target"})
        for number, line in enumerate(self.search.grid or [{}]):
            place = ("search", "grid", number) if line else ("model",)
            yield place, line, list(line_candidates(line, model, place))

    @model_validator(mode="before")
    @classmethod
    def _with_recipe_views(cls, values: Any) -> Any:
        return with_recipe_views(values) if isinstance(values, Mapping) else values

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        lines = list(self._lines())
        for place, line, candidates in lines:
            for candidate in candidates:
                self._check(candidate, place)
            require_effect(line, candidates, self.views, place)
        has_dense_view = not all(kind_of(view).sparse for view in self.views.values())
        for name, recipe in self.recipes.items():
            if name in RESERVED_SYSTEMS or (name == "ngrams" and has_dense_view):
                raise ParamError(("recipes", name), "The results use this name themselves. Choose another.")
            self._check(recipe, ("recipes", name))
            require_effect(recipe.model_fields_set, [recipe], self.views, ("recipes", name))
        for key in sorted(self.model.model_fields_set):
            self._check_not_overridden(key, lines)
        everyone = [candidate for _, _, candidates in lines for candidate in candidates]
        require_effect(self.model.model_fields_set, everyone, self.views, ("model",))
        if self.search.metric:
            self._check_metric(self.search.metric)
        if self.decision.rule and self.task == "regress":
            raise ParamError(("decision", self.decision.rule), "It needs task: classify. Remove it.")
        if self.model.log_target and self.task != "regress":
            raise ParamError(("model", "log_target"), "It needs task: regress. Remove it.")
        return self

    def _check_not_overridden(self, key: str, lines: list[tuple[Place, Line, list[Candidate]]]) -> None:
        reading = [line for _, line, own in lines if any(affects(key, candidate, self.views) for candidate in own)]
        if reading and not any(follows_model(line, key) for line in reading):
            raise ParamError(
                ("model", key),
                f"{NO_EFFECT}, because search.grid sets {key} for every candidate that reads it. "
                "Change it there, or remove it from the grid.",
            )

    def _check_metric(self, name: str) -> None:
        suited = [each.name for each in METRICS.values() if ("regression" in each.targets) == (self.task == "regress")]
        if name not in suited:
            cause = f"It does not suit task {self.task}." if name in METRICS else f"'{name}' is not allowed."
            raise ParamError(("search", "metric"), f"{cause} {choices(name, suited)}")

    def _check(self, candidate: Candidate, place: Place) -> None:
        kind = candidate.model_kind
        with within(place):
            check_weighting(candidate, self.views)
            if self.task not in kind.tasks:
                suited = [each.name for each in MODEL_KINDS.values() if self.task in each.tasks]
                raise ParamError(("kind",), f"'{kind.name}' does not suit task {self.task}. {choices('', suited)}")
            if candidate.contrast and self.task == "regress":
                raise ParamError(("contrast",), f"It does not go with kind: {kind.name}. Remove it.")
            if kind.check:
                kind.check(candidate, self.views)
