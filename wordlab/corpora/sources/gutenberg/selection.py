"""Which books to fetch: the join of catalogue and authors, or an earlier run's manifest."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from wordlab.corpora.sources.gutenberg.authors import NATIONALITIES, NATIONS, OVERRIDES, Author, overridden
from wordlab.corpora.sources.gutenberg.catalogue import RULES, Record
from wordlab.corpora.sources.reader import draw_key
from wordlab.runtime.errors import WordlabError

LABELLED = (*NATIONS, "both")


class Book(BaseModel):
    id: int = Field(ge=0)
    title: str
    author: str
    link: str  # the Wikipedia title as the catalogue has it
    page: str
    nationality: str = Field(pattern=f"^({'|'.join(NATIONALITIES)})$")
    article_label: str = ""
    size: int | None = None  # in bytes, as the catalogue states it
    sha256: str | None = None  # None until fetched, and for a book that is gone


class Selection(BaseModel):
    records: int
    matched: dict[str, int]
    dropped: dict[str, int]
    books: list[Book]


def join(records: Iterable[Record], table: dict[str, Author], overrides: dict[str, Author]) -> Selection:
    """The books whose author's link is in the table. Names play no part."""
    table = overridden(table, overrides)
    dropped = dict.fromkeys([*RULES, "author_not_labelled", "repeated_record"], 0)
    books: dict[int, Book] = {}
    count = 0
    for record in records:
        count += 1
        known = [link for link in record.links if link in table]
        corrected = [link for link in known if overrides.keys() & {link, table[link].page}]
        links = [link for link in corrected or known if table[link].nationality in LABELLED]
        if record.dropped_by or not links:
            dropped[record.dropped_by or "author_not_labelled"] += 1
        elif record.id in books:
            dropped["repeated_record"] += 1
        else:
            author = table[links[0]]
            if any(table[link].nationality != author.nationality for link in links):
                author = author._replace(nationality="both")
            books[record.id] = Book(
                id=record.id,
                title=record.title,
                author=record.author,
                link=links[0],
                size=record.size,
                **author._asdict(),
            )
    counts = Counter(book.nationality for book in books.values())
    matched = {nationality: counts[nationality] for nationality in LABELLED}
    return Selection(records=count, matched=matched, dropped=dropped, books=[books[id_] for id_ in sorted(books)])


def warn_of_unused(overrides: dict[str, Author], links: set[str], table: dict[str, Author]) -> None:
    """Name each override that none of the catalogue's links leads to, since it is probably misspelt."""
    pages = {table[link].page for link in links if link in table}
    for title in sorted(overrides.keys() - links - pages):
        print(f"warning: {OVERRIDES} names {title!r}, to whom no usable catalogue record links", file=sys.stderr)


def draw(selection: Selection, limit: int | None, per_author: int | None, seed: int) -> None:
    """Keep a seeded sample: at most `per_author` books of each author, and `limit` in all."""
    taken = Counter[str]()
    allowed = []
    for book in sorted(selection.books, key=lambda book: draw_key(seed, book.id)):
        taken[book.page] += 1
        if per_author is None or taken[book.page] <= per_author:
            allowed.append(book)
    kept = allowed[:limit]
    selection.dropped["over_author_limit"] = len(selection.books) - len(allowed)
    selection.dropped["over_limit"] = len(allowed) - len(kept)
    selection.books = sorted(kept, key=lambda book: book.id)


def repeat(manifest: Path, overrides: dict[str, Author]) -> Selection:
    """The selection of an earlier run. Overrides can relabel or remove its books, but not add any."""
    try:
        selection = Selection.model_validate_json(manifest.read_bytes())
    except (OSError, ValidationError) as error:
        fault = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error.strerror
        raise WordlabError(
            f"{manifest} is not a books manifest ({fault}). Set `manifest` to a copy of an earlier run's "
            "data/raw/books/manifest.json, or to null."
        ) from None
    table = overridden({book.link: Author(book.page, book.nationality) for book in selection.books}, overrides)
    matched, dropped = Counter(selection.matched), Counter(selection.dropped)
    for book in selection.books:
        matched[book.nationality] -= 1
        book.nationality = table[book.link].nationality
        matched[book.nationality] += 1
    dropped["author_not_labelled"] += matched.pop("neither", 0)
    books = [book for book in selection.books if book.nationality in LABELLED]
    return Selection(records=selection.records, matched=matched, dropped=dropped, books=books)
