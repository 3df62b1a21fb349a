"""The words of an HTML page, without its markup."""

import re
from html.parser import HTMLParser

_UNSEEN = frozenset({"script", "style", "template"})
_STARTS_A_LINE = re.compile(
    r"p|br|hr|div|title|h[1-6]|li|dt|dd|t[rdh]|table|caption|blockquote|pre|section|article|header|footer|nav|option"
)
_SPACE = re.compile(r"\s+")


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._inside_unseen: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN and not self._inside_unseen:
            self._inside_unseen = tag
        elif _STARTS_A_LINE.fullmatch(tag):
            self.parts.append("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside_unseen:
            self._inside_unseen = None
        elif _STARTS_A_LINE.fullmatch(tag):
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._inside_unseen:
            self.parts.append(_SPACE.sub(" ", data))


def visible_text(page: str) -> str:
    """What a browser would show, with a line for each paragraph, heading or cell."""
    collector = _TextCollector()
    # Word writes sections such as <![if !supportLists]>, and the parser gives up at any that it does not know.
    collector.feed(re.sub(r"<!\[(?!CDATA\[)[^<>]*>", "", page))
    collector.close()
    lines = (" ".join(line.split()) for line in "".join(collector.parts).split("\n"))
    return "\n".join(filter(None, lines))
