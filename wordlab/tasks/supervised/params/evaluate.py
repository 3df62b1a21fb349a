"""The `evaluate:` section of a supervised study."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field, create_model, model_validator

from wordlab.params.base import Section, Seed
from wordlab.params.messages import ParamError, validate_nested
from wordlab.runtime.errors import choices
from wordlab.tasks.supervised.extras import EXTRAS, Extra


class Curve(Section):
    """The learning curve."""

    points: Annotated[int, Field(ge=2, le=50)] = 5  # training sizes
    repeats: Annotated[int, Field(ge=1, le=50)] = 3  # draws at each size; they give the spread
    max_rows: Annotated[int, Field(ge=10)] = 20000  # a larger corpus is sampled


class Evaluate(Section):
    model_config = ConfigDict(extra="allow")  # the keys of optional steps

    seed: Seed = 0
    resamples: Annotated[int, Field(ge=100, le=10_000)] = 1000  # of the bootstrap
    words: Annotated[int, Field(ge=1, le=1000)] = 25  # heaviest words listed for each class
    examples: Annotated[int, Field(ge=0, le=1000)] = 12  # confident mistakes shown
    curve: Curve = Curve()

    @property
    def extras(self) -> list[tuple[Extra, Any]]:
        """The optional steps that are switched on, with their values. By name, since DVC ignores the keys' order."""
        return [(EXTRAS[key], value) for key, value in sorted((self.model_extra or {}).items()) if value]

    @model_validator(mode="before")
    @classmethod
    def _known_extras(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {key: value if key in cls.model_fields else cls._extra(key, value) for key, value in values.items()}

    @classmethod
    def _extra(cls, key: str, value: Any) -> Any:
        if key not in EXTRAS:
            raise ParamError((key,), f"Unknown key. {choices(key, [*cls.model_fields, *EXTRAS])}")
        fields: dict[str, Any] = {key: (EXTRAS[key].value_type, ...)}
        return getattr(validate_nested(create_model("Extra", **fields), {key: value}), key)
