"""What is done to case and accents before a text is split into tokens."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Normalizer:
    """scikit-learn's rule: `str.lower`, then accents."""

    lowercase: bool = False
    strip_accents: str | None = None

    def __call__(self, text: str) -> str:
        return self.each_character(text)

    def each_character(self, text: str) -> str:
        """What characters become, wherever they stand, in a text that has been through `settle`."""
        return without_accents(text.lower() if self.lowercase else text, self.strip_accents)

    def settle(self, text: str) -> str:
        """Deal with the characters whose fate depends on their neighbours. Here that is Σ, which ends a word as ς."""
        if not self.lowercase or "Σ" not in text:
            return text
        lowered = text.replace("İ", "I").lower()  # İ alone grows when lower-cased
        return re.sub("Σ", lambda match: lowered[match.start()], text)

    def pieces(self, text: str) -> Iterable[str]:
        """Short stretches, as long in all as the text, that can each be normalised alone."""
        return self.settle(text)


def without_accents(text: str, strip_accents: str | None) -> str:
    if strip_accents is None or text.isascii():
        return text
    text = unicodedata.normalize("NFKD", text)
    if strip_accents == "ascii":
        return text.encode("ascii", "ignore").decode()
    return "".join(char for char in text if not unicodedata.combining(char))
