"""Mail, as single .eml files or as an .mbox file of many. The standard library parses and decodes it."""

import codecs
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from pathlib import Path
from typing import Any

from wordlab.corpora.own.base import Source, Table, chunks_of
from wordlab.corpora.own.decoding import decode
from wordlab.corpora.own.forms.web_pages import visible_text
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

HEADERS = ("subject", "from", "to", "date")
COLUMNS = ("text", "body", *HEADERS)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)  # a mailbox marks lines that would start a new mail
# Mail programs name the first of each pair, and write the second, which has more characters.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
}

# Addresses and dates are taken as they are written, since parsing them fails on much real mail.
_header_types = HeaderRegistry()
for _name in HEADERS:
    _header_types.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = policy.default.clone(header_factory=_header_types)


def read_mail(content: bytes, source: Source) -> dict[str, str]:
    """A value for each of `COLUMNS`. The text is the subject and the body; attachments are left out."""
    message: Any = message_from_bytes(content, policy=_POLICY)
    fields = {name: without_surrogates(str(message.get(name, ""))).strip() for name in HEADERS}
    body = _body(message, source)
    return {"text": "\n\n".join(filter(None, [fields["subject"], body])), "body": body, **fields}


def _body(part: Any, source: Source) -> str:
    """Every piece of text that a mail program would show. Of alternatives it takes one, and prefers plain text."""
    if part.is_attachment() or part.get_content_maintype() not in ("text", "multipart"):
        return ""
    if part.is_multipart():
        if part.get_content_subtype() != "alternative":
            return "\n\n".join(filter(None, (_body(inner, source) for inner in part.get_payload())))
        plain_first = sorted(part.get_payload(), key=lambda inner: inner.get_content_type() != "text/plain")
        return next(filter(None, (_body(inner, source) for inner in plain_first)), "")
    if part.get_content_subtype() not in ("plain", "html"):
        return ""
    text = _decoded(part.get_payload(decode=True), part.get_content_charset(), source)
    return visible_text(text) if part.get_content_subtype() == "html" else text.strip()


def _decoded(payload: bytes, charset: str | None, source: Source) -> str:
    """A mail that names no character set, or an unknown one, is decoded as any other file is."""
    if charset and charset != "us-ascii":
        with suppress(LookupError, ValueError):
            name = codecs.lookup(charset).name
            return without_surrogates(payload.decode(_SUPERSETS.get(name, name), errors="replace"))
    return "".join(decode(iter([payload]), source))


@contextmanager
def open_mailbox(path: Path, source: Source) -> Iterator[Table]:
    with closing(mailbox.mbox(path, create=False)) as box:
        if not len(box):
            raise WordlabError(f"{source.name} holds no mail: no line of it starts with 'From '. Export it again.")

        def rows() -> Iterator[tuple[int, list[str]]]:
            for number, key in enumerate(box.iterkeys(), 1):
                content = _ESCAPED_FROM.sub(rb"\1", box.get_bytes(key))
                mail = read_mail(content, replace(source, name=f"{source.name}, mail {number}"))
                yield number, [mail[column] for column in COLUMNS]

        yield Table(source, "mail", COLUMNS, chunks_of(rows()))
