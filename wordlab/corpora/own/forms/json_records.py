"""JSON Lines, which is streamed, and JSON documents, which are read whole."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from wordlab.corpora.cells import WrittenNumber, fold
from wordlab.corpora.own.base import Chunk, Place, Source, Table, batched
from wordlab.corpora.own.decoding import whole
from wordlab.corpora.own.forms.json_shapes import RECORDS_SEARCHED, choose_records
from wordlab.corpora.own.forms.nested import Keys, NotARecord, laid_out, paths_in, value_at
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

_DECODER = json.JSONDecoder(parse_float=WrittenNumber, parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"\s*")
Records = tuple[list[Place], list[Any]]


def read_json(head: list[str], rest: Iterator[str], named_lines: bool, source: Source) -> Table:
    """`named_lines` says that the file's name promises one record a line."""
    head = [*head, *islice(rest, 1)]
    opening = list(islice(filter(str.strip, head), 2))
    if not opening or ((named_lines or len(opening) > 1) and _stands_alone(opening[0])):
        lines = ((number, line) for number, line in enumerate(chain(head, rest), 1) if not line.isspace())
        return _table((_parsed(*batch, source) for batch in batched(lines, len)), "line", source)
    values = list(_values(whole(chain(head, rest), f"The JSON in {source.name}"), 1, source))
    if len(values) == 1 and isinstance(values[0], dict | list):
        values = choose_records(values[0], source)
    return _table(batched(enumerate(values, 1), lambda _: 0), "record", source)


def _stands_alone(line: str) -> bool:
    """Whether the line is complete, and not a whole table either."""
    try:
        return not isinstance(_DECODER.decode(line), list)
    except (ValueError, RecursionError):
        return False


def _parsed(places: list[Any], lines: list[str], source: Source) -> Records:
    try:
        return places, list(map(_DECODER.decode, lines))
    except (ValueError, RecursionError):  # go through them again, to name the line or to find several records on it
        found = [
            (at, each) for at, line in zip(places, lines, strict=True) for each in _values(line.rstrip(), at, source)
        ]
        return [place for place, _ in found], [record for _, record in found]


def _values(text: str, line: int, source: Source) -> Iterator[Any]:
    """The values that follow one another in a text which starts on this line."""
    end = 0
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = _DECODER.raw_decode(text, start)
            yield value
    except json.JSONDecodeError as error:
        place = f"{source.name}, line {line + error.lineno - 1}"
        raise WordlabError(f"{place} is not valid JSON ({error.msg}). Mend it, or export it again.") from None
    except (ValueError, RecursionError):
        raise WordlabError(f"{source.name}, line {line} has too deep a record or too long a number. Mend it.") from None


def _table(batches: Iterable[Records], unit: str, source: Source) -> Table:
    def checked(batch: Records) -> Records:
        for place, record in zip(*batch, strict=True):
            if not isinstance(record, dict):
                raise WordlabError(f'{source.name}, {unit} {place} is not a record. Write each as {{"text": "..."}}.')
        return batch

    # Any record may bring a new key. To give every cell back, all must be seen before the header is known.
    stream = map(checked, batches)
    opening = list(stream if source.options.whole_rows else islice(stream, 1))
    seen = [record for _, records in opening for record in records]
    leaves = paths_in(seen if source.options.whole_rows else seen[:RECORDS_SEARCHED])
    paths, header, added = laid_out(leaves, chain.from_iterable(seen) if source.options.whole_rows else None)

    def cell(place: Place, record: dict[str, Any], keys: Keys) -> Any:
        try:
            return value_at(record, keys)
        except NotARecord as found:
            outer = keys[: -len(found.keys_left)]
            # Label Studio writes one choice as "a" and several as {"choices": ["a", "b"]}: the only key is implied.
            if [path for path in leaves if path[: len(outer)] == outer != path] == [keys]:
                return found.value
            if ".".join(keys) not in table.columns:
                return None
            raise WordlabError(
                f"{table.place(place)}: '{'.'.join(outer)}' is a plain value here, so it has no key "
                f"'{found.keys_left[0]}' as it has in other records. Give every record the same shape."
            ) from None

    def column(places: list[Place], records: list[Any], position: int) -> Sequence[Any]:
        keys = paths[position]
        values = [record.get(keys[0]) for record in records]
        if len(keys) > 1 or (None in values and fold(keys[0]) in map(fold, [*table.columns, table.id_column or ""])):
            values = [cell(place, record, keys) for place, record in zip(places, records, strict=True)]
        return [without_surrogates(value) if type(value) is str else value for value in values]

    chunks = (Chunk(places, partial(column, places, records)) for places, records in chain(opening, stream))
    table = Table(source, unit, header, chunks, added)
    return table
