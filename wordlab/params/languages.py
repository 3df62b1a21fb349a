"""Languages and lists of stop words, as parameters name them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated

from pydantic import AfterValidator

from wordlab.runtime.errors import WordlabError, choices

ENGLISH = "en"
# Codes that are current, but that the lists of stop words know by another.
_SAME_LANGUAGE = {"nb": "no", "nn": "no", "fil": "tl"}
_OTHER_NAMES = {"bengali": "bn", "farsi": "fa", "mandarin": "zh", "slovene": "sl"}


def language_codes(value: str | Sequence[str]) -> tuple[str, ...]:
    """The ISO 639 codes of `french`, `fr`, `fr-CA`, `english+french` or a list of such."""
    names = re.split("[+,]", value) if isinstance(value, str) else value
    return tuple(dict.fromkeys(_code(name.strip()) for name in names))


def language_name(code: str) -> str:
    """The English name, in lower case."""
    return "english" if code == ENGLISH else _names().get(code, code)


def has_stop_words(code: str) -> bool:
    if code == ENGLISH:
        return True
    import stopwordsiso

    return stopwordsiso.has_lang(code)


def stop_languages(value: str | Sequence[str]) -> tuple[str, ...]:
    """The languages that a value of `stop_words` names: no language, if it is a list of words."""
    if isinstance(value, str):
        return language_codes(value)
    with suppress(WordlabError):
        if all(map(has_stop_words, codes := language_codes(value))):
            return codes
    return ()


def _code(name: str) -> str:
    if name.lower() in ("english", ENGLISH):  # the usual case, which need not wait for the table of names
        return ENGLISH
    from babel.core import get_global

    codes = {english: code for code, english in _names().items()} | _OTHER_NAMES
    code = codes.get(name.lower())
    if code is None and (tag := re.fullmatch(r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|\d{3}|han[st]))?", name.lower())):
        code = get_global("language_aliases").get(tag[1], tag[1]).partition("_")[0]
    if code is None or code not in _names():
        common = sorted(english for english, known in codes.items() if has_stop_words(known))
        raise WordlabError(f"'{name}' is not a language. Give its English name or its code. {choices(name, common)}")
    return _SAME_LANGUAGE.get(code, code)


@cache
def _names() -> dict[str, str]:
    from babel import Locale

    return {code: name.lower() for code, name in Locale(ENGLISH).languages.items() if "_" not in code}


def _check_languages(value: str | tuple[str, ...]) -> str | tuple[str, ...]:
    language_codes(value)
    return value


def _check_stop_words(value: str | tuple[str, ...]) -> str | tuple[str, ...]:
    for code in stop_languages(value):
        if not has_stop_words(code):
            name = language_name(code).title()
            raise WordlabError(f"There is no list of stop words for {name}. Give your own: stop_words: [word, word].")
    return value


Languages = Annotated[str | tuple[str, ...], AfterValidator(_check_languages)]
StopWords = Annotated[str | tuple[str, ...], AfterValidator(_check_stop_words)]
