"""A file that is one text: plain text, a web page or a mail."""

from pathlib import Path

from wordlab.corpora.limits import DOCUMENT_BYTES
from wordlab.corpora.own.base import Source, Table, chunks_of
from wordlab.corpora.own.compressed import blocks_of
from wordlab.corpora.own.decoding import decode, too_long
from wordlab.corpora.own.forms import suffixes


def document_text(path: Path, source: Source) -> str:
    if path.stat().st_size > DOCUMENT_BYTES:
        raise too_long(source.name)
    suffix = path.suffix.lower()
    with path.open("rb") as stream:
        if suffix == suffixes.MAIL:
            from wordlab.corpora.own.forms.mail import read_mail

            return read_mail(stream.read(), source)["text"]
        text = "".join(decode(blocks_of(stream), source))
    if suffix in suffixes.HTML:
        from wordlab.corpora.own.forms.web_pages import visible_text

        return visible_text(text)
    return text


def single_document(text: str, source: Source) -> Table:
    """A table of one row, whose id is the file's name."""
    return Table(source, "line", ["text"], chunks_of([(1, [text.strip(), source.name])]), added=["id"])
