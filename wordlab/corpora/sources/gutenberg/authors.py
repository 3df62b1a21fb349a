"""The authors table: a nationality for each Wikipedia title, and the user's corrections to it."""

import csv
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from wordlab.corpora.sources.reader import csv_rows
from wordlab.runtime.errors import WordlabError, choices

OVERRIDES = Path("data/overrides/authors.csv")
NATIONS = ("british", "american")
NATIONALITIES = (*NATIONS, "both", "neither")
_LINK = re.compile(r"(?:(?:https?:)?//)?en\.(?:m\.)?wikipedia\.org/wiki/([^\s#?]+)", re.I)


class Author(NamedTuple):
    page: str  # the title that the link leads to, after redirects
    nationality: str
    article_label: str = ""  # the side that the published study chose for an author of both


def wikipedia_title(link: str) -> str | None:
    """The title as Wikipedia spells it; None for a link to anywhere but the English Wikipedia."""
    if not (match := _LINK.match(link.strip())):
        return None
    title = " ".join(unicodedata.normalize("NFC", unquote(match[1])).partition("#")[0].replace("_", " ").split())
    # The API separates titles by "|", which no title can hold.
    return title[0].upper() + title[1:] if title and "|" not in title else None


def read_authors(path: Path) -> dict[str, Author]:
    table: dict[str, Author] = {}
    for link, given, page, article_label in csv_rows(path, ["wikipedia_url", "nationality"], ["page", "article_label"]):
        title, nationality = wikipedia_title(link), given.strip().lower()
        if title is None:
            raise WordlabError(f"{path}: {link!r} is not a link like https://en.wikipedia.org/wiki/Jane_Austen.")
        if nationality not in NATIONALITIES:
            raise WordlabError(f"{path}: {title} has the nationality {given!r}. {choices(given, NATIONALITIES)}")
        if title in table and table[title].nationality != nationality:
            raise WordlabError(f"{path}: {title} is listed twice, with different nationalities. Keep one row.")
        table[title] = Author(page or title, nationality, article_label)
    return table


def write_authors(path: Path, table: dict[str, Author]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["wikipedia_url", *Author._fields])
        for title, author in sorted(table.items()):
            writer.writerow([f"https://en.wikipedia.org/wiki/{quote(title.replace(' ', '_'))}", *author])


def read_overrides() -> dict[str, Author]:
    return read_authors(OVERRIDES) if OVERRIDES.exists() else {}


def overridden(table: dict[str, Author], overrides: dict[str, Author]) -> dict[str, Author]:
    """The table with the user's word last. An override holds for every link that leads to the same page."""
    table = overrides | table
    by_page = {table[title].page: override.nationality for title, override in overrides.items()}
    return {
        title: author._replace(nationality=by_page.get(author.page, author.nationality))
        for title, author in table.items()
    }
