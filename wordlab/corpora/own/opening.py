"""Opens whatever the user has as a `Table`: it chooses the form, and leaves the reading to that form's module."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from wordlab.corpora.own.base import ReadLog, Source, Table
from wordlab.corpora.own.columns import MissingColumn
from wordlab.corpora.own.compressed import blocks_of, open_blocks
from wordlab.corpora.own.decoding import decode, split_lines, whole
from wordlab.corpora.own.forms import suffixes
from wordlab.corpora.own.forms.delimited import read_delimited
from wordlab.corpora.own.forms.documents import document_text, single_document
from wordlab.corpora.own.forms.folders import FolderListing, read_documents
from wordlab.corpora.own.forms.json_records import read_json
from wordlab.corpora.own.forms.lines import is_fasttext, read_fasttext, read_lines
from wordlab.corpora.own.forms.metadata import read_with_metadata, sheet_options
from wordlab.corpora.own.forms.table_folders import open_tables
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.deferred import Deferred
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

STANDARD_INPUT = Path("-")
HEAD_CHARACTERS = 1_000_000  # the header and the kind of quoting are looked for in this much of a file
_PIPED = "standard input"
_JSON_OPENING = re.compile(r'\s*(?:\[\s*\{|\{\s*")')
_MAILBOX_OPENING = re.compile(rb"From \S+ .*\d\d:\d\d.*\n[\w-]+: ")
# The forms whose library opens the file itself. Each is imported only when it is needed.
_OPENED_BY_PATH = {
    **dict.fromkeys(suffixes.WORKBOOKS, Deferred("wordlab.corpora.own.forms.workbook:open_workbook")),
    **dict.fromkeys(suffixes.PARQUET, Deferred("wordlab.corpora.own.forms.parquet:open_parquet")),
    suffixes.MAILBOX: Deferred("wordlab.corpora.own.forms.mail:open_mailbox"),
}


@contextmanager
def open_table(path: Path, options: ReadOptions, log: ReadLog | None = None) -> Iterator[Table]:
    """Opens a file, a folder or standard input. It raises `MissingColumn` if that lacks the columns asked for."""
    name = _PIPED if path == STANDARD_INPUT else without_surrogates(path.name or str(path))
    source = Source(name, options, log or ReadLog())
    _check_options(path, options)
    if path == STANDARD_INPUT:
        yield _read_text(blocks_of(sys.stdin.buffer), "", source)
    elif options.metadata:
        with open_table(options.metadata, sheet_options(options), source.log) as sheet:
            yield read_with_metadata(path, sheet, source)
    elif not path.is_dir():
        with _open_file(path, source) as table:
            yield table
    elif (listing := FolderListing.of(path)).holds_tables():
        with open_tables(listing, source, _open_file) as table:
            yield table
    else:
        yield read_documents(listing, source)


def implied_columns(path: Path) -> list[str]:
    """Which of label and split the input gives without being asked: by its subfolders, or as fastText's labels."""
    if path.is_dir():
        return FolderListing.of(path).implied_columns()
    if not path.is_file():
        return []
    with open_blocks(path) as (blocks, _):
        opening = next(blocks, b"").decode("utf-8-sig", errors="replace")
    return ["label"] if is_fasttext(opening.splitlines()) else []


def _check_options(path: Path, options: ReadOptions) -> None:
    if path != STANDARD_INPUT and not path.exists():
        raise WordlabError(f"There is no file or folder {path}. Check the path.")
    if options.metadata and not path.is_dir():
        raise WordlabError("--metadata goes with a folder of text files. Give that folder as the PATH.")
    if options.file_column and not options.metadata:
        raise WordlabError("--file-column names a column of --metadata. Give that table too.")
    if options.no_header and options.header_rows:
        raise WordlabError("Give --no-header or --header-rows, not both.")


@contextmanager
def _open_file(path: Path, source: Source) -> Iterator[Table]:
    suffix = path.suffix.lower() or (suffixes.MAILBOX if _starts_like_a_mailbox(path) else "")
    if suffix in _OPENED_BY_PATH:
        with _OPENED_BY_PATH[suffix](path, source) as table:
            yield table
    elif suffix in suffixes.MARKED_UP:
        yield single_document(document_text(path, source), source)
    else:
        with open_blocks(path) as (blocks, inner):
            if inner in _OPENED_BY_PATH or inner in suffixes.MARKED_UP:
                raise WordlabError(f"{source.name} holds a {inner} file. Unpack it, and give that file.")
            if inner in suffixes.UNREAD:
                remedy = suffixes.UNREAD[inner] or "Give a table such as a CSV file, or a folder of text files."
                raise WordlabError(f"{source.name}: wordlab does not read {inner} files. {remedy}")
            yield _read_text(blocks, inner, source)


def _starts_like_a_mailbox(path: Path) -> bool:
    """Thunderbird's and Apple Mail's have no suffix."""
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return bool(_MAILBOX_OPENING.match(file.read(1000)))


def _read_text(blocks: Iterator[bytes], suffix: str, source: Source) -> Table:
    options = source.options
    rest = split_lines(decode(blocks, source), source.name)
    if options.lines:
        return read_lines(rest, source)
    head = _head(rest)
    told_table = options.no_header or options.separator is not None
    if suffix in suffixes.JSON or (suffix not in suffixes.DELIMITED and _JSON_OPENING.match("".join(head[:50]))):
        return read_json(head, rest, suffix in suffixes.JSON_LINES, source)
    if not told_table and is_fasttext(head):
        return read_fasttext(chain(head, rest), source)
    may_be_plain = suffix not in suffixes.DELIMITED and not told_table and ["text"] in options.alternatives
    plain_text = options.plain_text and may_be_plain
    try:
        return read_delimited(head, rest, replace(source, options=replace(options, plain_text=plain_text)))
    except MissingColumn:
        if not plain_text:
            raise
    if source.name == _PIPED:
        source.log.notes.append("No header names the text column, so each line was read as one text.")
        return read_lines(chain(head, rest), source)
    source.log.notes.append("No header names the text column, so the file was read as one text.")
    return single_document(whole(chain(head, rest), source.name), source)


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    while size <= HEAD_CHARACTERS and (line := next(lines, "")):
        head.append(line)
        size += len(line)
    return head
