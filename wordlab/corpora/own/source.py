"""Opens whatever the user has, and gives the wanted columns as a stream of rows."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from wordlab.corpora.own.columns import HEADER_ROWS, MissingColumn, Request, Source, require_header
from wordlab.corpora.own.delimited import read_delimited
from wordlab.corpora.own.fasttext import is_fasttext, read_fasttext
from wordlab.corpora.own.files import files_under
from wordlab.corpora.own.folders import NOT_TEXT, folder_columns, read_folder
from wordlab.corpora.own.metadata import read_with_metadata, sheet_request
from wordlab.corpora.own.records import read_json
from wordlab.corpora.own.streams import decode, lines, open_bytes, whole
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

STANDARD_INPUT = Path("-")
# The header and the kind of quoting are looked for in this much of a file.
HEAD_CHARACTERS = 1_000_000
_PIPED = "standard input"
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_JSON_LINES = (".jsonl", ".ndjson")
_JSON_OPENING = re.compile(r'\[\s*\{|\{\s*"')


@contextmanager
def open_source(path: Path, request: Request) -> Iterator[Source]:
    source = Source(_PIPED if path == STANDARD_INPUT else without_surrogates(path.name or str(path)))
    suffix = path.suffix.lower()
    _check_options(path, request)
    if path == STANDARD_INPUT:
        _read_text(sys.stdin.buffer, "", request, source)
        yield source
    elif not path.exists():
        raise WordlabError(f"There is no file or folder {path}. Check the path.")
    elif request.metadata:
        with open_source(request.metadata, sheet_request(request)) as sheet:
            read_with_metadata(path, sheet, request, source)
        yield source
    elif path.is_dir():
        read_folder(path, request, source)
        yield source
    elif suffix in (".xlsx", ".xlsm"):
        from wordlab.corpora.own.workbooks import open_workbook

        with open_workbook(path, request, source):
            yield source
    elif suffix in (".parquet", ".pq"):
        from wordlab.corpora.own.parquet import open_parquet

        with open_parquet(path, request, source):
            yield source
    else:
        with open_bytes(path) as (stream, inner):
            if NOT_TEXT.search(inner):
                raise WordlabError(
                    f"{source.name}: wordlab does not read {inner} files{' inside archives' * (inner != suffix)}. "
                    "Give CSV, TSV, JSON Lines, Parquet, .xlsx or a folder of text files."
                )
            _read_text(stream, inner, request, source, archive=path if inner != suffix else None)
            yield source


def implied_columns(path: Path) -> list[str]:
    """Which of label and split the input gives without being asked: by its subfolders, or as fastText's labels."""
    if path.is_dir():
        return folder_columns(files_under(path))[1:]
    if not path.is_file():
        return []
    with open_bytes(path) as (stream, _):
        opening = stream.read(HEAD_CHARACTERS).decode("utf-8-sig", errors="replace")
    return ["label"] if is_fasttext(opening.splitlines()) else []


def _check_options(path: Path, request: Request) -> None:
    if request.metadata and not path.is_dir() and (path.exists() or path == STANDARD_INPUT):
        raise WordlabError("--metadata goes with a folder of text files. Give that folder as the PATH.")
    if request.file_column and not request.metadata:
        raise WordlabError("--file-column names a column of --metadata. Give that table too.")
    if request.no_header and request.header_rows:
        raise WordlabError("Give --no-header or --header-rows, not both.")


def _read_text(stream: IO[bytes], suffix: str, request: Request, source: Source, archive: Path | None = None) -> None:
    rest = lines(decode(stream, request.encoding, source.name, source.encodings, archive), source.name)
    if request.lines:
        _read_lines(rest, request, source)
        return
    head = _head(rest)
    start = "".join(line[:200] for line in head[:HEADER_ROWS]).lstrip()
    told_table = request.no_header or request.separator is not None
    if suffix in (".json", *_JSON_LINES) or (suffix not in _DELIMITED and _JSON_OPENING.match(start)):
        read_json(head, rest, suffix in _JSON_LINES, request, source)
    elif not told_table and is_fasttext(head):
        read_fasttext(chain(head, rest), request, source)
    else:
        may_be_plain = suffix not in _DELIMITED and not told_table
        headerless = request.headerless and may_be_plain and ["text"] in request.alternatives
        try:
            read_delimited(head, rest, replace(request, headerless=headerless), source)
        except MissingColumn:
            if not headerless:
                raise
            if source.name == _PIPED:
                source.notes.append("No header names the text column, so each line was read as one text.")
                _read_lines(chain(head, rest), request, source)
            else:
                source.notes.append("No header names the text column, so the file was read as one text.")
                text = whole(chain(head, rest), source.name).strip()
                source.columns = source.header = ["text"]
                source.full_rows = iter([(1, [text, source.name], [text])])


def _head(rest: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in rest:
        head.append(line)
        size += len(line)
        if size > HEAD_CHARACTERS:
            break
    return head


def _read_lines(texts: Iterator[str], request: Request, source: Source) -> None:
    source.columns = source.header = require_header(["text"], request, f"{source.name}, read as lines,").columns
    source.full_rows = ((number, [line.strip(), ""], (line.rstrip("\n"),)) for number, line in enumerate(texts, 1))
