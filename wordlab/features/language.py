"""Which languages texts are in, by py3langid."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from wordlab.params.languages import has_stop_words, language_codes, language_name

_MOST_TEXTS, _MOST_CHARACTERS = 400, 400
_NO_LANGUAGE = re.compile(r"https?://\S+|www\.\S+|\S*@\S+|&#?\w+;|<[^<>]*>|\d+")
_LEAST_CERTAINTY = 0.1  # the first language's mean probability; codes and single words get less than half of it
# A further language must have this share of the texts, and this many.
_LEAST_SHARE, _LEAST_TEXTS = 0.05, 3
# A text is in none of the languages found so far if together they are less probable than this.
_UNEXPLAINED = 0.01
# The identifier tells apart varieties that can share their stop words.
_VARIETIES = {"wuu": "zh", "yue": "zh", "arz": "ar", "ary": "ar", "nn": "no", "pcm": "en", "uzs": "uz"}
_NOT_LANGUAGE = "zxx"


def find_languages(texts: Sequence[str]) -> list[str]:
    """The English names of the languages of these texts, the commonest first. Empty if none can be told."""
    stride = max(-(-len(texts) // _MOST_TEXTS), 1)
    openings = (_NO_LANGUAGE.sub(" ", text[:_MOST_CHARACTERS]).lower() for text in texts[::stride])
    unexplained = [_probabilities(text) for text in openings if any(map(str.isalpha, text))]
    least = max(_LEAST_SHARE * len(unexplained), _LEAST_TEXTS)
    # One short text is easily taken for a related language. So the texts vote together, and only those that the winner
    # cannot account for vote again.
    codes: list[str] = []
    while unexplained:
        ((code, votes),) = sum(unexplained, Counter[str]()).most_common(1)
        if votes < (least if codes else _LEAST_CERTAINTY * len(unexplained)):
            break
        codes.append(code)
        unexplained = [text for text in unexplained if sum(text[known] for known in codes) < _UNEXPLAINED]
    named = [code for code in codes if code != _NOT_LANGUAGE and language_name(code) != code]
    return [language_name(code) for code in named]


def parse_languages(value: str | Sequence[str]) -> list[str]:
    """The English names for `fr`, `French`, `pt-BR`, `en+fr` or `en,fr`. Raises `WordlabError` for an unknown one."""
    return [language_name(code) for code in language_codes(value)]


def with_stop_words(languages: Sequence[str]) -> list[str]:
    """Those of the languages that have a list of stop words."""
    return [language_name(code) for code in language_codes(languages) if has_stop_words(code)]


def _probabilities(text: str) -> Counter[str]:
    by_language = Counter[str]()
    for code, probability in _identifier().rank(text):
        by_language[_VARIETIES.get(code, code)] += probability
    return by_language


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
