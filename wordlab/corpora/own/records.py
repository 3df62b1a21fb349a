"""JSON Lines, and a JSON list of records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wordlab.corpora.own.columns import Cell, Request, Row, Source, as_cell, fold, require_header
from wordlab.runtime.errors import WordlabError

# A key may be absent from some records, so this many are searched for the columns.
RECORDS_SEARCHED = 100
_SURROGATE = re.compile("[\ud800-\udfff]")
# Numbers stay as written, so that the label 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def without_surrogates(text: str) -> str:
    """Half an emoji, left by a truncated export, cannot be stored as UTF-8."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _parse(text: str, line: int, source: Source) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = source.place(line + error.lineno - 1)
        raise WordlabError(f"{place} is not valid JSON ({error.msg}). Write one record on each line.") from None
    except RecursionError:
        raise WordlabError(f"{source.place(line)} is nested too deeply. Write flat records.") from None


def read_json_lines(lines: Iterable[str], request: Request, source: Source) -> None:
    numbered = ((number, line.rstrip()) for number, line in enumerate(lines, 1))
    _read(((number, _parse(line, number, source)) for number, line in numbered if line), request, source)


def read_json_list(text: str, request: Request, source: Source) -> None:
    records = _parse(text, 1, source)
    source.unit = "record"
    _read(enumerate(records, 1), request, source)


def _read(values: Iterable[tuple[int, Any]], request: Request, source: Source) -> None:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, value in values:
            if not isinstance(value, dict):
                raise WordlabError(f'{source.place(number)} is not a record. Write each as {{"text": "..."}}.')
            yield number, value

    def cell(record: dict[str, Any], key: str | None, number: int) -> Cell:
        if key is None:
            return ""
        if key not in record:
            key = next((other for other in record if fold(other) == fold(key)), key)
        value = record.get(key)
        if isinstance(value, dict):
            raise WordlabError(f"{source.place(number)}: '{key}' holds a record. Give a text, a number or a list.")
        value = as_cell(value)
        return without_surrogates(value) if isinstance(value, str) else [*map(without_surrogates, value)]

    stream = records()
    first = list(islice(stream, RECORDS_SEARCHED))
    names = list(dict.fromkeys(key for _, record in first for key in record))
    header = require_header(names, request, source.name)
    wanted = [None if position is None else names[position] for position in header.positions]

    def rows() -> Iterator[Row]:
        for number, record in chain(first, stream):
            yield number, [cell(record, key, number) for key in wanted]

    source.columns, source.rows = header.columns, rows()
