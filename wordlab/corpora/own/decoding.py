"""From a file's bytes to its text, a block at a time. The library chardet detects the encoding."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from wordlab.corpora.limits import DOCUMENT_BYTES, MB
from wordlab.corpora.own.base import Source
from wordlab.corpora.own.compressed import blocks_of
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError

# chardet is shown this many bytes of lines that are not ASCII, which are looked for in at most so much of the file.
MOST_EVIDENCE_BYTES = 50_000
LEAST_EVIDENCE_BYTES = 64  # with less, the other lines are needed to tell the language
SEARCHED_BYTES = 1 << 24
UNICODE_FORMS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
ASK_FOR_ENCODING = "Name its encoding (--encoding, or encoding: in params.yaml), such as cp1252, cp1251 or gbk."


def too_long(place: str) -> WordlabError:
    return WordlabError(f"{place} is longer than the limit of {DOCUMENT_BYTES // MB} MB for one document. Split it.")


def decode(blocks: Iterator[bytes], source: Source) -> Iterator[str]:
    """Blocks of text, with no byte-order mark. Plain ASCII needs no decision, so the first other block makes it."""
    encoding, line = source.options.encoding, 1
    decoder, at_start = _decoder(encoding or "ascii"), True
    while True:
        block = next(blocks, b"")
        if encoding is None and (not block.isascii() or (at_start and b"\0" in block)):
            block, evidence = _read_ahead(block, blocks)
            encoding = _detect(evidence, source)
            decoder = _decoder(encoding)
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            remedy = f"If the other lines are, mend that one. If not: {ASK_FOR_ENCODING}"
            raise WordlabError(f"{source.name}, line {line} is not valid {encoding}. {remedy}") from None
        yield text.lstrip("\ufeff") if at_start else text
        if not block:
            source.log.encodings.add(codecs.lookup(encoding or "utf-8").name)
            return
        line, at_start = line + text.count("\n"), False


def _read_ahead(first: bytes, blocks: Iterator[bytes]) -> tuple[bytes, bytes]:
    """All that was read, and its lines that are not ASCII. The others are alike in every code page."""
    if b"\0" in first:  # UTF-16 or UTF-32, in which lines cannot be told apart yet
        return first, first
    read, evidence = bytearray(), bytearray()
    for block in chain([first], blocks):
        read += block
        for line in block.splitlines(keepends=True):
            if len(evidence) < MOST_EVIDENCE_BYTES and not line.isascii():
                evidence += line
        if len(evidence) >= MOST_EVIDENCE_BYTES or len(read) >= SEARCHED_BYTES:
            break
    return bytes(read), bytes(evidence if len(evidence) >= LEAST_EVIDENCE_BYTES else read)


def _detect(evidence: bytes, source: Source) -> str:
    import chardet

    code_pages = [name for name in source.options.usual_encodings if not name.startswith("utf")]
    encoding = chardet.detect(
        evidence,
        max_bytes=len(evidence),
        prefer_superset=True,
        include_encodings=[*code_pages, *UNICODE_FORMS] if code_pages else None,
        exclude_encodings=None if code_pages else ["iso8859-15"],
        no_match_encoding=code_pages[0] if code_pages else "cp1252",
    )["encoding"]
    if encoding is None:
        raise WordlabError(f"{source.name} does not seem to be text. If it is: {ASK_FOR_ENCODING}")
    return codecs.lookup(encoding).name.removesuffix("-sig")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses unknown names, and codecs such as hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise WordlabError(f"'{encoding}' is not an encoding. Use a name such as utf-8, cp1252 or gbk.") from None


def whole(parts: Iterable[str], name: str) -> str:
    """The parts joined, if they are within the limit for one document."""
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        size += len(part)
        if size > DOCUMENT_BYTES:
            raise too_long(name)
    return "".join(kept)


def read_document(stream: IO[bytes], name: str, encoding: str | None = None) -> str:
    """A plain text file as one text, with its line ends as a table's texts have them."""
    text = whole(decode(blocks_of(stream), Source(name, ReadOptions([], encoding=encoding))), name)
    return text.strip().replace("\r\n", "\n").replace("\r", "\n")


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their ends as the file has them. str.splitlines would also cut at form feeds and the like."""

    def groups() -> Iterator[Iterable[str]]:
        unfinished: list[str] = []
        size = 0
        for block in blocks:
            # A carriage return at the very end may be half of a Windows line end.
            if end := max(block.rfind("\n"), block.rfind("\r", 0, -1)) + 1:
                yield io.StringIO("".join([*unfinished, block[:end]]), newline="")
                unfinished, size = [], 0
            unfinished.append(block[end:])
            size += len(block) - end
            if size > DOCUMENT_BYTES:
                raise too_long(f"A line of {name}")
        yield io.StringIO("".join(unfinished), newline="")

    return chain.from_iterable(groups())
