"""Edits to params.yaml as text, so that everything else in it stays as its author left it."""

import re
from dataclasses import dataclass
from textwrap import indent

from ruamel.yaml import YAML

from wordlab.runtime.errors import WordlabError


@dataclass
class _Section:
    start: int  # the line of its key
    end: int  # the line after its last entry; comments on the next section lie beyond
    indent: int | None  # of its entries, if it has any


def _find(lines: list[str], key: str) -> _Section | None:
    entries = YAML(typ="safe", pure=True).compose("".join(lines)).value
    starts = [*(name.start_mark.line for name, _ in entries), len(lines)]
    for (name, value), start, end in zip(entries, starts, starts[1:], strict=False):
        if name.value != key:
            continue
        while not lines[end - 1].strip() or lines[end - 1].startswith("#"):
            end -= 1
        if value.value and getattr(value, "flow_style", False):
            raise WordlabError(f"params.yaml: {key} is written in braces. Give each entry a line of its own.")
        return _Section(start, end, value.value[0][0].start_mark.column if value.value else None)
    return None


def whole_lines(text: str) -> list[str]:
    """Each ends in a line break. `splitlines` would also break at characters that may stand in a value."""
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n")]


def append_entry(text: str, key: str, entry: str) -> str:
    lines = whole_lines(text)
    section = _find(lines, key)
    if section is None:
        return "".join([*lines, f"\n{key}:\n", indent(entry, "  ")])
    lines[section.start] = re.sub(r":\s*\{\s*\}", ":", lines[section.start], count=1)
    lines.insert(section.end, "\n" * bool(section.indent) + indent(entry, " " * (section.indent or 2)))
    return "".join(lines)


def replace_section(text: str, key: str, value: str) -> str:
    lines = whole_lines(text)
    if section := _find(lines, key):
        lines[section.start : section.end] = [f"{key}: {value}\n"]
    return "".join(lines)
