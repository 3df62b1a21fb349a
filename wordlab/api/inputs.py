"""From the `X` and `groups` of a call to `fit` to the columns that a file would have had."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Number
from typing import Any, Self

from wordlab.corpora.cells import fold
from wordlab.model.new_texts import as_table, reusable, strings
from wordlab.runtime.errors import WordlabError, choices


@dataclass
class Table:
    """Columns of cells by their headers, and the role of each column as an `own_corpora` entry would give it."""

    columns: dict[str, list[Any]] = field(default_factory=dict)
    roles: dict[str, Any] = field(default_factory=dict)
    label_lists: bool = False  # the labels of each row are a list, even where there is only one

    @classmethod
    def of(cls, X: Any, categories: Sequence[str] = (), groups: Any = None) -> Self:
        """Every column of `X` is part of the text, except those named as `categories`."""
        given = {name_of(X, "text"): X} if getattr(X, "ndim", None) == 1 else as_table(X)
        given = {str(header): reusable(values) for header, values in given.items()}
        categories = [categories] if isinstance(categories, str) else list(categories)
        for column in categories:
            if column not in given:
                raise WordlabError(f"categories: X has no column '{column}'. {choices(column, given)}")
        text = [header for header in given if header not in categories]
        if not text:
            raise WordlabError("X has no column of text. Pass the texts too.")
        for header in text:
            if _holds_numbers(given[header]):
                raise WordlabError(
                    f"The column '{header}' of X holds numbers, not text. Leave it out, or name it in categories."
                )
        table = cls(roles={"text": text, "categories": categories})
        for header, values in given.items():
            table.add(header, strings(values), "X")
        if groups is not None:
            table.roles["group"] = table.add(name_of(groups, "group"), strings(groups), "groups")
        return table

    def add(self, header: str, cells: list[Any], argument: str) -> str:
        """Returns the column's header, which differs from `header` if that was taken."""
        rows = len(next(iter(self.columns.values()), cells))
        if len(cells) != rows:
            raise WordlabError(f"X has {rows:,} rows, but {argument} has {len(cells):,}. Give one for each text.")
        while fold(header) in map(fold, self.columns):
            header += "_"
        self.columns[header] = cells
        return header


def name_of(values: Any, default: str) -> str:
    """A pandas Series keeps its name, so that `wordlab predict` finds the same column in a file."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name.strip() else default


def _holds_numbers(values: Any) -> bool:
    present = (value for value in values if isinstance(value, str) or (isinstance(value, Number) and value == value))
    first = next(present, "")
    return not isinstance(first, str) and not any(isinstance(value, str) for value in present)
