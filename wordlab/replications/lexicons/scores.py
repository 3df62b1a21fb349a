"""Sentiment from word lists, with no training. A score above 0 means positive."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from wordlab.runtime.errors import WordlabError

SENTIWORDNET_MEMBER = "sentiwordnet/SentiWordNet_3.0.0.txt"


class _WindowedVader(SentimentIntensityAnalyzer):
    """The same scores in less time.

    VADER's rules look three words back and two ahead, yet it lower-cases the whole text again for
    each of them. Here they are shown only those words.
    """

    def sentiment_valence(
        self, valence: float, sentitext: Any, item: str, i: int, sentiments: list[float]
    ) -> list[float]:
        if item.lower() not in self.lexicon:
            sentiments.append(valence)
            return sentiments
        start = max(i - 3, 0)
        window = SimpleNamespace(
            words_and_emoticons=sentitext.words_and_emoticons[start : i + 3],
            is_cap_diff=sentitext.is_cap_diff,
        )
        return super().sentiment_valence(valence, window, item, i - start, sentiments)


@cache
def _vader() -> _WindowedVader:
    return _WindowedVader()


def vader_scores(texts: Iterable[str]) -> list[float]:
    """VADER's compound score of each text, from -1 to 1."""
    return [_vader().polarity_scores(text)["compound"] for text in texts]


def read_sentiwordnet(archive: Path) -> dict[str, float]:
    """Each lemma's positive minus negative score.

    There is no tagger to choose a part of speech, so the score is the mean over the lemma's most
    common sense in each part of speech that it has.
    """
    try:
        with zipfile.ZipFile(archive) as file:
            lines = file.read(SENTIWORDNET_MEMBER).decode("utf-8").split("\n")
    except (zipfile.BadZipFile, KeyError):
        raise WordlabError(
            f"{archive} is not a zip file that holds {SENTIWORDNET_MEMBER}. Fetch it again: dvc repro --force"
        ) from None
    first_senses = defaultdict(list)
    for line in lines:
        if line[:1].isalpha():  # the rest are comments, and a last row with no part of speech
            _, _, positive, negative, senses, _ = line.split("\t", 5)
            for sense in senses.split():
                if sense.endswith("#1"):
                    first_senses[sense.removesuffix("#1")].append(float(positive) - float(negative))
    return {lemma: fmean(scores) for lemma, scores in first_senses.items()}
