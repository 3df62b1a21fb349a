"""What a folder holds, and a folder of documents read as a table with the columns text, label, split and id."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from wordlab.corpora.own.base import Source, Table, chunks_of
from wordlab.corpora.own.compressed import DECOMPRESSORS
from wordlab.corpora.own.files import files_under
from wordlab.corpora.own.forms import suffixes
from wordlab.corpora.own.forms.documents import document_text
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

_ABOUT_THE_DATA = re.compile(r"(?:readme|licen[cs]e)\b", re.IGNORECASE)
_SPLIT_IN_NAME = re.compile(r"(?<![a-z])(train|test|dev|val|valid|validation)(?:ing)?(?![a-z])")


def _form(file: str) -> str:
    """The suffix that names a file's form. That of reviews.csv.gz is .csv."""
    path = PurePosixPath(file.lower())
    inner = PurePosixPath(path.stem).suffix
    return inner if path.suffix in DECOMPRESSORS and inner in suffixes.TABLES else path.suffix


@dataclass(frozen=True)
class FolderListing:
    """A folder's files by kind, as paths inside it. Of documents and tables, the more numerous kind is read."""

    folder: Path
    files: list[str]
    documents: list[str]
    tables: list[str]

    @classmethod
    def of(cls, folder: Path) -> Self:
        forms = {file: _form(file) for file in files_under(folder)}
        tables = [file for file, form in forms.items() if form in suffixes.TABLES]
        documents = [
            file for file, form in forms.items() if form not in suffixes.TABLES and form not in suffixes.UNREAD
        ]
        # Beside tables of another form, a JSON file describes them, as Hugging Face's dataset_info.json does.
        return cls(folder, list(forms), documents, [file for file in tables if forms[file] != ".json"] or tables)

    @property
    def holds_tables(self) -> bool:
        return len(self.tables) >= max(1, sum(not _ABOUT_THE_DATA.match(file) for file in self.documents))

    def implied_columns(self) -> list[str]:
        """Subfolders of documents are classes. Two called train and test are the split, and theirs are the classes."""
        if self.holds_tables:
            return ["split"] if self.splits_of_tables() else []
        paths = [file.split("/") for file in self.documents]
        has_split = {parts[0].lower() for parts in paths if len(parts) > 1} == {"train", "test"}
        has_labels = any(len(parts) > 1 + has_split for parts in paths)
        return ["label"] * has_labels + ["split"] * has_split

    def splits_of_tables(self) -> dict[str, str]:
        """The part that each path names, as train-00001.parquet does, if all name one and some are for tests."""
        named = {file: set(_SPLIT_IN_NAME.findall(file.lower())) for file in self.tables}
        splits = {file: min(names) for file, names in named.items() if len(names) == 1}
        return splits if len(splits) == len(self.tables) and {"train", "test"} <= set(splits.values()) else {}

    def report_unread(self, read: list[str], source: Source) -> None:
        """Name the kinds of file that are left out, with the way to convert each."""
        forms = Counter(map(_form, sorted(set(self.files) - set(read))))
        known = {form: count for form, count in forms.items() if form in suffixes.UNREAD or form in suffixes.TABLES}
        kinds = [f"{count:,} {form}" for form, count in sorted(known.items())]
        if others := forms.total() - sum(known.values()):  # an unknown suffix may be private, so it is not named
            kinds.append(f"{others:,} of text")
        remedies = list(dict.fromkeys(filter(None, map(suffixes.UNREAD.get, sorted(known)))))
        if not read:
            found = [f"It has only these files: {', '.join(kinds)}."] * bool(kinds)
            remedies = remedies or ["Give a folder of text files or of tables."]
            raise WordlabError(" ".join([f"{source.name} holds no text files.", *found, *remedies]))
        if kinds:
            source.log.notes.append(f"Files of another kind than the rest, left out: {', '.join(kinds)}.")
            source.log.details += remedies

    def text_of(self, file: str, source: Source) -> str:
        name = f"{source.name}, file {without_surrogates(file)}"
        return document_text(self.folder / file, replace(source, name=name)).strip()


def read_documents(listing: FolderListing, source: Source) -> Table:
    listing.report_unread(listing.documents, source)
    implied = listing.implied_columns()

    def rows() -> Iterator[tuple[str, list[str]]]:
        for file in listing.documents:
            name = without_surrogates(file)
            above = name.split("/")[:-1]
            split = above.pop(0) if above and "split" in implied else ""
            cells = {"label": above[0] if above else "", "split": split}
            yield name, [listing.text_of(file, source), *(cells[column] for column in implied), name]

    return Table(source, "file", ["text", *implied, "id"], chunks_of(rows()))
