"""Edits to one entry of a YAML file. Every line outside that entry stays as its author left it.

Each function takes the file's text and the keys that lead to the entry, such as ("studies", "imdb"), and returns the
new text. ruamel.yaml finds the entry, and rewrites it with its comments.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import StringIO
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML, MappingNode, YAMLError

from wordlab.runtime.errors import WordlabError

Keys = Sequence[str]


@dataclass
class _Entry:
    """Where a key and its value stand among the lines of a file."""

    start: int  # the line of the key
    end: int  # the line after the value; the comments that follow belong to the next entry
    margin: str
    value: Any  # ruamel's node


def edit(text: str, keys: Keys, change: Callable[[Any], object]) -> str:
    """Let `change` alter the entry's mapping or list in place."""
    return _rewrite(text, keys, lambda parent: change(parent[keys[-1]]))


def assign(text: str, keys: Keys, value: Any) -> str:
    """Give the entry this value. An entry that is missing is added."""
    if keys[-1] in _entries(text, keys[:-1]):
        return _rewrite(text, keys, lambda parent: parent.update({keys[-1]: value}))
    if len(keys) > 1:
        return edit(text, keys[:-1], lambda parent: parent.update({keys[-1]: value}))
    return append(text, (), _dump({keys[-1]: value}))


def keys_of(text: str, keys: Keys) -> list[str]:
    """The names of a mapping's entries."""
    return list(_entries(text, keys))


def source(text: str, keys: Keys) -> str:
    """The entry as it is written, without its indentation."""
    entry = _find(text, keys)
    return "".join(line.removeprefix(entry.margin) for line in _lines(text)[entry.start : entry.end])


def replace(text: str, keys: Keys, new_entry: str) -> str:
    """Put `new_entry`, which is YAML text with its key, in the entry's place."""
    lines, entry = _lines(text), _find(text, keys)
    return "".join([*lines[: entry.start], indent(new_entry, entry.margin), *lines[entry.end :]])


def append(text: str, keys: Keys, new_entry: str) -> str:
    """Add `new_entry`, which is YAML text with its key, at the end of a mapping. A missing mapping is added too."""
    lines = _lines(text)
    if not keys:
        return "".join([*lines, "\n", new_entry])
    if keys[-1] not in _entries(text, keys[:-1]):
        return append(text, keys[:-1], f"{keys[-1]}:\n{indent(new_entry, '  ')}")
    section = _find(text, keys)
    if not isinstance(section.value, MappingNode) or not section.value.value:
        lines[section.start] = re.sub(r":\s*(\{\s*\}|null)", ":", lines[section.start], count=1)
        lines.insert(section.end, indent(new_entry, section.margin + "  "))
    else:
        last = _find(text, (*keys, section.value.value[-1][0].value))
        lines.insert(last.end, "\n" + indent(new_entry, last.margin))
    return "".join(lines)


def remove(text: str, keys: Keys, names: Collection[str]) -> str:
    """Take these entries out of a mapping, each with the comments just above it. An emptied mapping becomes `{}`."""
    lines, entries = _lines(text), _entries(text, keys)
    if missing := [name for name in names if name not in entries]:
        raise _not_found([*keys, missing[0]])
    dropped: set[int] = set()
    is_first = True  # whether no entry stays above this one
    for name, entry in entries.items():
        if name not in names:
            is_first = False
            continue
        start, end = entry.start, entry.end
        while start and lines[start - 1].startswith(f"{entry.margin}#"):
            start -= 1
        # The blank line that parted it from its neighbour goes too.
        if start and not lines[start - 1].strip():
            start -= 1
        if is_first and name != list(entries)[-1] and not lines[end].strip():
            end += 1
        dropped.update(range(start, end))
    if keys and names and is_first:
        heading = _find(text, keys).start
        lines[heading] = lines[heading].replace(":", ": {}", 1)
    return "".join(line for number, line in enumerate(lines) if number not in dropped)


def _rewrite(text: str, keys: Keys, change_parent: Callable[[Any], object]) -> str:
    """`change_parent` is given a mapping that holds the entry."""
    if len(keys) > 1 and keys[-1] not in _entries(text, keys[:-1]):  # it stands in braces, on its parent's line
        return edit(text, keys[:-1], change_parent)
    try:
        parent = _round_trip().load(source(text, keys))
    except YAMLError:
        raise WordlabError(
            f"{'.'.join(keys)} borrows a part through a YAML anchor, so a change could spread to other entries. "
            "Write that part out in full, or make the change by hand."
        ) from None
    change_parent(parent)
    return replace(text, keys, _dump(parent))


def _find(text: str, keys: Keys) -> _Entry:
    if entry := _entries(text, keys[:-1]).get(keys[-1]):
        return entry
    raise _not_found(keys)


def _not_found(keys: Keys) -> WordlabError:
    return WordlabError(
        f"{'.'.join(keys)} is missing or written in braces. Give each entry a line of its own, then run this again."
    )


def _entries(text: str, keys: Keys) -> dict[str, _Entry]:
    """The entries of a mapping that have lines of their own. A mapping in braces has none."""
    lines, mapping = _lines(text), _nodes(text)
    entries: dict[str, _Entry] = {}
    limit = len(lines)
    for key in (*keys, None):
        if not isinstance(mapping, MappingNode) or mapping.flow_style:
            return {}
        starts = [name.start_mark.line for name, _ in mapping.value]
        entries = {
            name.value: _Entry(start, _before_comments(lines, end), " " * name.start_mark.column, value)
            for (name, value), start, end in zip(mapping.value, starts, [*starts[1:], limit], strict=True)
        }
        if key is not None:
            mapping, limit = (entries[key].value, entries[key].end) if key in entries else (None, 0)
    return entries


@lru_cache(maxsize=1)
def _nodes(text: str) -> Any:
    return YAML(typ="safe", pure=True).compose(text)


def _before_comments(lines: list[str], end: int) -> int:
    while not lines[end - 1].strip() or lines[end - 1].lstrip().startswith("#"):
        end -= 1
    return end


def _lines(text: str) -> list[str]:
    """Each ends in a line break. `splitlines` would also break at characters that may stand in a value."""
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def _round_trip() -> YAML:
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width, yaml.preserve_quotes = 10_000, True
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def _dump(value: Any) -> str:
    stream = StringIO()
    _round_trip().dump(value, stream)
    return stream.getvalue()
