"""Writes docs/reference.md from the docstrings of the public Python names. Run: python -m tools.reference"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wordlab
from wordlab.model.explain import Explanation
from wordlab.model.group_model import GroupModel
from wordlab.model.prediction import Prediction
from wordlab.model.text_model import TextModel

PAGE = Path(__file__).parents[1] / "docs/reference.md"
OPENING = """\
# Python reference

This page lists every name that `import wordlab` offers, and the objects that those return. It is generated from their
docstrings by `python -m tools.reference`. To get started, read [the Python tutorial](tutorial-python.md).
"""
# Users get these from a call and never make one, so only the methods that are meant for them are listed.
RETURNED = {
    TextModel: ("predict", "predict_proba", "decide", "explain", "without_rule", "score"),
    GroupModel: ("predict", "decide"),
    Prediction: (),
    Explanation: (),
}


def page() -> str:
    parts = [OPENING]
    for name in wordlab.__all__:
        thing = getattr(wordlab, name)
        parts += [
            f"## {name}\n",
            *_call(f"wordlab.{name}", thing),
            _prose(thing),
            *_methods(thing, _own_methods(thing)),
        ]
    for returned, methods in RETURNED.items():
        parts += [f"## {returned.__name__}\n", _prose(returned), *_methods(returned, methods)]
    return "\n".join(parts)


def _call(name: str, thing: Any) -> list[str]:
    if isinstance(thing, type) and issubclass(thing, Exception):
        return []
    return [f"```python\n{name}{_signature(thing)}\n```\n"]


def _signature(function: Any) -> str:
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(plain))


def _own_methods(thing: Any) -> tuple[str, ...]:
    """The public, documented methods that wordlab defines. The rest are scikit-learn's."""
    owners = [each for each in getattr(thing, "__mro__", ()) if each.__module__.startswith("wordlab.")]
    members = {name: getattr(thing, name) for owner in owners for name in vars(owner) if not name.startswith("_")}
    own = {name: each for name, each in members.items() if getattr(each, "__module__", "").startswith("wordlab.")}
    return tuple(name for name, each in own.items() if inspect.isfunction(each) and each.__doc__)


def _methods(owner: Any, names: tuple[str, ...]) -> Iterator[str]:
    if names:
        yield "| Method | What it does |\n| --- | --- |\n" + "".join(
            f"| `{name}{_signature(getattr(owner, name))}` | {_cell(getattr(owner, name).__doc__)} |\n"
            for name in names
        )


def _prose(thing: Any) -> str:
    """The docstring, with each NumPy-style section, such as Parameters, as a table."""
    opening, *sections = re.split(r"\n\n(\w+)\n-{3,}\n", inspect.cleandoc(thing.__doc__))
    parts = [opening]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        entries = re.findall(r"^(\S+) : (.*(?:\n    .*)*)", body, re.MULTILINE)
        rows = [f"| `{name}` | {_cell(meaning[0].upper() + meaning[1:])} |" for name, meaning in entries]
        parts.append("\n".join([f"| {title.removesuffix('s')} | Meaning |", "| --- | --- |", *rows]))
    return "\n\n".join(parts) + "\n"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
