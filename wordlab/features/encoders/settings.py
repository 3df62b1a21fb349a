"""What decides a text's vector, apart from the weights and the tokeniser themselves."""

from typing import TYPE_CHECKING, Literal, Self, TypeAlias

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
    width: int  # of one layer
    layers: int  # how many are run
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
    read_layers: tuple[int, ...] = ()  # in rising order, counting from 1; none stands for the last

    @property
    def output_layers(self) -> tuple[int, ...]:
        """The layers whose vectors stand side by side in a text's row."""
        return self.read_layers or (self.layers,)

    def of_layer(self, layer: int) -> Self:
        """These settings for one layer's vector, which does not depend on what else is read."""
        return self.model_copy(update={"layers": layer, "read_layers": ()})
