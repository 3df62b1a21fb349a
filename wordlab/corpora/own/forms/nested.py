"""Columns inside records, named by their keys joined with dots, such as data.text."""

from collections.abc import Iterable, Iterator
from typing import Any

from wordlab.corpora.cells import fold

MOST_LEVELS = 8
Keys = tuple[str, ...]


class NotARecord(Exception):
    """A key was looked for in a plain value, because the rows do not all have one shape."""

    def __init__(self, value: Any, keys_left: Keys) -> None:
        self.value, self.keys_left = value, keys_left


def paths_in(records: Iterable[Any], into_lists: bool = True) -> list[Keys]:
    """The keys that lead to each place at which some record holds a value."""
    leaves = (keys for record in records if isinstance(record, dict) for keys in _leaves(record, (), into_lists))
    return list(filter(None, dict.fromkeys(leaves)))


def laid_out(paths: list[Keys], outermost: Iterable[str] | None) -> tuple[list[Keys], list[str], list[str]]:
    """The keys of each of a table's columns, its header, and its added columns.

    Where rows are to be given back, the header is the `outermost` keys, whose values stay whole.
    """
    if outermost is None:
        return paths, [".".join(keys) for keys in paths], []
    header, inner = list(dict.fromkeys(outermost)), [keys for keys in paths if len(keys) > 1]
    return [*((key,) for key in header), *inner], header, [".".join(keys) for keys in inner]


def _leaves(value: Any, keys: Keys, into_lists: bool) -> Iterator[Keys]:
    if isinstance(value, dict) and len(keys) < MOST_LEVELS:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key), into_lists)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value if into_lists else ():
            if isinstance(item, dict):
                yield from _leaves(item, keys, into_lists)
    else:
        yield keys


def value_at(value: Any, keys: Keys) -> Any:
    """None where a record lacks a key. Through a list of records, a key gives the list of their values."""
    for depth, key in enumerate(keys):
        if value is None or value == "":
            return None
        if isinstance(value, list):
            found = (value_at(item, keys[depth:]) for item in value)
            return [each for inner in found for each in (inner if isinstance(inner, list) else [inner])]
        if not isinstance(value, dict):
            raise NotARecord(value, keys[depth:])
        value = value[key] if key in value else next((value[each] for each in value if fold(each) == fold(key)), None)
    return value
