"""Takes out of a book what Project Gutenberg and its volunteers have added since 1971."""

import re
from collections.abc import Iterator

# How far into a file a header can reach, and how far from its end a licence can begin.
FRAME = 30_000
# Credits lie within this distance of either end of the text proper.
MARGIN = 5_000
# A longer block is prose without blank lines, not a note.
PARAGRAPH = 2_000

_NAME = r"(?:PROJE[CK]T\s+GUTENBERG|COPYRIGHTED)"
_START = re.compile(rf"\*\*\*\s*START\s+OF\s+(?:THE|THIS)\s+{_NAME}(?:[^*]{{0,500}}\*+|.*)", re.I)
_END = re.compile(rf"\*\*\*\s*END\s+OF\s+(?:THE|THIS)\s+{_NAME}", re.I)
_SMALL_PRINT_END = re.compile(r"\*END[* ]+THE SMALL PRINT.*", re.I)
_SMALL_PRINT_START = re.compile(r"\*\*(?:The Legal Small Print|\*START\*\*THE SMALL PRINT)", re.I)
_CLOSING_LINE = re.compile(
    r"^[ \t*]*(?:The )?(?:End|Ende|Fin)\b(?: of| de| dieses)?(?: the| this| Etext of)? Proje[ck]t\s+Gutenberg",
    re.I | re.M,
)
_NOTICE = re.compile(r"<<THIS ELECTRONIC VERSION OF.{0,1000}?SERVICE THAT CHARGES FOR DOWNLOAD[^\n]*", re.S)
# Each is a pattern, and pieces of text of which every match holds one.
_GUTENBERG = (
    re.compile(r"proje[ck]t[\s_-]*gutenberg|gutenberg(?:\.(?:org|net)|-tm|™|\s+e-?(?:text|book))", re.I),
    ("utenberg", "UTENBERG"),
)
_VOLUNTEERS = (re.compile(r"\be-?text\b|transcriber['’]s note", re.I), ("text", "ranscriber"))

_CREDIT = re.compile(
    r"[\s\[{(*_]*(?:(?:produced|prepared|scanned|proofed|proofread|typed|digiti[sz]ed)(?: and \w+)? by"
    r"|transcribed (?:by|from)|credits:|(?:this )?e-?(?:text|book) (?:was |is )?\w+ (?:by|from))\b",
    re.I,
)
_MODERN = re.compile(
    r"\be-?(?:text|book|mail)s?\b|https?://|\bwww\.|\w@\w+[\w.-]*\.\w|\b(?:html|ascii|ocr|unicode|utf-8)\b"
    r"|transcriber|proofread|\b(?:scanned|proofed) (?:and \w+ )?by\b|electronic (?:edition|version|text)",
    re.I,
)
_NOTES_HEADING = re.compile(
    r"^[\W_]{0,80}transcriber['’]?s?['’]? (?:notes?|amendments|changes|corrections)", re.I | re.M
)
# One level of nested brackets is allowed. The bounds keep an unclosed tag from taking the book with it.
_TAG_BODY = r"(?:[^\[\]]|\[[^\[\]]{0,300}+\]){0,3000}+\]"
_BRACKETED_NOTE = re.compile(rf"\[(?i:transcriber){_TAG_BODY}")
_ILLUSTRATION = re.compile(rf"\[(?i:illustrations?|picture|frontispiece|image|decoration)\b(?:{_TAG_BODY}|:)")
_BLANK_LINE = re.compile(r"(\n[ \t]*\n)")


def strip_book(text: str, licence: bool = False, credits: bool = False, illustrations: bool = False) -> str:
    """`text` without the parts named. A text that never came from Gutenberg keeps its words."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    start, end = _body(text)
    framed = (start, end) != (0, len(text))
    header, body, footer = text[:start], text[start:end], text[end:]
    if licence:
        header = footer = ""
        if framed:
            body = _without_mentions(_NOTICE.sub("", body), *_GUTENBERG)
    if credits:
        body = _without_credits(_BRACKETED_NOTE.sub("", body), framed)
        if framed:
            body = _without_mentions(body, *_VOLUNTEERS)
    if illustrations:
        body = _ILLUSTRATION.sub("", body)
    return (header + body + footer).strip()


def _body(text: str) -> tuple[int, int]:
    """Where the header ends and the footer begins."""
    opening = _START.search(text, 0, FRAME)
    start = opening.end() if opening else 0
    closing = _END.search(text, start)
    end = closing.start() if closing else len(text)
    # The small print of the 1990s can come first, twice, or last. It is a header unless the book closed before it.
    for small_print in _SMALL_PRINT_END.finditer(text, start, min(end, start + FRAME)):
        if _CLOSING_LINE.search(text, start, small_print.start()):
            break
        start = small_print.end()
    # A collection closes each of its parts, so only a closing line near the end counts.
    tail = max(start, end - (MARGIN if closing else FRAME))
    for pattern in (_CLOSING_LINE, _SMALL_PRINT_START):
        if marker := pattern.search(text, tail, end):
            end = marker.start()
    return start, end


def _without_mentions(body: str, mention: re.Pattern[str], pieces: tuple[str, ...]) -> str:
    """Drop each paragraph that holds the mention."""
    kept, position = [], 0
    for at in sorted(at for piece in pieces for at in _occurrences(body, piece)):
        match = mention.search(body, max(at - 30, position), at + 30)
        if match and match.start() <= at < match.end():
            start, end = _paragraph(body, at)
            kept.append(body[position:start])
            position = end
    return "".join([*kept, body[position:]])


def _occurrences(text: str, word: str) -> Iterator[int]:
    # str.find is tens of times faster than a search that ignores case.
    at = text.find(word)
    while at >= 0:
        yield at
        at = text.find(word, at + 1)


def _paragraph(text: str, at: int) -> tuple[int, int]:
    """The paragraph around a position, or the line if the paragraph is very long."""
    low, high = max(at - PARAGRAPH, 0), min(at + PARAGRAPH, len(text))
    for separator in ("\n\n", "\n"):
        start, end = text.rfind(separator, low, at), text.find(separator, at, high)
        if (start >= 0 or low == 0) and (end >= 0 or high == len(text)):
            return max(start, 0), end if end >= 0 else high
    return max(at - 9, 0), at + 8


def _without_credits(body: str, framed: bool) -> str:
    """Drop the volunteers' paragraphs at both ends, and the transcriber's notes that close a book."""
    if framed and (notes := _NOTES_HEADING.search(body, max(len(body) - 2 * MARGIN, len(body) // 2))):
        body = body[: notes.start()]
    head = body.find("\n\n", MARGIN)
    tail = body.rfind("\n\n", 0, max(len(body) - MARGIN, 0))
    if not 0 <= head < tail:
        return _without_credit_paragraphs(body, framed)
    ends = [_without_credit_paragraphs(part, framed) for part in (body[:head], body[tail:])]
    return ends[0] + body[head:tail] + ends[1]


def _without_credit_paragraphs(text: str, framed: bool) -> str:
    parts = _BLANK_LINE.split(text)
    if len(parts) == 1:
        return text
    return "".join(part for part in parts if not _is_credit(part, framed))


def _is_credit(paragraph: str, framed: bool) -> bool:
    if len(paragraph) > PARAGRAPH:
        return False
    opening = _CREDIT.match(paragraph)
    # In lower case, "produced by" continues a sentence of the book.
    return bool(opening and not opening[0].islower()) or (framed and bool(_MODERN.search(paragraph)))
