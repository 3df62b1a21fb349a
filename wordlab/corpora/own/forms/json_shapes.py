"""Finds the table in a JSON document: a list of records, at the top or under a key, or a form that pandas writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from wordlab.corpora.own.base import Source
from wordlab.corpora.own.columns import matching_columns, missing_column
from wordlab.corpora.own.forms.nested import MOST_LEVELS, paths_in
from wordlab.runtime.errors import WordlabError, choices

RECORDS_SEARCHED = 1000  # a key may be absent from some records, so this many are searched for the columns
TOP = "."  # what --records calls the document itself
MOST_KEYS = 100  # an object with more is data, not a wrapper around it


@dataclass
class _Candidate:
    key: str
    records: list[Any]
    whole_object: bool = False  # one record, whose lists may be the real table

    def columns(self) -> list[str]:
        return [".".join(keys) for keys in paths_in(self.records[:RECORDS_SEARCHED], into_lists=not self.whole_object)]


def choose_records(document: Any, source: Source) -> list[Any]:
    """The records of the one table that has the columns asked for."""
    options, file = source.options, source.name
    tables = list(_tables(document, (), options.no_header))
    if options.records is not None:
        keys = dict.fromkeys(table.key for table in tables)
        if options.records not in keys:
            raise WordlabError(f"{file} has no records under '{options.records}'. {choices(options.records, keys)}")
        tables = [table for table in tables if table.key == options.records]
    if not tables:
        raise WordlabError(f'{file} holds no records. Write each row as {{"text": "..."}}.')
    suitable = [table for table in tables if matching_columns(table.columns(), options)]
    if not suitable:
        likeliest = max(tables, key=lambda table: len(table.records))
        hint = " If those are not its columns' names, use --no-header." * _is_grid(document)
        raise missing_column([likeliest.columns()], options, file, hint)
    if len(keys := dict.fromkeys(table.key for table in suitable)) > 1:
        raise WordlabError(
            f"{file} has such records under several keys: {', '.join(keys)}. Choose one with --records "
            "(records: in params.yaml)."
        )
    if suitable[0].key != TOP and options.records is None:
        source.log.details.append(f"Read the records under the key {suitable[0].key!r}.")
    return suitable[0].records


def _is_grid(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)


def _zipped(names: Any, rows: Any) -> list[dict[str, Any]]:
    """A cell beyond the last name gets its number as a name."""
    names = list(map(str, names))
    return [dict(zip(chain(names, map(str, count(len(names) + 1))), row, strict=False)) for row in rows]


def _tables(value: Any, keys: tuple[str, ...], no_header: bool) -> Iterator[_Candidate]:
    key = ".".join(keys) or TOP
    if _is_grid(value):
        names, rows = (range(1, len(value[0]) + 1), value) if no_header else (value[0], value[1:])
        yield _Candidate(key, _zipped(names, rows))
    elif isinstance(value, list) and value:
        if isinstance(value[0], dict):
            yield _Candidate(key, value)
        elif not keys:
            yield _Candidate(key, [{"text": text} if isinstance(text, str) else text for text in value])
    elif isinstance(value, dict) and value and len(keys) < MOST_LEVELS:
        if isinstance(value.get("columns"), list) and _is_grid(value.get("data")):  # pandas' orient="split"
            yield _Candidate(key, _zipped(value["columns"], value["data"]))
            return
        yield from (_Candidate(key, records) for records in _by_column_or_index(value))
        if not keys:
            yield _Candidate(key, [value], whole_object=True)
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
