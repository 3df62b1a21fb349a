"""Everything that decides which terms a text has."""

from dataclasses import dataclass
from typing import Self

from wordlab.features.folding import normalizer_of
from wordlab.features.normalizer import Normalizer
from wordlab.features.stop_words import stop_list
from wordlab.params.features import View
from wordlab.params.languages import language_codes
from wordlab.params.tokenizers import Tokenizer, TokenOptions


@dataclass(frozen=True)
class Analyzer:
    tokenizer: Tokenizer | None  # None when the texts come as lists of tokens
    ngrams: tuple[int, int]
    normalizer: Normalizer = Normalizer()
    stop_words: frozenset[str] = frozenset()
    languages: tuple[str, ...] = ()

    @classmethod
    def of_view(cls, view: View) -> Self:
        languages = language_codes(view.language or ())
        return cls(view.tokenizer, view.ngrams, normalizer_of(view), stop_list(view.stop_words, view), languages)

    @property
    def by_character(self) -> bool:
        return self.tokenizer is not None and self.tokenizer.unit == "character"

    @property
    def options(self) -> TokenOptions:
        return TokenOptions(self.normalizer.lowercase, self.languages)
