"""A folder of text files, joined to a table that has a row for each."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from wordlab.corpora.cells import as_text, fold
from wordlab.corpora.own.columns import FullRow, Request, Source
from wordlab.corpora.own.folders import read_text_file, text_files
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

USUAL_FILE_COLUMN = "file"
NAMES_SHOWN = 5


def _is_file_text(column: str) -> bool:
    return fold(column) == "text"


def _usable(request: Request) -> list[Sequence[str]]:
    return [columns for columns in request.alternatives if any(map(_is_file_text, columns))]


def _sheet_columns(columns: Sequence[str], request: Request) -> list[str]:
    return [request.file_column or USUAL_FILE_COLUMN, *(column for column in columns if not _is_file_text(column))]


def sheet_request(request: Request) -> Request:
    """What to read of the table: the files' names, and each wanted column but `text`, which the files hold."""
    if not _usable(request):
        raise WordlabError("The files' contents are the column 'text'. To add a column to them, repeat --text.")
    alternatives = [_sheet_columns(columns, request) for columns in _usable(request)]
    return replace(request, alternatives=alternatives, metadata=None, file_column=None, headerless=False, lines=False)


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


def read_with_metadata(folder: Path, sheet: Source, request: Request, source: Source) -> None:
    table = request.metadata and request.metadata.resolve()
    files = [
        file
        for file in text_files(folder, source)
        if not (table and Path(file).name == table.name and (folder / file).resolve() == table)
    ]
    partners, unmatched = _join(files, sheet, source.name)
    if not partners:
        example = without_surrogates("".join(files[:1]))
        raise WordlabError(
            f"No row of {sheet.name} names a file of {source.name}, such as {example!r}. "
            "Give --file-column the column that holds the files' names."
        )
    source.notes += sheet.all_notes()
    source.encodings |= sheet.encodings
    _report("Files with no row in the metadata", [file for file in files if file not in partners], source)
    _report("Rows of the metadata with no file", unmatched, source)
    columns = next(each for each in _usable(request) if _sheet_columns(each, request) == list(sheet.columns))

    def rows() -> Iterator[FullRow]:
        for file, (_, cells, everything) in partners.items():
            text, from_sheet = read_text_file(folder, file, request, source), iter(cells[1:-1])
            picked = [text if _is_file_text(column) else next(from_sheet) for column in columns]
            name = without_surrogates(file)
            yield name, [*picked, (request.id and cells[-1]) or name], everything

    source.unit, source.columns, source.header, source.full_rows = "file", columns, sheet.header, rows()


def _join(files: list[str], sheet: Source, folder_name: str) -> tuple[dict[str, FullRow], list[str]]:
    """The row of each file that has one, and the rows that have no file."""
    index = _FileIndex(files)
    partners: dict[str, FullRow] = {}
    unmatched = []
    for row in sheet.full_rows:
        where, cells, _ = row
        name = as_text(cells[0])
        named = index.named(name)
        if len(named) > 1:
            raise WordlabError(
                f"{sheet.place(where)}: {name!r} could be {named[0]!r} or {named[1]!r}. "
                f"Write the file's whole path inside {folder_name}."
            )
        if not named:
            unmatched.append(f"{sheet.unit} {where} ({name[:60]})" if name else f"{sheet.unit} {where}")
        elif (earlier := partners.setdefault(named[0], row))[1][1:-1] != cells[1:-1]:
            raise WordlabError(
                f"{sheet.place(where)} and {sheet.unit} {earlier[0]} both describe {name!r}, and they differ. "
                "Keep one row for each file."
            )
        elif earlier is not row:
            sheet.counts["Rows of the metadata that repeat another, left out"] += 1
    return partners, unmatched


def _report(what: str, names: list[str], source: Source) -> None:
    if names:
        source.counts[f"{what}, left out"] += len(names)
        shown = ", ".join(map(without_surrogates, names[:NAMES_SHOWN]))
        source.details.append(f"{what}: {shown}{', ...' * (len(names) > NAMES_SHOWN)}")
