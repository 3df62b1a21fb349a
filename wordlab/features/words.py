"""Where the words of a text are, in any script. The `unicode` tokenisers, explanations and lengths share this rule."""

from functools import cache
from itertools import pairwise

import regex

from wordlab.features.scripts import APOSTROPHE, LETTER, MARK, SYMBOL, UNSPACED
from wordlab.params.tokenizers import Token

# An apostrophe stays inside its word (didn't), except after these short words of French, Italian and Catalan (l'hôtel).
ELISIONS = (
    *("c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"),
    *("all", "coll", "dall", "dell", "nell", "sull", "quell", "quest", "un"),
)
_ELISION = "|".join("".join(f"[{letter}{letter.upper()}]" for letter in word) for word in ELISIONS)
_LETTERS = f"{LETTER}[{LETTER}{MARK}]*"
_WORD = f"(?:{_ELISION})(?={APOSTROPHE})|{_LETTERS}(?:{APOSTROPHE}{_LETTERS})*"
_UNSPACED_LETTER = f"{UNSPACED}{MARK}*"
_SIGN = f"[{SYMBOL}{APOSTROPHE}]"
_CLASSES = {"letter": LETTER, "unspaced": UNSPACED, "mark": MARK, "apostrophe": APOSTROPHE, "sign": SYMBOL}
_CLASS = "|".join(f"(?P<{name}>{members})" for name, members in _CLASSES.items())


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.V1)  # when first needed, as each takes some milliseconds


def _spans(pattern: str, text: str) -> list[Token]:
    return [(match[0], *match.span()) for match in _compiled(pattern).finditer(text)]


def word_spans(text: str) -> list[Token]:
    """Each word as it is written, with its start and end. A run of punctuation or emoji is a word too.

    Where a script has no spaces, nothing shows where words end, so each letter with its marks is one.
    """
    return _spans(f"{_WORD}|{_UNSPACED_LETTER}|[{_SIGN}{MARK}]+", text)


def words_and_signs(text: str) -> list[Token]:
    """As `word_spans`, but each sign stands alone."""
    return _spans(f"{_WORD}|{_UNSPACED_LETTER}|{_SIGN}", text)


def words_and_pairs(text: str) -> list[Token]:
    """The words, but for lone ASCII characters; and of an unspaced run, each two letters that are neighbours."""
    tokens = []
    for match in _compiled(f"{_WORD}|({_UNSPACED_LETTER})+").finditer(text):
        spans = [(first[0], second[1]) for first, second in pairwise(match.spans(1))] or [match.span()]
        tokens += [(text[start:end], start, end) for start, end in spans]
    return [token for token in tokens if len(token[0]) > 1 or not token[0].isascii()]


def count_words(text: str) -> int:
    """How many of `word_spans` are not punctuation."""
    return len(_compiled(f"{_WORD}|{_UNSPACED_LETTER}").findall(text))


def blank_punctuation(text: str) -> str:
    """The text with a space for each character that is neither a letter, a digit nor a mark."""
    return _compiled(f"[^{LETTER}{UNSPACED}{MARK}]").sub(" ", text)


def has_unspaced(text: str) -> bool:
    return _compiled(UNSPACED).search(text) is not None


def class_of(char: str) -> str | None:
    """`letter`, `unspaced`, `mark`, `apostrophe` or `sign`; None for white space and control characters."""
    match = _compiled(_CLASS).match(char)
    return match.lastgroup if match else None
