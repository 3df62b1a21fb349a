"""Finds the columns that a caller asks for among a file's names, whatever their case and spacing."""

from collections.abc import Iterable, Sequence

from wordlab.corpora.cells import fold
from wordlab.corpora.own.options import ReadOptions
from wordlab.runtime.errors import WordlabError, choices

NAMES_SHOWN = 40
LONGEST_NAME = 1000  # a row that is tried as the header may hold a whole book


class MissingColumn(WordlabError):
    """No row of the file names the columns that were asked for."""

    def __init__(self, message: str, column: str | None = None, present: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.column, self.present = column, present


def _folded(names: Sequence[str]) -> list[str]:
    return [fold(name[:LONGEST_NAME]) for name in names]


def position_of(column: str, names: Sequence[str], file: str) -> int | None:
    alike = [position for position, name in enumerate(_folded(names)) if name == fold(column)]
    matches = [position for position in alike if names[position] == column] or alike
    if len(matches) > 1:
        raise WordlabError(f"{file} has {len(matches)} columns called '{column}'. Rename all but one.")
    return matches[0] if matches else None


def matching_columns(names: Sequence[str], options: ReadOptions) -> Sequence[str] | None:
    """The first of the alternatives whose columns are all among these names."""
    present = set(_folded(names))
    if options.id and fold(options.id) not in present:
        return None
    return next((columns for columns in options.alternatives if present.issuperset(map(fold, columns))), None)


def missing_column(rows: Iterable[Sequence[str]], options: ReadOptions, file: str, hint: str = "") -> MissingColumn:
    """The error for a file that lacks a column. It lists the names in the row that is most like a header."""
    asked = [*options.alternatives[0], *filter(None, [options.id])]

    def absent(names: Sequence[str]) -> list[str]:
        present = _folded(names)
        return [column for column in asked if fold(column) not in present]

    named = [names for row in rows if (names := [name.strip() for name in row if name.strip()])]
    if not named:
        return MissingColumn(f"{file} is empty. It needs a header row and rows of text.")
    names = min(named, key=lambda names: (len(absent(names)), len(names) < 2))
    if not absent(names):  # the row has the words, but is prose or lies among the texts
        return MissingColumn(f"{file} seems to have no header row. If it has one, use --header-rows 1.{hint}")
    column = absent(names)[0]
    if inner := [name for name in names if fold(name).startswith(f"{fold(column)}.")]:
        return MissingColumn(f"{file}: {holds_records(column, inner)}")
    if "\0" in "".join(names):
        hint = " If it is UTF-16, give the encoding utf-16-le."
    shown = [repr(name[:40])[1:-1] for name in names[:NAMES_SHOWN]]
    return MissingColumn(f"{file} has no column '{column}'. {choices(column, shown)}{hint}", column, shown)


def holds_records(column: str, inner: Sequence[str]) -> str:
    names = ", ".join(inner[:NAMES_SHOWN])
    return f"'{column}' holds a record or a list of records, not a value. Name one of the keys inside it: {names}."
