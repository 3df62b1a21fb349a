"""The tables in a JSON document: lists of records, at the top or under a key, and the forms that pandas writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wordlab.corpora.own.columns import Request
from wordlab.corpora.own.nested import MOST_LEVELS, RecordColumns
from wordlab.runtime.errors import WordlabError, choices

# A key may be absent from some records, so this many are searched for the columns.
RECORDS_SEARCHED = 1000
TOP = "."  # what --records calls the document itself
MOST_KEYS = 100  # an object with more is data, not a wrapper around it


@dataclass
class JsonTable:
    key: str
    records: list[Any]
    whole_object: bool = False  # one record, whose lists may be the real table

    @cached_property
    def columns(self) -> RecordColumns:
        opening = (record for record in self.records[:RECORDS_SEARCHED] if isinstance(record, dict))
        return RecordColumns.of(opening, into_lists=not self.whole_object)


def choose_table(document: Any, request: Request, file: str) -> JsonTable:
    """The one table that has the wanted columns."""
    tables = list(_tables(document, (), request.no_header))
    if request.records is not None:
        keys = dict.fromkeys(table.key for table in tables)
        if request.records not in keys:
            raise WordlabError(f"{file} has no records under '{request.records}'. {choices(request.records, keys)}")
        tables = [table for table in tables if table.key == request.records]
    if not tables:
        raise WordlabError(f'{file} holds no records. Write each row as {{"text": "..."}}.')
    suitable = [table for table in tables if table.columns.match(request, file)]
    if not suitable:
        likeliest = max(tables, key=lambda table: len(table.records))
        hint = " If those are not its columns' names, use --no-header." * _is_grid(document)
        raise likeliest.columns.refusal(request, file, hint)
    if len(keys := dict.fromkeys(table.key for table in suitable)) > 1:
        raise WordlabError(
            f"{file} has such records under several keys: {', '.join(keys)}. Choose one with --records "
            "(records: in params.yaml)."
        )
    return suitable[0]


def _is_grid(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)


def _zipped(names: Any, rows: Any) -> list[dict[str, Any]]:
    return [dict(zip(map(str, names), row, strict=False)) for row in rows]


def _tables(value: Any, keys: tuple[str, ...], no_header: bool) -> Iterator[JsonTable]:
    key = ".".join(keys) or TOP
    if _is_grid(value):
        names, rows = (range(1, len(value[0]) + 1), value) if no_header else (value[0], value[1:])
        yield JsonTable(key, _zipped(names, rows))
    elif isinstance(value, list) and value:
        if isinstance(value[0], dict):
            yield JsonTable(key, value)
        elif not keys:
            yield JsonTable(key, [{"text": text} if isinstance(text, str) else text for text in value])
    elif isinstance(value, dict) and value and len(keys) < MOST_LEVELS:
        if isinstance(value.get("columns"), list) and _is_grid(value.get("data")):  # pandas' orient="split"
            yield JsonTable(key, _zipped(value["columns"], value["data"]))
            return
        yield from (JsonTable(key, records) for records in _by_column_or_index(value))
        if not keys:
            yield JsonTable(key, [value], whole_object=True)
        if len(value) <= MOST_KEYS:
            for name, inner in value.items():
                yield from _tables(inner, (*keys, name), no_header)


def _by_column_or_index(value: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
    """An object of objects can be read both ways. The wanted columns show which is meant."""
    parts = list(value.values())
    if all(isinstance(part, dict) for part in parts):
        yield [part | {"index": part.get("index", index)} for index, part in value.items()]
        if all(part.keys() == parts[0].keys() for part in parts):
            yield [{"index": index} | {name: part[index] for name, part in value.items()} for index in parts[0]]
    elif all(_is_column(part) and len(part) == len(parts[0]) for part in parts):
        yield _zipped(value, zip(*parts, strict=True))


def _is_column(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, dict) for item in value[:1])
