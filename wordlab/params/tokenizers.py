"""What a tokeniser must provide, and the table of all that `tokens:` can name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal

from wordlab.runtime.registry import Registry
from wordlab.runtime.user_code import is_dotted

Token = tuple[str, int, int]  # its text, start and end


@dataclass(frozen=True)
class TokenOptions:
    """The settings of a view that a tokeniser may need."""

    lowercase: bool = False
    languages: tuple[str, ...] = ()  # ISO 639 codes


@dataclass(frozen=True)
class Tokenizer:
    name: str
    # The tokens of each text of a batch. Case and accents have been dealt with already.
    split: Callable[[list[str], TokenOptions], Iterable[list[Token]]]
    # What its n-grams are made of. Morphemes are like words, but need not start or end where a word does.
    unit: Literal["word", "morpheme", "character", "cell"] = "word"
    keeps_punctuation: bool = True
    within_words: bool = False  # `split` gives words, and n-grams are of the characters of each
    folds: bool = False  # texts get Unicode's folding (features/folding.py), not scikit-learn's `str.lower`


# The rules belong to `features`, which lies above this package, so they are named as an entry point would be.
TOKENIZERS = Registry[Tokenizer](
    "tokeniser", "wordlab.tokenizers", lambda: resolve_name("wordlab.features.tokenizers.built_in:BUILT_IN")
)


def tokenizer_named(name: str) -> Tokenizer:
    """A registered tokeniser, or the user's function with this dotted name. That is imported only when first run."""
    if is_dotted(name):
        return Tokenizer(name, resolve_name("wordlab.features.tokenizers.user_function:UserFunction")(name))
    return TOKENIZERS.require(name)
