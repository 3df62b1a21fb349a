"""Fetches the selected books, and reads them back as rows."""

import hashlib
import math
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.corpora import limits
from wordlab.corpora.fetching.contact import operator_contact
from wordlab.corpora.fetching.errors import Gone
from wordlab.corpora.fetching.fetcher import Fetcher
from wordlab.corpora.sources.gutenberg import catalogue
from wordlab.corpora.sources.gutenberg.authors import NATIONS, Author, read_authors, read_overrides, write_authors
from wordlab.corpora.sources.gutenberg.files import AUTHORS, book_file, catalogue_file
from wordlab.corpora.sources.gutenberg.plan import announce
from wordlab.corpora.sources.gutenberg.selection import Book, Selection, draw, join, repeat, warn_of_unused
from wordlab.corpora.sources.reader import Row, compare_size
from wordlab.params.corpora import PUBLISHED_BOOKS, GutenbergSource
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import project_root
from wordlab.runtime.progress import track

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

# Packed, because DVC keeps a second copy of the raw folder, and the download cache already has each book as it came.
TEXTS = "texts.zip"
COMPRESSION_LEVEL = 2  # higher levels take several times as long to save a tenth more


def download(source: GutenbergSource, fetcher: Fetcher) -> None:
    overrides = read_overrides()
    if fetcher.origin.upstream:
        from wordlab.corpora.fetching.web import HttpClient

        fetcher.client = HttpClient(operator_contact(), source.pause)
    if source.manifest:
        selection = repeat(_find_manifest(source.manifest), overrides)
    else:
        selection = _select(source, fetcher, overrides)
    if not selection.books:
        reasons = ", ".join(f"{rule} {count}" for rule, count in selection.dropped.items() if count)
        raise WordlabError(
            f"None of {selection.records} catalogue records is usable ({reasons}). Check the authors table."
        )
    if not source.sample:
        announce(selection.books, source, fetcher)
    with zipfile.ZipFile(fetcher.out / TEXTS, "w") as texts:
        gone, changed = _fetch(selection.books, source, fetcher, texts)
    _name("are gone", gone)
    _name("have changed since the manifest was written", changed)
    fetcher.manifest |= {"gone": [book.id for book in gone], "changed": [book.id for book in changed]}
    fetcher.manifest |= selection.model_dump()


def _find_manifest(name: str) -> Path:
    """A temporary experiment runs in a copy of the project that lacks files not yet committed."""
    path = Path(name).expanduser()
    return path if path.exists() else project_root() / path


def _select(source: GutenbergSource, fetcher: Fetcher, overrides: dict[str, Author]) -> Selection:
    file = catalogue_file(source)
    archive = fetcher.locate(file)
    fetcher.record(file, archive)
    records = list(catalogue.digested_records(catalogue.digest(archive)))
    if fetcher.origin.upstream:
        from wordlab.corpora.sources.gutenberg.labelling import select_with_wikipedia

        selection, table = select_with_wikipedia(records, overrides, source, fetcher.client)
        write_authors(fetcher.out / AUTHORS.name, table)
    else:
        table = read_authors(fetcher.locate(AUTHORS))
        fetcher.take(AUTHORS)
        selection = join(records, table, overrides)
        draw(selection, source.limit, source.per_author, source.seed)
    warn_of_unused(overrides, {link for record in records for link in record.links}, table)
    return selection


def _fetch(
    books: list[Book], source: GutenbergSource, fetcher: Fetcher, texts: zipfile.ZipFile
) -> tuple[list[Book], list[Book]]:
    """Pack the books into `texts`. Returns those that are gone, and those unlike their known checksum."""
    gone, changed = [], []
    for book in track(books, "books"):
        try:
            copy = fetcher.locate(book_file(book.id, source))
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
        # A bare ZipInfo has a fixed date, so the same books give the same file.
        texts.writestr(zipfile.ZipInfo(f"{book.id}.txt"), content, zipfile.ZIP_DEFLATED, COMPRESSION_LEVEL)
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
    if len(manifest["books"]) < PUBLISHED_BOOKS:
        compare_size(about, sum(book["nationality"] in NATIONS for book in books), PUBLISHED_BOOKS, "books")
    for book, text in _with_texts(books, raw):
        if _holds_only_the_licence(text):
            about.facts["dropped"]["licence_only"] = about.facts["dropped"].get("licence_only", 0) + 1
            continue
        labelled = book["nationality"] in NATIONS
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


def _with_texts(books: list[dict[str, Any]], raw: Path) -> Iterator[tuple[dict[str, Any], str]]:
    with zipfile.ZipFile(raw / TEXTS) as texts:
        for book in track(books, "books"):
            # These paths serve UTF-8. A stray byte in one book must not stop a corpus that took hours to fetch.
            yield book, texts.read(f"{book['id']}.txt").decode("utf-8-sig", "replace")


def _holds_only_the_licence(text: str) -> bool:
    """For a book whose size the catalogue did not give, or gave wrongly."""
    from wordlab.corpora.boilerplate import strip_book  # not at the top: downloads do not depend on cleaning

    return len(text) < catalogue.LICENCE_ONLY_BYTES and not strip_book(text, licence=True, credits=True)
