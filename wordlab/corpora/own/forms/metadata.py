"""A folder of documents, joined to a table that has a row for each."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from wordlab.corpora.cells import fold
from wordlab.corpora.own.base import Chunk, Place, ReadLog, Source, Table, batched
from wordlab.corpora.own.forms.folders import FolderListing
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

NAMES_SHOWN = 5


class _SheetRow(NamedTuple):
    place: Place
    values: Sequence[Any]
    asked_for: list[list[str]]  # by these, a repeated row is told from one that contradicts another


def sheet_options(options: ReadOptions) -> ReadOptions:
    """What to read of the table: the files' names, and each column asked for but `text`, which the files hold."""
    alternatives = [
        [options.file_column or "file", *(column for column in columns if fold(column) != "text")]
        for columns in options.alternatives
        if "text" in map(fold, columns)
    ]
    if not alternatives:
        raise WordlabError("The files' contents are the column 'text'. To add a column to them, repeat --text.")
    return replace(options, alternatives=alternatives, metadata=None, file_column=None, plain_text=False, lines=False)


def read_with_metadata(folder: Path, sheet: Table, source: Source) -> Table:
    listing = FolderListing.of(folder)
    listing = replace(listing, files=[file for file in listing.files if PurePosixPath(file).name != sheet.name])
    listing.report_unread(listing.documents, source)
    files = sorted(set(listing.documents) & set(listing.files))
    partners, unmatched = _join(files, sheet, source.name)
    if not partners:
        example = without_surrogates("".join(files[:1]))
        raise WordlabError(
            f"No row of {sheet.name} names a file of {source.name}, such as {example!r}. "
            "Give --file-column the column that holds the files' names."
        )
    _report("Files with no row in the metadata", [file for file in files if file not in partners], source.log)
    _report("Rows of the metadata with no file", unmatched, source.log)

    def rows() -> Iterator[tuple[Place, list[Any]]]:
        for file, row in partners.items():
            name = without_surrogates(file)
            yield name, [*row.values, listing.text_of(file, source), name]

    chunks = (Chunk.of_rows(places, batch) for places, batch in batched(rows(), lambda row: len(row[-2])))
    return Table(source, "file", sheet.header, chunks, added=["text"] if source.options.id else ["text", "id"])


def _join(files: list[str], sheet: Table, folder_name: str) -> tuple[dict[str, _SheetRow], list[str]]:
    """The row of each file that has one, and the rows that have no file."""
    index = _FileIndex(files)
    partners: dict[str, _SheetRow] = {}
    unmatched = []
    for name, row in _named_rows(sheet):
        named = index.named(name)
        if len(named) > 1:
            raise WordlabError(
                f"{sheet.place(row.place)}: {name!r} could be {named[0]!r} or {named[1]!r}. "
                f"Write the file's whole path inside {folder_name}."
            )
        if not named:
            unmatched.append(f"{sheet.unit} {row.place}" + f" ({name[:60]})" * bool(name))
        elif (earlier := partners.setdefault(named[0], row)).asked_for != row.asked_for:
            raise WordlabError(
                f"{sheet.place(row.place)} and {sheet.unit} {earlier.place} both describe {name!r}, and they differ. "
                "Keep one row for each file."
            )
        elif earlier is not row:
            sheet.log.counts["Rows of the metadata that repeat another, left out"] += 1
    return partners, unmatched


def _named_rows(sheet: Table) -> Iterator[tuple[str, _SheetRow]]:
    file_column, *others = sheet.columns
    positions = list(map(sheet.position, others))
    for batch in sheet:
        rows = zip(*batch.whole_columns(), strict=True)
        for name, place, values in zip(batch.texts(file_column), batch.places, rows, strict=True):
            yield name, _SheetRow(place, values, [str(values[position]).split() for position in positions])


def _report(what: str, names: list[str], log: ReadLog) -> None:
    if names:
        log.counts[f"{what}, left out"] += len(names)
        shown = ", ".join(map(without_surrogates, names[:NAMES_SHOWN]))
        log.details.append(f"{what}: {shown}{', ...' * (len(names) > NAMES_SHOWN)}")


class _FileIndex:
    """Finds a file by the names that people give it: with or without its folders and its suffix, in any case."""

    def __init__(self, files: Sequence[str]) -> None:
        # From the strictest spelling to the loosest. The first that knows a name decides.
        self._spellings: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(3)]
        for file in files:
            path = PurePosixPath(unicodedata.normalize("NFC", file))
            exact, folded, loose = self._spellings
            exact[str(path)].append(file)
            folded[fold(str(path))].append(file)
            for name in {path.name, path.stem, str(path.with_name(path.stem))}:
                loose[fold(name)].append(file)

    def named(self, cell: str) -> list[str]:
        parts = PurePosixPath(unicodedata.normalize("NFC", cell).replace("\\", "/")).parts
        exact, folded, loose = self._spellings
        # The table may give a longer path, such as the one on its author's computer.
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        for ending in endings:
            if files := exact.get(ending) or folded.get(fold(ending)):
                return files
            # A name alone must not stand for a file of that name in some other subfolder.
            files = loose.get(fold(ending), [])
            if files := [file for file in files if len(parts) == 1 or "/" in ending or "/" not in file]:
                return files
        return []
