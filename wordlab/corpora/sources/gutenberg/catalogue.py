"""Gutenberg's RDF catalogue, read one record at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from wordlab.corpora import archives
from wordlab.corpora.fetching.cache import cached
from wordlab.corpora.sources.gutenberg import authors
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import sha256_of
from wordlab.runtime.progress import track

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DC = "{http://purl.org/dc/terms/}"
_PG = "{http://www.gutenberg.org/2009/pgterms/}"
_MARC = "{http://id.loc.gov/vocabulary/relators/}"
_VALUE = f"{_RDF}Description/{_RDF}value"
_RECORD_NAME = re.compile(r"(?:\./)?cache/epub/([0-9]{1,9})/pg\1\.rdf")
# A real record has about 20 kB, and its tree takes many times that in memory.
RECORD_BYTES = 5_000_000
# In the order in which they are applied.
RULES = (
    "stray_record",
    "unreadable",
    "not_text",
    "not_english",
    "no_author",
    "several_authors",
    "no_wikipedia_link",
    "no_plain_text",
    "translation",
    "index",
    "quotations",
    "licence_only",
)
# Gutenberg's header and licence alone take about 20 kB. Files this small stand in for a PDF, a score or a film.
LICENCE_ONLY_BYTES = 22_000
# "Index of the Works of ...", "The Works of ...: An Index" and "History of England, Index", not "How to Make an Index".
_INDEX = re.compile(
    r"\bindex\b.*\b(?:works|gutenberg|volumes|contents)\b|[,:;\n]\s*(?:an? )?(?:linked )?index\s*$", re.I | re.S
)
_QUOTATIONS = re.compile(r"\b(?:quotations|quotes)\b", re.I)


class Record(NamedTuple):
    dropped_by: str | None
    id: int = 0
    title: str = ""
    author: str = ""
    links: tuple[str, ...] = ()  # the author's English Wikipedia titles
    size: int | None = None  # of the text file, in bytes


def records(path: Path) -> Iterator[Record]:
    for name, content in archives.members(path, r"\.rdf$"):
        if not (proper := _RECORD_NAME.fullmatch(name.string)):
            yield Record("stray_record")
            continue
        try:
            book = ElementTree.fromstring(content).find(f"{_PG}ebook") if len(content) <= RECORD_BYTES else None
        except DefusedXmlException:
            raise WordlabError(
                f"{name.string} in {path} declares XML entities, which no real record does. Check where it came from."
            ) from None
        except (ParseError, LookupError, ValueError):
            book = None
        yield Record("unreadable") if book is None else _record(int(proper[1]), book)


def digest(path: Path) -> Path:
    """The records as lines of JSON, kept in the cache: the whole catalogue takes minutes to parse."""

    def write(partial: Path) -> None:
        with partial.open("w", encoding="ascii") as file:
            file.writelines(json.dumps(record) + "\n" for record in track(records(path), "catalogue"))

    inputs = (path, Path(__file__), Path(authors.__file__))
    return cached(" ".join(map(sha256_of, inputs)), "catalogue.jsonl", write)


def digested_records(path: Path) -> Iterator[Record]:
    with path.open(encoding="ascii") as file:
        for line in file:
            yield Record(*json.loads(line))


def _record(number: int, book: Element) -> Record:
    if book.findtext(f"{_DC}type/{_VALUE}", "Text") != "Text":
        return Record("not_text")
    if {value.text for value in book.iterfind(f"{_DC}language/{_VALUE}")} != {"en"}:
        return Record("not_english")
    creators = book.findall(f"{_DC}creator")
    if len(creators) > 1:
        return Record("several_authors")
    agent = _agent(creators[0], book) if creators else None
    if agent is None:
        return Record("no_author")
    # Only the agent's own links: the description can link to the book's page, and translators have theirs.
    pages = (page.get(f"{_RDF}resource", "") for page in agent.iterfind(f"{_PG}webpage"))
    links = tuple(sorted({title for page in pages if (title := authors.wikipedia_title(page))}))
    if not links:
        return Record("no_wikipedia_link")
    formats = [value.text or "" for value in book.iterfind(f"{_DC}hasFormat/{_PG}file/{_DC}format/{_VALUE}")]
    if formats and not any(media.startswith("text/plain") for media in formats):
        return Record("no_plain_text")
    full_title, size = book.findtext(f"{_DC}title", "").strip(), _text_size(book)
    if rule := _not_the_authors_prose(book, full_title, size):
        return Record(rule)
    title = full_title.partition("\n")[0].strip()
    return Record(None, number, title, agent.findtext(f"{_PG}name", ""), links, size)


def _not_the_authors_prose(book: Element, full_title: str, size: int | None) -> str | None:
    """The rule that drops a book whose words are a translator's, a compiler's or only Gutenberg's own."""
    if book.find(f"{_MARC}trl") is not None:
        return "translation"
    if _INDEX.search(full_title):
        return "index"
    if _QUOTATIONS.search(full_title.partition("\n")[0]):  # in a subtitle they only adorn the author's own work
        return "quotations"
    return "licence_only" if size is not None and size < LICENCE_ONLY_BYTES else None


def _text_size(book: Element) -> int | None:
    """The stated size of the generated text file, which is the one that is fetched."""
    for file in book.iterfind(f"{_DC}hasFormat/{_PG}file"):
        extent = file.findtext(f"{_DC}extent", "")
        if file.get(f"{_RDF}about", "").endswith(".txt.utf-8") and extent.isdecimal():
            return int(extent)
    return None


def _agent(creator: Element, book: Element) -> Element | None:
    """Someone with two roles is spelled out once, and referred to the second time."""
    if reference := creator.get(f"{_RDF}resource"):
        return next((agent for agent in book.iter(f"{_PG}agent") if agent.get(f"{_RDF}about") == reference), None)
    return creator.find(f"{_PG}agent")
