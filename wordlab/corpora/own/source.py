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
from wordlab.corpora.own.folders import NOT_TEXT, read_folder
from wordlab.corpora.own.records import read_json_lines, read_json_list, without_surrogates
from wordlab.corpora.own.streams import decode, lines, open_bytes, whole
from wordlab.runtime.errors import WordlabError

STANDARD_INPUT = Path("-")
# The header and the kind of quoting are looked for in this much of a file.
HEAD_CHARACTERS = 1_000_000
_PIPED = "standard input"
_DELIMITED = (".csv", ".tsv", ".tab", ".psv")
_JSON = (".jsonl", ".ndjson", ".json")


@contextmanager
def open_source(path: Path, request: Request) -> Iterator[Source]:
    source = Source(_PIPED if path == STANDARD_INPUT else without_surrogates(path.name or str(path)))
    suffix = path.suffix.lower()
    if path == STANDARD_INPUT:
        _read_text(sys.stdin.buffer, "", request, source)
        yield source
    elif not path.exists():
        raise WordlabError(f"There is no file or folder {path}. Check the path.")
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


def _read_text(stream: IO[bytes], suffix: str, request: Request, source: Source, archive: Path | None = None) -> None:
    rest = lines(decode(stream, request.encoding, source.name, source.encodings, archive), source.name)
    if request.lines:
        _read_lines(rest, request, source)
        return
    head = _head(rest)
    start = "".join(line[:200] for line in head[:HEADER_ROWS]).lstrip()
    if suffix not in _DELIMITED and re.match(r"\[\s*\{", start):
        read_json_list(whole(chain(head, rest), f"The JSON list in {source.name}"), request, source)
    elif suffix in _JSON or (suffix not in _DELIMITED and re.match(r'\{\s*"', start)):
        read_json_lines(chain(head, rest), request, source)
    else:
        headerless = request.headerless and suffix not in _DELIMITED and ["text"] in request.alternatives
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
                source.columns, source.rows = ["text"], iter([(1, [text, source.name])])


def _head(rest: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in rest:
        head.append(line)
        size += len(line)
        if size > HEAD_CHARACTERS:
            break
    return head


def _read_lines(texts: Iterator[str], request: Request, source: Source) -> None:
    source.columns = require_header(["text"], request, f"{source.name}, read as lines,").columns
    source.rows = ((number, [line.strip(), ""]) for number, line in enumerate(texts, 1))
