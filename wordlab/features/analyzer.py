"""From a shard of texts to its units, by one set of rules."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wordlab.features.alphabet import alphabet
from wordlab.features.string_table import StringTable
from wordlab.features.strings import Strings
from wordlab.features.tokenizers import PATTERNS, normalise, tokenize
from wordlab.features.units import Units

Shard = Strings | list[Any]  # texts, or for "given" tokens a list of them for each text


@dataclass(frozen=True)
class Analyzer:
    tokens: str  # a kind of `params.features.Tokens`, or "given" when shards come tokenised
    ngrams: tuple[int, int]
    lowercase: bool = False
    strip_accents: str | None = None
    stop_words: frozenset[str] = frozenset()

    @property
    def by_character(self) -> bool:
        return self.tokens in ("char", "char_wb")

    @property
    def nested(self) -> bool:
        """Whether to count only the longest n-gram at each place, and read the others off as its prefixes.

        That needs n-grams to sort as their units do, which fails if a token can hold a space or a lower byte.
        """
        low, high = self.ngrams
        return 0 < high - low < 8 and (self.by_character or self.tokens in ("words", "letters"))

    def units(self, shard: Shard) -> Units:
        if self.tokens == "given" and isinstance(shard, list):
            units = Units.of_tokens(shard)
        elif self.tokens in PATTERNS or self.tokens == "char":
            rewritten = alphabet(self.tokens, self.lowercase, self.strip_accents).rewrite(shard)
            if self.tokens == "char":
                return Units.characters(rewritten)
            units = Units.tokens(rewritten, 2 if self.tokens == "words" else 1)
            if self.tokens == "char_wb":
                return units.padded_characters()
        else:
            raw = shard.to_list() if isinstance(shard, Strings) else shard
            texts = [normalise(text, self.lowercase, self.strip_accents) for text in raw]
            found = tokenize(texts, self.tokens, self.lowercase)
            units = Units.of_tokens([[token for token, _, _ in tokens] for tokens in found])
        return units.without(self._stop_table) if self.stop_words else units

    @cached_property
    def _stop_table(self) -> StringTable:
        return StringTable(Strings.of(list(self.stop_words)).spans())
