"""A word in its context."""

import re

from wordlab.features.folding import normalizer_of
from wordlab.features.views import term_spans
from wordlab.params.features import View

CONTEXT = 70
# A term that is not spelled as in the text, such as a lemma, is looked for in this many characters.
TOKENISED = 20_000
_BLOCK = re.compile(r"(?s).{1,2000}\S{0,200}")  # ends where a word does, if the text has spaces


def passage(text: str, term: str, view: View) -> tuple[str, str, str] | None:
    """The first use of `term`, and what stands before and after it, each on one line."""
    if view.tokenizer.folds:
        span = _in_folded_text(text, term, view)
    else:
        span = _as_spelled(text, term, view) or _first_use(text[:TOKENISED], term, view)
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


def _first_use(text: str, term: str, view: View) -> tuple[int, int] | None:
    return next(((start, end) for each, start, end in term_spans(text, view) if each == term), None)


def _in_folded_text(text: str, term: str, view: View) -> tuple[int, int] | None:
    """A folded term may be spelled in many ways. Only the blocks of the text that can hold it are tokenised."""
    fold, whole = normalizer_of(view), view.model_copy(update={"excerpt": 0})
    for block in _BLOCK.finditer(text):
        folded = fold(block[0])
        if all(word in folded for word in term.split()) and (span := _first_use(block[0], term, whole)):
            return block.start() + span[0], block.start() + span[1]
    return None


def _as_spelled(text: str, term: str, view: View) -> tuple[int, int] | None:
    """Far quicker than tokenising a book."""
    pattern = r"\W*".join(map(re.escape, term.split()))
    if view.tokenizer.unit in ("word", "cell"):
        pattern = r"\b" * term[:1].isalnum() + pattern + r"\b" * term[-1:].isalnum()
    match = re.search(pattern, text, re.IGNORECASE if view.lowercase else re.NOFLAG) if pattern else None
    return match.span() if match else None
