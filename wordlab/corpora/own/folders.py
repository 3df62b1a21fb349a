"""A folder of text files, read as a table with the columns text, label and split."""

import re
from collections.abc import Iterator
from pathlib import Path

from wordlab.corpora.limits import DOCUMENT_BYTES
from wordlab.corpora.own.columns import FullRow, Request, Source, require_header
from wordlab.corpora.own.files import files_under
from wordlab.corpora.own.streams import read_document, too_long
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

# Text files come with any suffix or none, so it is the others that are listed.
NOT_TEXT = re.compile(
    r"\.(pdf|docx?|odt|rtf|xls[xb]?|ods|numbers|pptx?|epub|parquet|png|jpe?g|gif|webp|mp[34]"
    r"|zip|t?gz|bz2|xz|zst|tar|db|ini|pyc)$",
    re.IGNORECASE,
)


def folder_columns(files: list[str]) -> list[str]:
    """Subfolders are classes. Two called train and test are the split, and theirs are the classes."""
    paths = [name.split("/") for name in files if not NOT_TEXT.search(name)]
    split = {parts[0].lower() for parts in paths if len(parts) > 1} == {"train", "test"}
    labelled = any(len(parts) > 1 + split for parts in paths)
    return ["text", *["label"] * labelled, *["split"] * split]


def text_files(folder: Path, source: Source) -> list[str]:
    everything = files_under(folder)
    files = [name for name in everything if not NOT_TEXT.search(name)]
    if not files:
        raise WordlabError(f"{source.name} holds no text files. Give a folder of plain text files, or a table.")
    source.counts["Files left out because they are not plain text"] += len(everything) - len(files)
    return files


def read_text_file(folder: Path, file: str, request: Request, source: Source) -> str:
    path, place = folder / file, source.place(without_surrogates(file))
    if path.stat().st_size > DOCUMENT_BYTES:
        raise too_long(place)
    with path.open("rb") as stream:
        return read_document(stream, request.encoding, place, source.encodings)


def read_folder(folder: Path, request: Request, source: Source) -> None:
    files = text_files(folder, source)
    names = [*folder_columns(files), "id"]
    header = require_header(names, request, source.name)

    def rows() -> Iterator[FullRow]:
        for file in files:
            name = without_surrogates(file)
            above = name.split("/")[:-1]
            split = above.pop(0) if above and "split" in names else ""
            text = read_text_file(folder, file, request, source)
            cells = {"text": text, "label": above[0] if above else "", "split": split, "id": name}
            everything = [cells[column] for column in names]
            yield name, [everything[position or 0] for position in header.positions], everything

    source.unit, source.columns, source.header, source.full_rows = "file", header.columns, names, rows()
