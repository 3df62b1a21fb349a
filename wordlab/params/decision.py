"""A study's `decision` section: what its answers must achieve on new rows."""

from typing import Any, Self

from pydantic import field_validator, model_validator

from wordlab.params.base import Section
from wordlab.params.messages import ParamError

GOALS = ("min_accuracy", "min_precision", "min_recall")


class Decision(Section):
    min_accuracy: float | None = None  # answer only the rows on which this can be kept
    positive: str | None = None  # the class whose threshold the next two set
    min_precision: float | None = None
    min_recall: float | None = None

    @property
    def rule(self) -> str | None:
        """The one of GOALS that is set."""
        return next((key for key in GOALS if getattr(self, key) is not None), None)

    @model_validator(mode="before")
    @classmethod
    def _empty(cls, values: Any) -> Any:
        return {} if values is None else values

    @field_validator("positive", mode="before")
    @classmethod
    def _as_name(cls, value: Any) -> Any:
        """YAML reads the classes 1 and true as values."""
        return str(value).lower() if isinstance(value, bool | int | float) else value

    @field_validator(*GOALS)
    @classmethod
    def _share(cls, value: float | None) -> float | None:
        if value is not None and not 0 < value < 1:
            raise ValueError(f"Give a share above 0 and below 1, such as 0.95; got {value:g}.")
        return value

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        goals = [key for key in GOALS if getattr(self, key) is not None]
        if len(goals) > 1:
            raise ParamError((goals[1],), f"A threshold can keep one promise. Keep either {goals[0]} or {goals[1]}.")
        about_a_class = self.rule in ("min_precision", "min_recall")
        if about_a_class and self.positive is None:
            raise ParamError((goals[0],), "It is about one class. Name that class as positive.")
        if self.positive is not None and not about_a_class:
            raise ParamError(("positive",), "It goes with min_precision or min_recall. Set one, or remove it.")
        return self
