"""Which texts an encoder cannot read, because its vocabulary lacks their script or their signs.

Such texts all get nearly the same vector, so they would look alike however different they are.
"""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from wordlab.features.encoders.tokenizer import SubwordTokenizer

JUDGED_CHARACTERS = 300


class _RoundTrip(SubwordTokenizer):
    def known_part(self, text: str) -> str:
        """The text without what the tokeniser turns into its unknown token."""
        return str(self._tokenizer.decode(self.ids(text), skip_special_tokens=True))


def unreadable(texts: Sequence[str], tokenizer_json: Callable[[], str]) -> list[int]:
    """The texts, by position, of whose letters the tokeniser knows under half. Without letters, symbols count."""
    starts = (text[:JUDGED_CHARACTERS] for text in texts)
    # Every vocabulary can spell ASCII, so for most corpora the tokeniser need not even be loaded.
    doubtful = {position: text for position, text in enumerate(starts) if not _mostly_ascii(text)}
    if not doubtful:
        return []
    tokenizer = _tokenizer(tokenizer_json())
    return [position for position, text in doubtful.items() if _mostly_lost(text, tokenizer.known_part(text))]


_tokenizer = lru_cache(maxsize=1)(_RoundTrip)  # a model is asked about one batch after another


def _mostly_lost(text: str, known: str) -> bool:
    category = "L" if _count("L", text) else "S"
    return 2 * _count(category, known) < _count(category, text)


def _mostly_ascii(text: str) -> bool:
    if text.isascii():
        return True
    plain = text.encode("ascii", "ignore").decode()
    return sum(map(str.isalpha, plain)) > len(text) - len(plain)


def _count(category: str, text: str) -> int:
    """The characters of one Unicode category: L for letters, S for symbols."""
    return sum(unicodedata.category(character)[0] == category for character in unicodedata.normalize("NFKC", text))
