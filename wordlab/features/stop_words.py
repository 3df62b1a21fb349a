"""Stop-word lists."""


def english() -> frozenset[str]:
    """scikit-learn's list, which the published recipes use."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS
