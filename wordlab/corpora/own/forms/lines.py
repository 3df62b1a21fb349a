"""Files with one text on each line: plain lines, and fastText's, whose labels are words such as __label__good."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from wordlab.corpora.own.base import Source, Table, chunks_of

LINES_EXAMINED = 50
# Some published files put a comma between the labels and the text.
_LABEL = re.compile(r"(?<![^\s,])__label__([^\s,]+)(?:\s*,)?")


def read_lines(lines: Iterable[str], source: Source) -> Table:
    rows = ((number, [line.rstrip("\r\n")]) for number, line in enumerate(lines, 1))
    return Table(replace(source, name=f"{source.name} (read as lines)"), "line", ["text"], chunks_of(rows))


def is_fasttext(head: Iterable[str]) -> bool:
    """Whether the first line and most others hold a label. A table of such labels has a header first."""
    labelled = [bool(_LABEL.search(line)) for line in islice(filter(str.strip, head), LINES_EXAMINED)]
    return any(labelled[:1]) and 2 * sum(labelled) > len(labelled)


def read_fasttext(lines: Iterable[str], source: Source) -> Table:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    rows = ((number, [_LABEL.sub("", line).strip(), _LABEL.findall(line)]) for number, line in filled)
    return Table(replace(source, name=f"{source.name} (a fastText file)"), "line", ["text", "label"], chunks_of(rows))
