"""What decides a text's vector, apart from the weights and the tokeniser themselves."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from wordlab.params.base import Section

if TYPE_CHECKING:
    import numpy as np

Pooling = Literal["mean", "cls"]
Precision = Literal["int8", "float32"]
Weights: TypeAlias = "dict[str, np.ndarray]"


class EncoderSettings(Section):
    """An encoder's settings, gathered from its files and from the view. A saved model keeps them."""

    checksum: str
    precision: Precision
    width: int
    layers: int
    heads: int
    epsilon: float
    window: int  # the most tokens that the model takes at once
    max_tokens: int
    prefix: str
    pooling: Pooling
    # Models of format 3 lack the rest, and were run as these defaults say.
    after_prefix: str = ""  # the white space that ends the prefix, which some tokenisers join to the first word
    lowercase: bool = False  # put texts in lower case before they are tokenised
    bert_normalizer: tuple[tuple[str, bool], ...] = ()  # options that override tokenizer.json's, if it is BERT's
    onnx_file: str | None = None  # run this file, not wordlab's own network; `layers` and `heads` are then 0
