"""Words in their dictionary form, by simplemma."""

import string
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from wordlab.features.tokenizers.rules import BETWEEN_SPACES, UnicodeRule
from wordlab.params.languages import ENGLISH, language_name
from wordlab.params.tokenizers import Token, TokenOptions
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import SURROGATE

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_DICTIONARY_NAMES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}  # where simplemma's differ from our codes


def lemmas(texts: list[str], options: TokenOptions) -> Iterable[list[Token]]:
    dictionaries = _dictionaries(options.languages or (ENGLISH,))
    words_of = _unicode_words if options.languages else _words_without_punctuation
    for text in texts:
        yield [(_lemma(word, dictionaries, options.lowercase), start, end) for word, start, end in words_of(text)]


def _unicode_words(text: str) -> list[Token]:
    from wordlab.features.scripts import APOSTROPHES

    plain = text.translate(dict.fromkeys(map(ord, APOSTROPHES), "'"))
    words = UnicodeRule(everything=False).split(plain)
    return [(unicodedata.normalize("NFC", word), start, end) for word, start, end in words]


def _words_without_punctuation(text: str) -> list[Token]:
    """The rule of the published English recipes."""
    words = BETWEEN_SPACES.split(text)
    return [(bare, start, end) for word, start, end in words if (bare := word.translate(_NO_PUNCTUATION))]


@cache
def _dictionaries(languages: tuple[str, ...]) -> tuple[str, ...]:
    """Those of the languages that have one. Words that no dictionary holds stay as they are."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    names = (_DICTIONARY_NAMES.get(code, code) for code in languages)
    if not (known := tuple(name for name in names if name in SUPPORTED_LANGUAGES)):
        named = " or ".join(language_name(code).title() for code in languages)
        raise WordlabError(f"There is no dictionary of lemmas for {named}. Use tokens: unicode.")
    return known


@lru_cache(maxsize=1 << 17)
def _lemma(word: str, dictionaries: tuple[str, ...], lowercase: bool) -> str:
    import simplemma

    if SURROGATE.search(word):
        return word
    lemma = simplemma.lemmatize(word, lang=dictionaries)
    return lemma.lower() if lowercase else lemma
