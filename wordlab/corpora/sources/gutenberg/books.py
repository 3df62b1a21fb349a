"""Fetches the selected books, and reads them back as rows."""

import hashlib
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wordlab.corpora import limits
from wordlab.corpora.fetching.errors import Gone
from wordlab.corpora.fetching.supply import File, Supply
from wordlab.corpora.sources.gutenberg import catalogue
from wordlab.corpora.sources.gutenberg.authors import (
    NATIONS,
    Author,
    read_authors,
    read_overrides,
    write_authors,
)
from wordlab.corpora.sources.gutenberg.selection import Book, Selection, draw, join, repeat
from wordlab.corpora.sources.reader import Row, compare_size
from wordlab.params.corpora import GutenbergSource
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.progress import track

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

CONTACT = "WORDLAB_CONTACT"
AUTHORS = File("gutenberg/authors.csv", "an upstream run's data/raw/books/authors.csv")
PUBLISHED = 4_100


def download(source: GutenbergSource, supply: Supply) -> None:
    overrides = read_overrides()
    if supply.upstream:
        from wordlab.corpora.fetching.web import Web

        supply.web = Web(_contact(), source.pause)
    selection = repeat(Path(source.manifest), overrides) if source.manifest else _select(source, supply, overrides)
    if not selection.books:
        reasons = ", ".join(f"{rule} {count}" for rule, count in selection.dropped.items() if count)
        raise WordlabError(
            f"None of {selection.records} catalogue records is usable ({reasons}). Check the authors table."
        )
    gone, changed = _fetch(selection.books, source, supply)
    _name("are gone", gone)
    _name("have changed since the manifest was written", changed)
    supply.manifest |= {"gone": [book.id for book in gone], "changed": [book.id for book in changed]}
    supply.manifest |= selection.model_dump()


def _contact() -> str:
    contact = os.environ.get(CONTACT, "").strip()
    if not (contact.isascii() and contact.isprintable() and ("@" in contact or "://" in contact)):
        raise WordlabError(
            f"Wikipedia and Project Gutenberg ask who runs a robot. Set {CONTACT} to your own e-mail address "
            "or web page, or set `mirror` in params.yaml (see docs/sources.md)."
        )
    return contact


def _select(source: GutenbergSource, supply: Supply, overrides: dict[str, Author]) -> Selection:
    file = File("gutenberg/cache/epub/feeds/rdf-files.tar.bz2", source.catalogue)
    archive = supply.locate(file)
    supply.record(file, archive)
    digest = catalogue.digest(archive)
    if supply.upstream:
        from wordlab.corpora.sources.gutenberg.wikipedia import look_up

        links = (link for record in catalogue.digested_records(digest) for link in record.links)
        table = look_up(links, source.wikipedia, supply.web)
        write_authors(supply.out / AUTHORS.name, table)
    else:
        table = read_authors(supply.locate(AUTHORS))
        supply.take(AUTHORS)
    selection = join(catalogue.digested_records(digest), table, overrides)
    draw(selection, source.limit, source.per_author, source.seed)
    return selection


def _fetch(books: list[Book], source: GutenbergSource, supply: Supply) -> tuple[list[Book], list[Book]]:
    """Copy the books to the raw folder. Returns those that are gone, and those unlike their known checksum."""
    (supply.out / "texts").mkdir()
    gone, changed = [], []
    for book in track(books, "books"):
        path = f"cache/epub/{book.id}/pg{book.id}.txt"
        try:
            copy = supply.locate(File(f"gutenberg/{path}", f"{source.host.rstrip('/')}/{path}"))
        except Gone as error:
            book.sha256 = None
            gone.append(book)
            if len(gone) > min(math.ceil(source.max_gone * len(books)), len(books) - 1):
                raise WordlabError(
                    f"Books {', '.join(str(book.id) for book in gone)} are missing, more than `max_gone` "
                    f"({source.max_gone}) of {len(books)} allows, so the source itself may be at fault. "
                    f"The last: {error}"
                ) from None
            continue
        limits.check_document(copy.stat().st_size, f"Book {book.id}")
        content = copy.read_bytes()
        (supply.out / "texts" / f"{book.id}.txt").write_bytes(content)
        known, book.sha256 = book.sha256, hashlib.sha256(content).hexdigest()
        if known not in (None, book.sha256):
            changed.append(book)
    return gone, changed


def _name(fate: str, books: list[Book]) -> None:
    if books:
        lines = "".join(f"\n  {book.id} {book.title!r}" for book in books)
        print(f"warning: these books {fate} ({len(books)}):{lines}", file=sys.stderr)


def read(raw: Path, source: GutenbergSource, about: "CorpusInfo") -> Iterator[Row]:
    manifest = read_json(raw / "manifest.json")
    books = [book for book in manifest["books"] if book["sha256"]]
    about.classes = list(NATIONS)
    about.facts |= {key: manifest[key] for key in ("records", "matched", "gone", "changed")}
    about.facts["dropped"] = manifest["dropped"] | {"gone": len(manifest["gone"])}
    compare_size(about, sum(book["nationality"] in NATIONS for book in books), PUBLISHED, "books")
    for book in track(books, "books"):
        labelled = book["nationality"] in NATIONS
        # These paths serve UTF-8. A stray byte in one book must not stop a corpus that took hours to fetch.
        text = (raw / "texts" / f"{book['id']}.txt").read_bytes().decode("utf-8-sig", "replace")
        if "\ufffd" in text:
            about.facts.setdefault("not_utf8", []).append(book["id"])
        yield {
            "id": str(book["id"]),
            "text": text,
            "labels": [book["nationality"]] if labelled else [],
            "split": None if labelled else "score",
            "group": book["page"],
            "title": book["title"],
            "author": book["author"],
            "article_label": book["article_label"] or None,
        }
