"""The settings of an encoder view. Every stage reads this module, so it imports nothing heavy."""

from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from wordlab.features.encoders.settings import Pooling, Precision
from wordlab.params.view import ViewParams


class EncoderView(ViewParams):
    """A column of the corpus as the vectors of a pretrained model."""

    encoder: Annotated[str, Field(min_length=1)]  # a model's name on Hugging Face, or a folder
    revision: str | None = None  # the model's commit on the hub
    checksum: Annotated[str, Field(pattern="^[0-9a-f]{32}$")] | None = None  # of the files that are read
    max_tokens: Annotated[int, Field(ge=16, le=8192)] = 512  # read this much of each text, from all over it
    precision: Precision = "int8"
    prefix: str | None = None  # put before every text; by default, what the model expects
    pooling: Pooling | None = None  # by default, what the model was trained with
    # The layers whose vectors are kept, side by side, counting from 1. By default, only the last.
    layers: Annotated[tuple[PositiveInt, ...], AfterValidator(lambda given: tuple(sorted(set(given))))] = ()

    @property
    def layer_choices(self) -> tuple[int, ...]:
        return self.layers
