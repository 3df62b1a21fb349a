"""Parameters of Wang and Manning's table."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from wordlab.params.base import Name, Section, Seed
from wordlab.tasks.schema import StandaloneStudy


class BaselineSet(Section):
    """One column of the table: a whole corpus, or its rows whose `set` column holds this name."""

    corpus: Literal["sentiment", "imdb"] = "sentiment"  # the two that the stage depends on
    tokenised: bool = True
    halves: bool = False
    quick_rows: Annotated[int, Field(ge=100)] | None = None


class BaselinesParams(Section):
    """The section `baselines` of params.yaml. Its defaults are the paper's settings."""

    sets: dict[Name, BaselineSet] = {}
    seed: Seed = 0
    folds: Annotated[int, Field(ge=2, le=100)] = 10
    halves: Annotated[int, Field(ge=2, le=100)] = 10
    alpha: PositiveFloat = 1.0
    svm_C: PositiveFloat = 0.1
    nbsvm_C: PositiveFloat = 1.0
    beta: Annotated[float, Field(ge=0, le=1)] = 0.25
    tolerance: PositiveFloat = 0.1
    max_iter: PositiveInt = 1000


STUDY = StandaloneStudy("baselines", BaselinesParams)
