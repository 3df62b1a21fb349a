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

# Files that describe a data set or index a mailbox, and hold none of its rows.
_ABOUT_THE_DATA = re.compile(
    r"(?:readme|licen[cs]e|changelog)(?:\.\w+)?"
    r"|(?:.*/)?(?:(?:dataset_infos?|dataset_dict|state)\.json|table_of_contents|.*\.msf)",
    re.IGNORECASE,
)
_SPLIT_IN_NAME = re.compile(r"(?<![a-z])(train|test|dev|val|valid|validation)(?:ing)?(?![a-z])")


def _form(file: str) -> str:
    """The suffix that names a file's form. That of reviews.csv.gz is .csv."""
    path = PurePosixPath(file.lower())
    inner = PurePosixPath(path.stem).suffix
    return inner if path.suffix in DECOMPRESSORS and inner in suffixes.TABLES else path.suffix


@dataclass(frozen=True)
class FolderListing:
    """A folder's files by kind, as paths inside it."""

    folder: Path
    files: list[str]
    documents: list[str]
    tables: list[str]

    @classmethod
    def of(cls, folder: Path) -> Self:
        everything = files_under(folder)
        forms = {file: _form(file) for file in everything if not _ABOUT_THE_DATA.fullmatch(file)}
        # Apple Mail calls a mailbox mbox. Thunderbird gives it no suffix, and keeps an index beside it.
        indexed = {file.removesuffix(".msf") for file in everything if file.endswith(".msf")}
        forms |= {file: suffixes.MAILBOX for file in forms if file in indexed or PurePosixPath(file).name == "mbox"}
        tables = [file for file, form in forms.items() if form in suffixes.TABLES]
        others = {*suffixes.TABLES, *suffixes.UNREAD}
        return cls(folder, everything, [file for file, form in forms.items() if form not in others], tables)

    def holds_tables(self) -> bool:
        """It stops at a folder that has documents too, since either kind could be the data."""
        if self.tables and self.documents:
            table, document = (without_surrogates(files[0]) for files in (self.tables, self.documents))
            raise WordlabError(
                f"{self.folder.name} holds both tables, such as {table}, and documents, such as {document}. If a "
                "table describes the documents, name it with --metadata. Otherwise move one kind out of the folder."
            )
        return bool(self.tables)

    def implied_columns(self) -> list[str]:
        """Subfolders of documents are classes. If they are train, test and the like, their own subfolders are."""
        if self.tables:
            return ["split"] if self.splits_of_tables() else []
        parts = self.parts_of_documents()
        has_labels = any(file.count("/") > bool(parts) for file in self.documents)
        return ["label"] * has_labels + ["split"] * ("test" in parts)

    def parts_of_documents(self) -> set[str]:
        """The subfolders' names, such as train and val, if each is that of a part of a split."""
        tops = {file.partition("/")[0].lower() for file in self.documents if "/" in file}
        parts = {match[1] if (match := _SPLIT_IN_NAME.fullmatch(top)) else "" for top in tops}
        return parts if len(parts) > 1 and "train" in parts and "" not in parts else set()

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
    implied, has_parts = listing.implied_columns(), bool(listing.parts_of_documents())

    def rows() -> Iterator[tuple[str, list[str]]]:
        for file in listing.documents:
            name = without_surrogates(file)
            above = name.split("/")[:-1]
            split = above.pop(0) if above and has_parts else ""
            cells = {"label": above[0] if above else "", "split": split}
            yield name, [listing.text_of(file, source), *(cells[column] for column in implied), name]

    return Table(source, "file", ["text", *implied, "id"], chunks_of(rows()))
