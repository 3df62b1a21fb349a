"""The `evaluate:` section of a supervised study."""

from typing import Annotated, Literal

from pydantic import Field

from wordlab.params.base import Section, Seed


class Curve(Section):
    """The learning curve."""

    points: Annotated[int, Field(ge=2, le=50)] = 5  # training sizes
    repeats: Annotated[int, Field(ge=1, le=50)] = 3  # draws at each size; they give the spread
    max_rows: Annotated[int, Field(ge=10)] = 20000  # a larger corpus is sampled


class Evaluate(Section):
    seed: Seed = 0
    resamples: Annotated[int, Field(ge=100, le=10_000)] = 1000  # of the bootstrap
    words: Annotated[int, Field(ge=1, le=1000)] = 25  # heaviest words listed for each class
    examples: Annotated[int, Field(ge=0, le=1000)] = 12  # confident mistakes shown
    curve: Curve = Curve()
    group_rankings: bool = False  # place every group between the two classes
    kaggle_file: bool = False  # write the test probabilities as submission.csv
    workbook: bool = False  # check the sums against the workbook that the corpus came in
    lexicons: tuple[Literal["vader", "sentiwordnet"], ...] = ()  # score these beside the trained models
