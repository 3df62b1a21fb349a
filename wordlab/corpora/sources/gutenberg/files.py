"""The addresses that the books come from."""

from dataclasses import replace

from wordlab.corpora.fetching.fetcher import File, Origin
from wordlab.params.corpora import GutenbergSource

AUTHORS = File("gutenberg/authors.csv", "an upstream run's data/raw/books/authors.csv")
_BAN = "Project Gutenberg blocks clients that it takes for robots, and the block lasts some days"
_WELL_KNOWN_BOOK = 11  # Alice's Adventures in Wonderland


def catalogue_file(source: GutenbergSource) -> File:
    return File("gutenberg/cache/epub/feeds/rdf-files.tar.bz2", source.catalogue, needs_contact=True, if_refused=_BAN)


def book_file(number: int, source: GutenbergSource) -> File:
    path = f"cache/epub/{number}/pg{number}.txt"
    return File(f"gutenberg/{path}", f"{source.host.rstrip('/')}/{path}", needs_contact=True, if_refused=_BAN)


def files_to_check(source: GutenbergSource, origin: Origin) -> list[File]:
    """One file for each thing that a run will ask. A run from a manifest asks for books alone."""
    if not origin.upstream:
        return [] if source.manifest else [catalogue_file(source), AUTHORS]
    book = replace(book_file(_WELL_KNOWN_BOOK, source), stands_for_many=True)
    query = f"{source.wikipedia}?action=query&format=json&meta=siteinfo"
    wikipedia = File("Wikipedia", query, needs_contact=True, stands_for_many=True)
    return [book] if source.manifest else [catalogue_file(source), wikipedia, book]
