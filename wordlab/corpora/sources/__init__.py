"""One reader for each built-in source. A new source is a module here, and a name in params/corpora.py."""

from wordlab.corpora.sources import gutenberg, imdb, mandrill, newsgroups, nsmc, opinosis, sentiment, toxic
from wordlab.corpora.sources.reader import Reader

READERS: dict[str, Reader] = {
    "gutenberg": gutenberg.READER,
    "imdb": imdb.READER,
    "imdb_wheel": imdb.WHEEL_READER,
    "mandrill": mandrill.READER,
    "newsgroups": newsgroups.READER,
    "newsgroups_wheel": newsgroups.WHEEL_READER,
    "nsmc": nsmc.READER,
    "opinosis": opinosis.READER,
    "sentiment": sentiment.READER,
    "sentiment_wheels": sentiment.WHEEL_READER,
    "toxic": toxic.READER,
}
