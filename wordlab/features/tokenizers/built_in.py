"""The tokenisers that come with wordlab. docs/counting.md gives an example of each."""

import re
import string
from collections.abc import Iterable

from wordlab.features.tokenizers.lemmas import lemmas
from wordlab.features.tokenizers.morphemes import morphemes
from wordlab.features.tokenizers.rules import BETWEEN_SPACES, CharacterRule, PatternRule, UnicodeRule
from wordlab.params.tokenizers import Token, Tokenizer, TokenOptions

_MARKS = re.escape(string.punctuation.replace("\\", "") + "“”¨«»®´·º½¾¿¡§£₤‘’")


def _whole(texts: list[str], options: TokenOptions) -> Iterable[list[Token]]:
    return ([(text, 0, len(text))] if text else [] for text in texts)


BUILT_IN = (
    # Right for every script.
    Tokenizer("unicode", UnicodeRule(everything=False), keeps_punctuation=False, folds=True),
    Tokenizer("unicode_punctuation", UnicodeRule(everything=True), folds=True),
    Tokenizer("unicode_char_wb", BETWEEN_SPACES, unit="character", within_words=True, folds=True),
    # scikit-learn's three.
    Tokenizer("words", PatternRule(re.compile(r"\w\w+"), shortest=2, sorts_as_text=True), keeps_punctuation=False),
    Tokenizer("char", CharacterRule(), unit="character"),
    Tokenizer("char_wb", BETWEEN_SPACES, unit="character", within_words=True),
    # Other simple rules.
    Tokenizer("punctuation", PatternRule(re.compile(rf"[{_MARKS}]|[^\s{_MARKS}]+"))),
    Tokenizer("spaces", BETWEEN_SPACES),
    Tokenizer("letters", PatternRule(re.compile(r"[^\W\d_]+"), sorts_as_text=True), keeps_punctuation=False),
    Tokenizer("whole", _whole, unit="cell"),
    # Those that know a language.
    Tokenizer("lemmas", lemmas, keeps_punctuation=False),
    Tokenizer("morphemes", morphemes, unit="morpheme"),
)
