"""One spelling for texts that differ only in case, in their apostrophes, or in how Unicode stores them."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex

from wordlab.features.normalizer import Normalizer, without_accents
from wordlab.features.scripts import APOSTROPHE, IGNORED, MARK
from wordlab.params.features import View

# Unicode's names for a character that is only another shape of others: Ａ, ｶ, 𝐀, and the forms of Arabic letters.
_SHAPES = ("<wide>", "<narrow>", "<font>", "<initial>", "<medial>", "<final>", "<isolated>")
# Turkish pairs I with ı and İ with i. Only if all four are one letter does case not matter in any language.
_ONE_I = str.maketrans("İı", "ii")
_ACUTE, _DOT_ABOVE = "\u0301", "\u0307"
_APOSTROPHE, _IGNORED = regex.compile(APOSTROPHE, regex.V1), regex.compile(IGNORED, regex.V1)
# Vowels and final consonants of Korean, and shapes of Arabic vowel marks, which join the character before them.
JOINS_BACK = r"[\u1160-\u11ff\uffa0-\uffdc\ufe70-\ufe7f]"
_CLUSTER = regex.compile(rf".[{MARK}{JOINS_BACK}]*", regex.V1 | regex.DOTALL)


class UnicodeNormalizer(Normalizer):
    """Unicode's case folding and normal form, in place of scikit-learn's rule."""

    def __call__(self, text: str) -> str:
        return self.each_character(self.settle(text))

    def each_character(self, text: str) -> str:
        text = self._fold(text)
        return self._fold(without_accents(text, self.strip_accents)) if self.strip_accents else text

    def settle(self, text: str) -> str:
        """Join and order letters and their marks, as when e and an accent become é."""
        if text.isascii():
            return text
        text = self._fold(unicodedata.normalize("NFC", text))
        if self.lowercase:
            text = text.replace("i" + _DOT_ABOVE, "i")  # what most programs make of İ
        return unicodedata.normalize("NFC", text)

    def pieces(self, text: str) -> Iterable[str]:
        return _CLUSTER.findall(text)

    def _fold(self, text: str) -> str:
        return text.translate(_table(self.lowercase))


def normalizer_of(view: View) -> Normalizer:
    return (UnicodeNormalizer if view.tokenizer.folds else Normalizer)(view.lowercase, view.strip_accents)


def is_shape(char: str) -> bool:
    return unicodedata.decomposition(char).startswith(_SHAPES)


class _Table(dict[int, str]):
    """For `str.translate`; filled as characters are met."""

    def __init__(self, lowercase: bool) -> None:
        self._lowercase = lowercase

    def __missing__(self, code_point: int) -> str:
        char = chr(code_point)
        folded = _fold_once(char, self._lowercase)
        self[code_point] = char if folded == char else folded.translate(self)
        return self[code_point]


_table = cache(_Table)


def _fold_once(char: str, lowercase: bool) -> str:
    if _IGNORED.match(char):
        return ""
    if _APOSTROPHE.match(char):
        return "'"
    if is_shape(char):
        return unicodedata.normalize("NFKC", char)
    if lowercase:
        char = unicodedata.normalize("NFD", char.translate(_ONE_I).casefold())
        if "α" <= char[0] <= "ω":  # Greek in capitals is written without its accents
            char = char.replace(_ACUTE, "")
    return unicodedata.normalize("NFC", char)
