"""What a reader is, and what readers share."""

import csv
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wordlab.corpora import limits
from wordlab.corpora.fetching.fetcher import Fetcher, File, Origin
from wordlab.runtime.errors import WordlabError, choices

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

Row = dict[str, Any]
T = TypeVar("T")
POLARITY = {"0": "negative", "1": "positive"}


@dataclass(frozen=True)
class Reader:
    """One built-in source. Its functions are given the source's parameters."""

    credit: str
    read: Callable[[Path, Any, "CorpusInfo"], Iterator[Row]]  # given the raw folder; yields uncleaned rows
    files: tuple[File, ...] = ()  # copied to the raw folder
    download: Callable[[Any, Fetcher], None] | None = None  # fetches what cannot be listed in `files`
    # Files that stand for the addresses that `download` asks, for `wordlab sources`.
    files_to_check: Callable[[Any, Origin], Sequence[File]] = lambda source, origin: ()
    applies_limit: bool = False  # `download` draws the sample itself, so as to fetch no more
    columns: dict[str, str] = field(default_factory=dict)  # its own, with their Arrow types
    already_clean: bool = False
    passed_on: tuple[str, ...] = ()  # raw files that later stages find beside the table


def compare_size(about: "CorpusInfo", count: int, published: int, what: str) -> None:
    """Mark the corpus as a subset if it has fewer rows than the published one."""
    if count < published:
        about.origin = "subset"
        about.notes.append(f"The source holds {count:,} of the published {published:,} {what}.")


def draw_key(seed: int, name: object) -> bytes:
    """Sorts an item to its place in a seeded draw. It depends on no other item, so a larger limit only adds items."""
    return hashlib.blake2b(f"{seed}/{name}".encode(), digest_size=8).digest()


def decode(content: bytes, encoding: str, name: object) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise WordlabError(f"{name} is not {error.encoding} text ({error.reason}). Get a new copy.") from None


def look_up(value: str, meanings: Mapping[str, T], where: object) -> T:
    if value not in meanings:
        raise WordlabError(f"{where} has the label {value!r}. {choices(value, meanings)}")
    return meanings[value]


def csv_rows(path: Path, columns: Sequence[str], optional: Sequence[str] = (), **dialect: Any) -> Iterator[list[str]]:
    """The named columns of a UTF-8 table, a row at a time. A missing optional value is empty."""
    csv.field_size_limit(limits.DOCUMENT_BYTES)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, strict=True, **dialect)
        try:
            header = next(rows, [])
            for column in columns:
                if column not in header:
                    raise WordlabError(
                        f"{path} has no column '{column}'. Its first line must name: {', '.join(columns)}."
                    )
            needed = max(map(header.index, columns)) + 1
            places = [header.index(name) if name in header else len(header) for name in (*columns, *optional)]
            for row in filter(None, rows):
                if not needed <= len(row) <= len(header):
                    raise csv.Error(f"{len(row)} fields where the first line has {len(header)}")
                yield [row[place] if place < len(row) else "" for place in places]
        except (csv.Error, UnicodeDecodeError) as error:
            raise WordlabError(
                f"{path} cannot be read near line {rows.line_num}: {error}. It must be a whole UTF-8 table, "
                "with quotation marks around any value that holds the separator."
            ) from None
