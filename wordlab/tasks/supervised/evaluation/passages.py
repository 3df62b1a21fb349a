"""A word in its context."""

import re

from wordlab.features.views import term_spans
from wordlab.params.features import View

CONTEXT = 70
# A term that is not spelled as in the text, such as a lemma, is looked for in this many characters.
TOKENISED = 20_000


def passage(text: str, term: str, view: View) -> tuple[str, str, str] | None:
    """The first use of `term`, and what stands before and after it, each on one line."""
    span = _as_spelled(text, term, view) or next(
        ((start, end) for found, start, end in term_spans(text[:TOKENISED], view) if found == term), None
    )
    if span is None:
        return None
    start, end = span
    before, after = _one_line(text, max(start - CONTEXT, 0), start), _one_line(text, end, end + CONTEXT)
    before = before if start <= CONTEXT else "…" + _without_cut_word(before[::-1])[::-1]
    after = after if end + CONTEXT >= len(text) else _without_cut_word(after) + "…"
    return before, _one_line(text, start, end), after


def _one_line(text: str, start: int, end: int) -> str:
    return re.sub(r"\s+", " ", text[start:end])


def _without_cut_word(text: str) -> str:
    # Only a short tail goes: a language without spaces would lose everything.
    return re.sub(r" \S{0,15}$", "", text)


def _as_spelled(text: str, term: str, view: View) -> tuple[int, int] | None:
    """Far quicker than tokenising a book."""
    pattern = r"\W*".join(map(re.escape, term.split()))
    if view.tokens not in ("char", "char_wb", "morphemes"):
        pattern = r"\b" * term[:1].isalnum() + pattern + r"\b" * term[-1:].isalnum()
    found = re.search(pattern, text, re.IGNORECASE if view.lowercase else re.NOFLAG) if pattern else None
    return found.span() if found else None
