"""Parameters of a topic study."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from wordlab.params.base import Name, Section
from wordlab.tasks.unsupervised.params.study import SWEEP, Grouper, GroupingStudy, Size


class TopicModel(Grouper):
    method: Literal["graph", "mixture", "lda", "nmf", "lsa", "sklearn_lda"] = "mixture"
    topics: Size | None = None
    max_df: Annotated[float, Field(gt=0, le=1)] = 0.5

    @property
    def size(self) -> int | None:
        return self.topics

    @model_validator(mode="before")
    @classmethod
    def _lda_reads_counts(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("method") in ("lda", "sklearn_lda"):
            return {"tf": "count", "idf": "none", "norm": "none"} | given
        return given


class TopicSearch(Section):
    topics: tuple[Size, ...] = SWEEP


class TopicEvaluation(Section):
    words: Annotated[int, Field(ge=1, le=100)] = 15
    typical: Annotated[int, Field(ge=0, le=100)] = 3


class TopicsStudy(GroupingStudy[TopicModel]):
    task: Literal["topics"]
    model: TopicModel = Field(default_factory=TopicModel)
    search: TopicSearch = Field(default_factory=TopicSearch)
    recipes: dict[Name, TopicModel] = {}
    evaluate: TopicEvaluation = Field(default_factory=TopicEvaluation)

    @property
    def sweep(self) -> tuple[int, ...]:
        return self.search.topics
