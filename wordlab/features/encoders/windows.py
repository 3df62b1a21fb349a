"""Which tokens of a text an encoder reads.

A text within `max_tokens` is read whole. A longer one is read in passages, spread evenly from its first token to its
last. What is read goes through the model in windows of equal size, as few as the model's own limit allows.
"""

from math import ceil
from typing import TypeVar

from wordlab.features.encoders.settings import EncoderSettings
from wordlab.features.encoders.tokenizer import SubwordTokenizer
from wordlab.runtime.errors import WordlabError

T = TypeVar("T")

_PASSAGE_TOKENS = 128
_CHARACTERS_PER_TOKEN = 32  # far more than any language needs; no more of a book than this is even tokenised


def _spread(length: int, budget: int, passages: int) -> list[slice]:
    """Slices that take at most `budget` of `length` things, the first from the start and the last from the end."""
    if length <= budget:
        return [slice(0, length)]
    size = budget // passages
    starts = (number * (length - size) // (passages - 1) for number in range(passages))
    return [slice(start, start + size) for start in starts]


class WindowCutter:
    def __init__(self, tokenizer_json: str, settings: EncoderSettings) -> None:
        self._tokenizer = SubwordTokenizer(
            tokenizer_json, settings.lowercase, settings.bert_normalizer, settings.after_prefix
        )
        self._opening, self._closing = self._tokenizer.surroundings(settings.prefix)
        if not (added := len(self._opening) + len(self._closing)):
            raise WordlabError("The encoder's tokeniser marks neither end of a text. Choose a sentence encoder.")
        self._room = settings.window - added
        self._budget = settings.max_tokens - added
        self._passages = max(2, settings.max_tokens // _PASSAGE_TOKENS)
        if min(self._room, self._budget) < self._passages:
            raise WordlabError("The encoder's prefix leaves no room for the text. Shorten it, or raise max_tokens.")

    def windows(self, text: str) -> list[list[int]]:
        """The token ids of each window, with the opening mark, the prefix and the closing mark."""
        excerpt = "".join(text[part] for part in self._excerpt(text))
        return [self._opening + ids + self._closing for ids in self._select(self._tokenizer.ids(excerpt))]

    def characters(self, text: str) -> list[list[list[int]]]:
        """For each token of each window, the positions of its characters. Marks and the prefix have none."""
        positions = [position for part in self._excerpt(text) for position in range(part.start, part.stop)]
        spans = self._tokenizer.spans("".join(text[position] for position in positions))
        tokens = [[position for position in positions[span] if not text[position].isspace()] for span in spans]
        return [[[]] * len(self._opening) + window + [[]] * len(self._closing) for window in self._select(tokens)]

    def _excerpt(self, text: str) -> list[slice]:
        """The parts of the text that are tokenised: all but white space at its ends, unless it is very long."""
        start, length = len(text) - len(text.lstrip()), len(text.strip())
        parts = _spread(length, self._budget * _CHARACTERS_PER_TOKEN, self._passages)
        return [slice(start + part.start, start + part.stop) for part in parts]

    def _select(self, tokens: list[T]) -> list[list[T]]:
        read = [token for passage in _spread(len(tokens), self._budget, self._passages) for token in tokens[passage]]
        count = max(1, ceil(len(read) / self._room))
        return [read[number * len(read) // count : (number + 1) * len(read) // count] for number in range(count)]
