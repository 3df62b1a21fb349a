"""Edits one study in the text of params.yaml. Its comments stay, and no line outside it is touched."""

from collections.abc import Callable
from io import StringIO
from textwrap import indent
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wordlab.project.sections import whole_lines
from wordlab.runtime.errors import WordlabError


def edit_study(text: str, name: str, edit: Callable[[Any], object]) -> str:
    """`edit` changes the study's mapping in place."""
    lines = whole_lines(text)
    start, end, margin = _extent(text, lines, name)
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width, yaml.preserve_quotes = 10_000, True
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    try:
        entry, edited = yaml.load("".join(line.removeprefix(margin) for line in lines[start:end])), StringIO()
    except YAMLError:
        raise WordlabError(
            f"params.yaml: study {name} borrows a part through a YAML anchor, so a change could spread to others. "
            "Write that part out in full, or make the change by hand."
        ) from None
    edit(entry[name])
    yaml.dump(entry, edited)
    return "".join([*lines[:start], indent(edited.getvalue(), margin), *lines[end:]])


def _extent(text: str, lines: list[str], name: str) -> tuple[int, int, str]:
    """The study's first line, the line after its last, and its indentation."""
    document = YAML(typ="safe", pure=True).compose(text)
    studies = next(value for key, value in document.value if key.value == "studies")
    if studies.flow_style:
        raise WordlabError("params.yaml: studies is written in braces. Give each entry a line of its own.")
    key, value = next((key, value) for key, value in studies.value if key.value == name)
    end = min(value.end_mark.line + bool(value.flow_style), len(lines))
    if not text.endswith("\n") and value.end_mark.index == len(text):
        end = len(lines)
    while not lines[end - 1].strip() or lines[end - 1].lstrip().startswith("#"):  # these belong to what follows
        end -= 1
    return key.start_mark.line, end, " " * key.start_mark.column
