"""What a caller asks of a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# For characters that are awkward to type as an option.
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "newline": "\n", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class ReadOptions:
    """The columns to look for, and the user's word on how the file is laid out."""

    # Lists of column names, each starting with a text. The first list that the file has is the one read.
    alternatives: Sequence[Sequence[str]]
    id: str | None = None
    usual_id: str | None = None  # without `id`: this column if there is one, else one called id
    usual_encodings: Sequence[str] = ()  # code pages to choose among, such as the training file's
    plain_text: bool = False  # a file that has no header is taken as plain text, not refused
    whole_rows: bool = False  # every cell is needed, exactly as the file has it
    keep_doubtful: bool = False  # a row that may be a total or a second header is data, and no reason to stop

    # The options of `add`, `predict` and `score`, which docs/files.md describes.
    encoding: str | None = None
    sheet: str | None = None
    lines: bool = False
    quotes: bool | None = None
    no_header: bool = False
    header_rows: int | None = None
    separator: str | None = None
    records: str | None = None
    totals: bool | None = None
    metadata: Path | None = None
    file_column: str | None = None


def named_separator(given: str | None) -> str | None:
    """The character that a name such as `space` stands for. Any other value is the separator itself."""
    return _SEPARATOR_NAMES.get(given or "", given)
