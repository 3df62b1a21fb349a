"""JSON Lines, and JSON documents."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from wordlab.corpora.cells import Typed
from wordlab.corpora.own.columns import Request, Source
from wordlab.corpora.own.json_tables import RECORDS_SEARCHED, TOP, choose_table
from wordlab.corpora.own.nested import RecordColumns
from wordlab.corpora.own.streams import whole
from wordlab.runtime.errors import WordlabError

_SPACE = re.compile(r"\s*")


def _decoder(request: Request) -> json.JSONDecoder:
    """Numbers stay as written, so that the label 1.10 is not 1.1."""
    number = _typed_number if request.all_columns else str
    return json.JSONDecoder(parse_int=number, parse_float=number, parse_constant=lambda _: None, strict=False)


def _typed_number(text: str) -> Typed:
    return Typed.of(text, int(text) if text.lstrip("-").isdigit() and len(text) < 100 else float(text))


def _values(decoder: json.JSONDecoder, text: str, line: int, source: Source) -> Iterator[Any]:
    """The values that follow one another in a text which starts on this line."""
    end = 0
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            yield value
    except json.JSONDecodeError as error:
        place = f"{source.name}, line {line + error.lineno - 1}"
        raise WordlabError(f"{place} is not valid JSON ({error.msg}). Mend it, or export it again.") from None
    except RecursionError:
        raise WordlabError(f"{source.name}, line {line} is nested too deeply. Write flat records.") from None


def _stands_alone(line: str) -> bool:
    """Whether the line is complete, and not a whole table either."""
    try:
        return not isinstance(json.loads(line, parse_int=str, strict=False), list)
    except (ValueError, RecursionError):
        return False


def read_json(head: list[str], rest: Iterator[str], named_lines: bool, request: Request, source: Source) -> None:
    """`named_lines` says that the file's name promises one record a line."""
    decoder = _decoder(request)
    head = [*head, *islice(rest, 1)]
    opening = list(islice(filter(str.strip, head), 2))
    if not opening or ((named_lines or len(opening) > 1) and _stands_alone(opening[0])):
        lines = enumerate(chain(head, rest), 1)
        values = ((number, each) for number, line in lines for each in _values(decoder, line.rstrip(), number, source))
        _read_records(values, request, source)
        return
    documents = list(_values(decoder, whole(chain(head, rest), f"The JSON in {source.name}"), 1, source))
    if len(documents) > 1 or not isinstance(documents[0], dict | list):
        source.unit = "record"
        _read_records(enumerate(documents, 1), request, source)
        return
    table = choose_table(documents[0], request, source.name)
    source.unit = "record"
    if table.key != TOP and request.records is None:
        source.details.append(f"Read the records under the key {table.key!r}.")
    _read_records(enumerate(table.records, 1), request, source)


def _read_records(values: Iterable[tuple[int, Any]], request: Request, source: Source) -> None:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, value in values:
            if not isinstance(value, dict):
                raise WordlabError(f'{source.place(number)} is not a record. Write each as {{"text": "..."}}.')
            yield number, value

    stream = records()
    first = list(islice(stream, RECORDS_SEARCHED))
    RecordColumns.of(record for _, record in first).read(chain(first, stream), request, source)
