"""What a token is, in plain Python. The compiled path derives its character tables from these rules."""

import re
import string
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

Token = tuple[str, int, int]  # its text, start and end

_MARKS = re.escape(string.punctuation.replace("\\", "") + "“”¨«»®´·º½¾¿¡§£₤‘’")
PATTERNS = {
    "words": re.compile(r"\w\w+"),
    "punctuation": re.compile(rf"[{_MARKS}]|[^\s{_MARKS}]+"),
    "spaces": re.compile(r"\S+"),
    "letters": re.compile(r"[^\W\d_]+"),
    "char_wb": re.compile(r"\S+"),
}
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONG_RUN = re.compile(r"\S{1000}")
_kiwi_lock = threading.Lock()


def normalise(text: str, lowercase: bool, strip_accents: str | None) -> str:
    if lowercase:
        text = text.lower()
    if strip_accents is None or text.isascii():
        return text
    text = unicodedata.normalize("NFKD", text)
    if strip_accents == "ascii":
        return text.encode("ascii", "ignore").decode()
    return "".join(char for char in text if not unicodedata.combining(char))


def settle_sigmas(text: str) -> str:
    """Lower-case each Σ in place. It is the one letter whose lower case depends on its neighbours."""
    lowered = text.replace("İ", "I").lower()  # İ alone grows when lower-cased
    return re.sub("Σ", lambda match: lowered[match.start()], text)


def tokenize(texts: list[str], kind: str, lowercase: bool) -> Iterable[list[Token]]:
    """The tokens of texts that are normalised already."""
    if kind == "morphemes":
        return _morphemes(texts)
    if kind == "lemmas":
        return (_lemmas(text, lowercase) for text in texts)
    if kind in PATTERNS:
        return (_matches(PATTERNS[kind], text) for text in texts)
    return map(_RULES[kind], texts)


def _matches(pattern: re.Pattern[str], text: str) -> list[Token]:
    return [(match[0], *match.span()) for match in pattern.finditer(text)]


def _characters(text: str) -> list[Token]:
    found = _matches(re.compile(r"(?s)\s\s+|."), text)
    return [(char if end - start == 1 else " ", start, end) for char, start, end in found]


def _spreadsheet(text: str) -> list[Token]:
    for mark in (". ", ": ", "?", "!", ";", ","):
        text = text.replace(mark, " " * len(mark))
    # Excel's LEN counts UTF-16 units.
    found = _matches(re.compile("[^ ]+"), text)
    return [token for token in found if len(token[0].encode("utf-16-le", "surrogatepass")) > 2 * 3]


def _whole(text: str) -> list[Token]:
    return [(text, 0, len(text))] if text else []


_RULES: dict[str, Callable[[str], list[Token]]] = {
    "char": _characters,
    "spreadsheet": _spreadsheet,
    "whole": _whole,
}


def _lemmas(text: str, lowercase: bool) -> list[Token]:
    found = _matches(PATTERNS["spaces"], text)
    return [(lemma, start, end) for word, start, end in found if (lemma := _lemma(word, lowercase))]


@lru_cache(maxsize=1 << 17)
def _lemma(word: str, lowercase: bool) -> str:
    import simplemma

    word = word.translate(_NO_PUNCTUATION)
    if not word or _SURROGATE.search(word):
        return word
    lemma = simplemma.lemmatize(word, lang="en")
    return lemma.lower() if lowercase else lemma


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    # Its dictionary of phrases doubles the time to load, and would give tokens that look like n-grams.
    return Kiwi(num_workers=-1, load_multi_dict=False)


def _morphemes(texts: list[str]) -> list[list[Token]]:
    pieces = []
    for row, text in enumerate(texts):
        # Kiwi refuses lone surrogates, and takes quadratic time over a long run without white space.
        text = _SURROGATE.sub("\ufffd", text)
        cuts = [0, *(match.end() for match in _LONG_RUN.finditer(text)), len(text)]
        pieces += [(row, start, text[start:end]) for start, end in pairwise(cuts)]
    found: list[list[Token]] = [[] for _ in texts]
    with _kiwi_lock:  # Kiwi spreads a batch over the cores itself
        batch = _kiwi().tokenize([piece for _, _, piece in pieces])
        for (row, start, _), tokens in zip(pieces, batch, strict=True):
            found[row] += [(token.form, start + token.start, start + token.end) for token in tokens]
    return found
