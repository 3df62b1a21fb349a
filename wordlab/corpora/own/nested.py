"""Columns inside records, named by their keys joined with dots, such as data.text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from wordlab.corpora.cells import Cell, as_cell, fold, original
from wordlab.corpora.own.columns import FullRow, Header, Request, Source, match_header, missing_column
from wordlab.runtime.errors import WordlabError

MOST_LEVELS = 8
KEYS_SHOWN = 6
Keys = tuple[str, ...]


@dataclass
class RecordColumns:
    """The columns of a set of records: every place at which some record holds a value."""

    keys: dict[str, Keys] = field(default_factory=dict)

    @classmethod
    def of(cls, records: Iterable[Mapping[str, Any]], into_lists: bool = True) -> "RecordColumns":
        paths = dict.fromkeys(keys for record in records for keys in _leaves(record, (), into_lists))
        return cls({".".join(keys): keys for keys in paths})

    def match(self, request: Request, file: str) -> Header | None:
        return match_header(list(self.keys), request, file)

    def refusal(self, request: Request, file: str, hint: str = "") -> WordlabError:
        for column in request.alternatives[0]:
            inner = [name for name in self.keys if fold(name).startswith(f"{fold(column)}.")]
            if inner and column not in self.keys:
                return WordlabError(f"{file}: {_holds_records(column, inner)}")
        return missing_column([list(self.keys)], request, file, hint)

    def read(self, records: Iterable[tuple[int, Mapping[str, Any]]], request: Request, source: Source) -> None:
        header = self.match(request, source.name)
        if header is None:
            raise self.refusal(request, source.name)
        paths = list(self.keys.values())
        wanted = [None if position is None else paths[position] for position in header.positions]
        known = {keys[0] for keys in paths}

        def cell(record: Mapping[str, Any], keys: Keys, number: int) -> Cell:
            value = _value_at(record, keys)
            if not isinstance(value, str) and _has_record(value):
                name = ".".join(keys)
                inner = [".".join(each) for each in _leaves(value, keys, into_lists=True)]
                raise WordlabError(f"{source.place(number)}: {_holds_records(name, list(dict.fromkeys(inner)))}")
            return as_cell(value)

        def rows() -> Iterator[FullRow]:
            everything: list[Any] = []
            for number, record in records:
                if request.all_columns:
                    everything = [original(_value_at(record, keys)) for keys in paths]
                    if not known.issuperset(record):
                        source.counts["Records with keys that the first ones lack, which were not kept"] += 1
                yield number, [cell(record, keys, number) if keys else "" for keys in wanted], everything

        source.columns, source.header, source.full_rows = header.columns, list(self.keys), rows()


def _has_record(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _holds_records(column: str, inner: list[str]) -> str:
    names = ", ".join(inner[:KEYS_SHOWN]) + ", ..." * (len(inner) > KEYS_SHOWN)
    return f"'{column}' holds a record or a list of records, not a value. Name one of the keys inside it: {names}."


def _leaves(value: Any, keys: Keys, into_lists: bool) -> Iterator[Keys]:
    if isinstance(value, dict) and len(keys) < MOST_LEVELS:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key), into_lists)
    elif isinstance(value, list) and _has_record(value):
        for item in value if into_lists else ():
            if isinstance(item, dict):
                yield from _leaves(item, keys, into_lists)
    else:
        yield keys


def _value_at(value: Any, keys: Keys) -> Any:
    """Through a list of records, a key gives the list of their values."""
    for depth, key in enumerate(keys):
        if isinstance(value, list):
            values = (_value_at(item, keys[depth:]) for item in value if isinstance(item, dict))
            return [each for inner in values for each in (inner if isinstance(inner, list) else [inner])]
        if not isinstance(value, dict):
            return None
        value = value[key] if key in value else next((value[each] for each in value if fold(each) == fold(key)), None)
    return value
