"""Parameters of a study that learns labels or a number."""

from collections.abc import Iterable
from itertools import product
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from wordlab.metrics.table import METRICS
from wordlab.params.base import Name, Section, Seed
from wordlab.params.messages import Misplaced, Place, describe
from wordlab.runtime.errors import choices
from wordlab.tasks.params import StudyParams, check_weighting
from wordlab.tasks.supervised.kinds.table import MODEL_KINDS, model_kind
from wordlab.tasks.supervised.params.candidate import Candidate
from wordlab.tasks.supervised.params.evaluate import Evaluate

MAX_CANDIDATES = 5_000
RESERVED_SYSTEMS = ("ours", "majority", "winner")


class Model(Candidate):
    """The values that every candidate starts from."""

    log_target: bool = False


class Search(Section):
    metric: str | None = None
    folds: Annotated[int, Field(ge=3, le=20)] = 5
    seed: Seed = 0
    members: Annotated[int, Field(ge=1, le=20)] = 4
    order_by: str | None = None
    duplicates: Annotated[float, Field(gt=0, le=1)] = 0.8
    keep_copies_together: bool = True
    compare_random: bool = False
    grid: list[dict[str, list[Any]]] = []

    @field_validator("grid", mode="before")
    @classmethod
    def _blocks_of_lists(cls, grid: Any) -> Any:
        blocks = [grid] if isinstance(grid, dict) else grid or []
        if not isinstance(blocks, list) or not all(isinstance(block, dict) for block in blocks):
            return grid
        return [{k: v if isinstance(v, list) else [v] for k, v in block.items()} for block in blocks if block]

    @field_validator("grid")
    @classmethod
    def _bounded(cls, grid: list[dict[str, list[Any]]]) -> list[dict[str, list[Any]]]:
        size = sum(prod(map(len, block.values())) for block in grid)
        if size > MAX_CANDIDATES:
            raise ValueError(f"The grid has {size:,} candidates; the limit is {MAX_CANDIDATES:,}. List fewer values.")
        return grid


class SupervisedStudy(StudyParams):
    task: Literal["classify", "regress"]
    model: Model = Field(default_factory=Model)
    search: Search = Field(default_factory=Search)
    recipes: dict[Name, Candidate] = {}
    evaluate: Evaluate = Field(default_factory=Evaluate)

    def candidates(self) -> list[Candidate]:
        """Every distinct point of the grid, in the order written; just the model when the grid is empty."""
        base = self.model.model_dump(exclude={"log_target"})
        distinct: dict[str, Candidate] = {}
        for number, block in enumerate(self.search.grid or [{}]):
            place = ("search", "grid", number) if block else ("model",)
            for key in (key for key, values in block.items() if not values):
                raise Misplaced((*place, key), "The list is empty. Give at least one value, or remove the key.")
            line = []
            for values in product(*block.values()):
                try:
                    candidate = Candidate(**base | dict(zip(block, values, strict=True)))
                except ValidationError as error:
                    path, message = describe(error, Candidate)[0]
                    raise Misplaced((*place, *path), message) from None
                self._check(candidate, place)
                distinct.setdefault(candidate.effective, candidate)
                line.append(candidate)
            _require_effect(block, line, place)
        return list(distinct.values())

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        candidates = self.candidates()
        for name, recipe in self.recipes.items():
            if name in RESERVED_SYSTEMS:
                raise Misplaced(("recipes", name), "The results use this name themselves. Choose another.")
            self._check(recipe, ("recipes", name))
            _require_effect(recipe.model_fields_set, [recipe], ("recipes", name))
        for key in sorted(self.model.model_fields_set):
            if self.search.grid and all(key in block for block in self.search.grid):
                raise Misplaced(
                    ("model", key),
                    f"This has no effect, because search.grid sets {key} for every candidate. "
                    "Change it there, or empty the grid.",
                )
        _require_effect(self.model.model_fields_set, candidates, ("model",))
        if self.search.metric:
            self._check_metric(self.search.metric)
        if self.model.log_target and self.task != "regress":
            raise Misplaced(("model", "log_target"), "It needs task: regress. Remove it.")
        return self

    def _check_metric(self, name: str) -> None:
        suited = [each.name for each in METRICS.values() if ("regression" in each.targets) == (self.task == "regress")]
        if name not in suited:
            cause = f"It does not suit task {self.task}." if name in METRICS else f"'{name}' is not allowed."
            raise Misplaced(("search", "metric"), f"{cause} {choices(name, suited)}")

    def _check(self, candidate: Candidate, place: Place) -> None:
        kind = candidate.model_kind
        try:
            check_weighting(candidate, self.views)
            if self.task not in kind.tasks:
                suited = [each.name for each in MODEL_KINDS.values() if self.task in each.tasks]
                raise Misplaced(("kind",), f"'{kind.name}' does not suit task {self.task}. {choices('', suited)}")
            if candidate.contrast and self.task == "regress":
                raise Misplaced(("contrast",), f"It does not go with kind: {kind.name}. Remove it.")
            if kind.check:
                kind.check(candidate, self.views)
        except Misplaced as error:
            raise Misplaced((*place, *error.place), str(error)) from None


def _require_effect(keys: Iterable[str], candidates: list[Candidate], place: Place) -> None:
    """Refuse the slips that would silently fit another model than was meant."""
    kinds = {candidate.kind for candidate in candidates}
    settings = [model_kind(kind).settings for kind in kinds]
    for key in sorted(keys):
        if any(candidate.reads(key) for candidate in candidates):
            continue
        if key == "options":
            raise Misplaced(
                (*place, key), "Only scikit-learn's solvers take options. Set solver: sklearn, or remove it."
            )
        if key == "word_vectors" and any(candidate.word_vectors for candidate in candidates):
            raise Misplaced((*place, key), "It goes only with kind: svm or kind: logistic. Set one, or remove it.")
        takes_only_options = any("options" in own and "solver" not in own for own in settings)
        if key in ("C", "alpha", "tol") and takes_only_options:
            raise Misplaced(
                (*place, key), f"This has no effect on {min(kinds)}. Write options: {{{key}: ...}} instead."
            )
