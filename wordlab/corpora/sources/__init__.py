"""One reader for each built-in source. A new source is a module here, and a name in params/corpora.py."""

from collections.abc import Iterable

from wordlab.corpora.fetching.fetcher import File, Origin
from wordlab.corpora.sources import gutenberg, imdb, mandrill, newsgroups, nsmc, opinosis, sentiment, toxic
from wordlab.corpora.sources.reader import Reader
from wordlab.params.corpora import AnySource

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


def files_asked_for(sources: Iterable[AnySource], origin: Origin) -> list[File]:
    """What the sources ask of `origin`, each file once. A source that reads a sample folder asks nothing."""
    files: list[File] = []
    for source in sources:
        if not source.sample:
            reader = READERS[source.reader]
            files += [*reader.files, *reader.files_to_check(source, origin)]
    return list(dict.fromkeys(files))
