"""Lists of stop words: common words that say little about a text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from wordlab.features.folding import normalizer_of
from wordlab.features.words import words_and_pairs
from wordlab.params.features import View
from wordlab.params.languages import ENGLISH, stop_languages
from wordlab.runtime.deferred import import_lock


def english() -> frozenset[str]:
    """scikit-learn's list, which the published recipes use."""
    with import_lock:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


def stop_list(value: str | Sequence[str] | None, view: View | None = None) -> frozenset[str]:
    """The words that a value of `stop_words` stands for, spelled as the tokens of `view` are if one is given."""
    if not value:
        return frozenset()
    return _stop_list(value if isinstance(value, str) else tuple(value), view)


def spelled_as_tokens(words: Iterable[str], view: View) -> frozenset[str]:
    """The words, and what the view makes of their case, accents and apostrophes."""
    given = frozenset(words)
    spellings = set(map(normalizer_of(view), given))
    if view.tokenizer.folds:  # a long Chinese word, for one, is counted in pieces
        spellings |= {piece for word in spellings if " " not in word for piece, _, _ in words_and_pairs(word)}
    return given | spellings


@lru_cache(maxsize=32)  # every fold of a search asks again
def _stop_list(value: str | tuple[str, ...], view: View | None) -> frozenset[str]:
    codes = stop_languages(value)
    words = set() if codes else set(value)
    for code in codes:
        words |= english() if code == ENGLISH else _listed(code)
    if view is None:
        return frozenset(words)
    if ENGLISH in codes and view.tokenizer.folds:
        # scikit-learn's list is made for a rule that cuts "didn't" in two.
        words |= {word for word in _listed(ENGLISH) if "'" in word.strip("'")}
    return spelled_as_tokens(words, view)


def _listed(code: str) -> set[str]:
    import stopwordsiso

    return stopwordsiso.stopwords(code)
