"""Parameters of a clustering study."""

from typing import Annotated, Literal

from pydantic import Field

from wordlab.params.base import Name, Section
from wordlab.params.features import Weighting
from wordlab.tasks.unsupervised.params.study import SWEEP, Grouper, GroupingStudy, Size


class ClusterModel(Grouper):
    method: Literal["kmeans"] = "kmeans"
    clusters: Size | None = None
    starts: Annotated[int, Field(ge=1, le=1000)] = 10
    max_df: Annotated[float, Field(gt=0, le=1)] = 0.85

    @property
    def size(self) -> int | None:
        return self.clusters


class ClusterSearch(Section):
    clusters: tuple[Size, ...] = SWEEP


class ClusterEvaluation(Section):
    words: Annotated[int, Field(ge=1, le=100)] = 10
    typical: Annotated[int, Field(ge=0, le=100)] = 3
    neighbours: Annotated[int, Field(ge=1, le=100)] = 5


class ClustersStudy(GroupingStudy[ClusterModel]):
    task: Literal["clusters"]
    model: ClusterModel = Field(default_factory=ClusterModel)
    search: ClusterSearch = Field(default_factory=ClusterSearch)
    recipes: dict[Name, ClusterModel] = {}
    evaluate: ClusterEvaluation = Field(default_factory=ClusterEvaluation)

    @property
    def sweep(self) -> tuple[int, ...]:
        return self.search.clusters

    @property
    def similarity(self) -> Weighting:
        return self.model.model_copy(update={"norm": "l2"})  # so that the cosines equal those in its tables
