"""A corpus's cleaning, as a function that training and prediction share."""

import html
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from html.entities import html5
from typing import Any

from wordlab.corpora.boilerplate import strip_book
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.user_code import describe_failure, resolve

_HEADER_FIELD = re.compile(r"^(?:From|Subject|Newsgroups): ", re.M)
_END_OF_HEADERS = re.compile(r"\n\n|\r\n\r\n")
_QUOTE_OPENINGS = (">", "|", "In article", "Quoted from")
_ATTRIBUTION = re.compile("writes in|writes:|wrote:|says:|said:")
_HTML_BREAK = re.compile(r"<br\s*/?>")
# With its semicolon only: browsers would also decode the "&copy" in a link's "?a=1&copy=2".
_HTML_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")


def strip_headers(post: str) -> str:
    """What follows the first blank line. A text that has no headers is left whole."""
    end = _END_OF_HEADERS.search(post)
    return post[end.end() :] if end and _HEADER_FIELD.search(post, 0, end.start()) else post


def strip_footer(post: str) -> str:
    """What precedes the last line that is blank or all hyphens, which is taken to open a signature."""
    lines = post.strip().split("\n")
    rules = (number for number in reversed(range(1, len(lines))) if not lines[number].strip().strip("-"))
    last = next(rules, None)
    return post if last is None else "\n".join(lines[:last])


def strip_quotes(post: str) -> str:
    """The lines that neither quote another post nor introduce a quotation."""
    lines = post.split("\n")
    return "\n".join(line for line in lines if not (line.startswith(_QUOTE_OPENINGS) or _ATTRIBUTION.search(line)))


def decode_entities(text: str) -> str:
    """The text with `&amp;`, `&#39;` and their like as characters, also where they were escaped twice."""
    return _HTML_ENTITY.sub(_entity_character, text) if "&" in text else text


def _entity_character(match: re.Match[str]) -> str:
    name = match[1]
    if name[0] == "#" or name in html5:
        return html.unescape(f"&{name}")
    return f"&{name}"


def tidy(text: str) -> str:
    """Users' own texts, with the same line ends and accents whichever program saved them."""
    return unicodedata.normalize("NFC", text.strip().replace("\r\n", "\n"))


_BOOK_STEPS = ("licence", "credits", "illustrations")
_OTHER_STEPS: dict[str, Callable[[str], str]] = {
    "html_entities": decode_entities,
    "tidy": tidy,
    "headers": strip_headers,
    "footers": strip_footer,
    "quotes": strip_quotes,
    "html_breaks": partial(_HTML_BREAK.sub, "\n"),
}


@dataclass(frozen=True)
class _UserStep:
    name: str
    function: Callable[[str], Any]

    def __call__(self, text: str) -> str:
        try:
            cleaned = self.function(text)
        except Exception as error:
            raise WordlabError(f"The cleaning step {self.name} failed: {describe_failure(error)}. Mend it.") from None
        if not isinstance(cleaned, str):
            raise WordlabError(f"The cleaning step {self.name} gave {type(cleaned).__name__}. Make it return the text.")
        return cleaned

    def __reduce__(self) -> tuple[Any, ...]:
        return _user_step, (self.name,)  # by its name, since pickle cannot store a lambda


def _user_step(name: str) -> _UserStep:
    return _UserStep(name, resolve(name))


def cleaner(spec: Mapping[str, Any]) -> Callable[[str], str]:
    """The function that takes out whatever `spec` sets to true, and then runs the user's own `steps`."""
    known = [*_BOOK_STEPS, *_OTHER_STEPS, "steps"]
    for name in spec:
        if name not in known:
            raise WordlabError(f"'{name}' is not a cleaning step. {choices(name, known)}")
    steps = [step for name, step in _OTHER_STEPS.items() if spec.get(name)]
    book: dict[str, Any] = {name: True for name in _BOOK_STEPS if spec.get(name)}
    if book:
        steps.insert(0, partial(strip_book, **book))
    steps += map(_user_step, spec.get("steps", ()))
    return steps[0] if len(steps) == 1 else partial(_apply, steps)


def _apply(steps: list[Callable[[str], str]], text: str) -> str:
    for step in steps:
        text = step(text)
    return text
