"""A model's own tokeniser, and where in a text its tokens stand, which the library does not say."""

import unicodedata
from typing import Any

import tokenizers
from tokenizers.normalizers import BertNormalizer

from wordlab.runtime.surrogates import without_surrogates

_BERT_OPTIONS = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
_LONGEST_UNKNOWN = 100  # characters that may be skipped to find the next token
_MARKS_SPACES_CONTROLS = "MZC"  # Unicode's categories of what tokenisers drop


class SubwordTokenizer:
    """The options are those of `EncoderSettings`. Without them, texts are cut as `tokenizer_json` alone says."""

    def __init__(
        self,
        tokenizer_json: str,
        lowercase: bool = False,
        bert_normalizer: tuple[tuple[str, bool], ...] = (),
        after_prefix: str = "",
    ) -> None:
        tokenizer: Any = tokenizers.Tokenizer.from_str(tokenizer_json)
        if isinstance(normalizer := tokenizer.normalizer, BertNormalizer) and bert_normalizer:
            options = {name: getattr(normalizer, name) for name in _BERT_OPTIONS}
            tokenizer.normalizer = BertNormalizer(**options | dict(bert_normalizer))
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = tokenizer.truncation = None
            tokenizer = tokenizer.compile()
        else:  # before tokenizers 1.0, which is what transformers installs
            tokenizer.no_padding()
            tokenizer.no_truncation()
        self._tokenizer, self._lowercase, self._after_prefix = tokenizer, lowercase, after_prefix

    def ids(self, text: str) -> list[int]:
        """The tokens of a text that follows the prefix."""
        return self._encode(text and self._after_prefix + text)

    def surroundings(self, prefix: str) -> tuple[list[int], list[int]]:
        """The tokens that go before a text (the model's opening mark and the prefix), and those that go after it."""
        word, marked = self._encode("a"), self._encode("a", marked=True)
        start = marked.index(word[0])
        return marked[:start] + self._encode(prefix.rstrip()), marked[start + len(word) :]

    def _encode(self, text: str, marked: bool = False) -> list[int]:
        text = without_surrogates(text.lower() if self._lowercase else text)
        return list(self._tokenizer.encode(text, add_special_tokens=marked).ids)

    def spans(self, text: str) -> list[slice]:
        """The characters of each of `ids(text)`. Unknown tokens share what lies between their known neighbours."""
        letters = [_plain(character) for character in text]
        origins = [position for position, plain in enumerate(letters) for _ in plain]
        plain_text = "".join(letters)
        spans: list[slice] = []
        cursor = end = unplaced = 0
        for token in self.ids(text):
            piece = _plain(self._tokenizer.decode([token]).removeprefix("##"))
            start = plain_text.find(piece, cursor, cursor + len(piece) + _LONGEST_UNKNOWN) if piece else -1
            if start < 0:
                unplaced += 1
                continue
            cursor = start + len(piece)
            span = slice(origins[start], origins[cursor - 1] + 1)
            gap = slice(end, span.start)
            spans += [gap if text[gap].strip() else span] * unplaced + [span]
            end, unplaced = span.stop, 0
        return spans + [slice(end, len(text))] * unplaced


def _plain(text: str) -> str:
    """Without case, accents and spaces, so that a token reads the same as the text that it came from."""
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in decomposed if unicodedata.category(letter)[0] not in _MARKS_SPACES_CONTROLS)
