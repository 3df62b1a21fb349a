"""fastText's form: one text a line, with each label as a word that starts with __label__."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from wordlab.corpora.own.columns import HEADER_ROWS, FullRow, Request, Source, require_header

NAMES = ["text", "label"]
# Some published files put a comma between the labels and the text.
_LABEL = re.compile(r"(?<![^\s,])__label__([^\s,]+)(?:\s*,)?")


def is_fasttext(head: Iterable[str]) -> bool:
    """Whether the first line and most others hold a label. A table of such labels has a header first."""
    labelled = [bool(_LABEL.search(line)) for line in islice(filter(str.strip, head), HEADER_ROWS)]
    return any(labelled[:1]) and 2 * sum(labelled) > len(labelled)


def read_fasttext(lines: Iterable[str], request: Request, source: Source) -> None:
    header = require_header(NAMES, request, f"{source.name}, a fastText file,")

    def rows() -> Iterator[FullRow]:
        for number, line in enumerate(lines, 1):
            if line.strip():
                cells = [_LABEL.sub("", line).strip(), _LABEL.findall(line)]
                yield number, ["" if at is None else cells[at] for at in header.positions], cells

    source.columns, source.header, source.full_rows = header.columns, NAMES, rows()
