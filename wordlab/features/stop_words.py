"""Lists of stop words: common words that say little about a text."""

from collections.abc import Sequence

from wordlab.params.languages import ENGLISH, stop_languages


def english() -> frozenset[str]:
    """scikit-learn's list, which the published recipes use."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS


def stop_list(value: str | Sequence[str] | None, view: object = None) -> frozenset[str]:
    """The words that a value of `stop_words` stands for: those of one or more languages, or the list itself."""
    if not value:
        return frozenset()
    if codes := stop_languages(value):
        return frozenset().union(*map(_of_language, codes))
    return frozenset(value)


def _of_language(code: str) -> frozenset[str]:
    if code == ENGLISH:
        return english()
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(code))
