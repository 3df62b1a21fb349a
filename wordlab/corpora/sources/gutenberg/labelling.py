"""Selects books with Wikipedia's help, asking about no more authors than the sample needs."""

import math
from itertools import takewhile

from wordlab.corpora.fetching.web import HttpClient
from wordlab.corpora.sources.gutenberg.authors import Author
from wordlab.corpora.sources.gutenberg.catalogue import Record
from wordlab.corpora.sources.gutenberg.selection import Selection, draw, join
from wordlab.corpora.sources.gutenberg.wikipedia import BATCH, look_up
from wordlab.corpora.sources.reader import draw_key
from wordlab.params.corpora import GutenbergSource

GROWTH = 1.25  # of the number of authors looked up, from one try at filling the sample to the next


def select_with_wikipedia(
    records: list[Record], overrides: dict[str, Author], source: GutenbergSource, client: HttpClient
) -> tuple[Selection, dict[str, Author]]:
    """The selection, and the authors that were looked up for it.

    The draw takes books in an order that the seed fixes, so once the first books fill the sample, the later ones
    cannot change it. Asking about every author in the catalogue would take a quarter of an hour.
    """
    dropped = [record for record in records if record.dropped_by]
    usable = [record for record in records if not record.dropped_by]
    usable.sort(key=lambda record: draw_key(source.seed, record.id))
    links = list(dict.fromkeys(link for record in usable for link in record.links))
    # An override holds for every link to its page, so its own redirect must be known from the start.
    table = look_up(sorted(overrides.keys() & links), source.wikipedia, client)
    asked = 0
    while True:
        # Whole batches, so that a run with another limit finds them in the cache.
        to_ask = BATCH * math.ceil(max(asked * GROWTH, asked + 1) / BATCH) if source.limit else len(links)
        table |= look_up(links[asked:to_ask], source.wikipedia, client)
        asked = to_ask
        labelled = _until_an_unknown_author(usable, table)
        selection = join([*dropped, *labelled], table, overrides)
        draw(selection, source.limit, source.per_author, source.seed)
        if len(selection.books) == source.limit or asked >= len(links):
            selection.records = len(records)
            selection.dropped["not_looked_up"] = len(usable) - len(labelled)
            return selection, table


def _until_an_unknown_author(records: list[Record], table: dict[str, Author]) -> list[Record]:
    return list(takewhile(lambda record: all(link in table for link in record.links), records))
