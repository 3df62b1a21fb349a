"""From whatever a caller hands a saved model to columns of cleaned strings."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from wordlab.corpora.cells import as_category, as_cell, as_text, fold, join_texts
from wordlab.corpora.clean import cleaner
from wordlab.runtime.errors import WordlabError

Columns = dict[str, list[str]]


class _Missing(str):
    """The empty text that stands for None or NaN. It can be told from a text that was really empty."""


MISSING = _Missing()


@dataclass
class NewTexts:
    columns: list[str]  # those that the model reads
    text_columns: list[str]  # the headers of the training file, which may stand in for "text"
    cleaning: dict[str, Any]
    categories: Mapping[str, Collection[str]] = field(default_factory=dict)  # by column, those that the model knows

    def __post_init__(self) -> None:
        self._clean: Callable[[str], str] = cleaner(self.cleaning)

    def cleaned(self, texts: Any) -> Columns:
        """`texts` is a sequence of strings, or a mapping, data frame or Arrow table."""
        table = as_table(texts)
        columns = {column: self._column(table, column) for column in self.columns}
        for category in columns.keys() - {"text"}:
            known = self.categories.get(category, ())
            spellings = {value: _known_spelling(value, known) for value in set(columns[category])}
            columns[category] = [spellings[value] for value in columns[category]]
        if self.cleaning and "text" in columns:
            columns["text"] = [text if text is MISSING else self._clean(text) for text in columns["text"]]
        return columns

    def _column(self, table: Any, column: str) -> list[str]:
        headers = {fold(str(header)): header for header in table}
        parts = self._text_headers(list(headers)) if column == "text" else [column]
        if parts == [column] and column in table:
            return strings(table[column])
        if not parts or any(fold(part) not in headers for part in parts):
            verb, lacking = "reads" if column == "text" else "also reads", " and ".join(parts) or column
            raise WordlabError(f"The model {verb} {lacking}. Pass a table with those columns, or with {self.columns}.")
        rows = zip(*(strings(table[headers[fold(part)]]) for part in parts), strict=True)
        return [_joined(cells) for cells in rows]

    def _text_headers(self, headers: list[str]) -> list[str]:
        """The columns that make up the text: the training file's, or else one named text, or else the only one."""
        trained_on = list(map(fold, self.text_columns))
        if set(headers) == set(map(fold, self.columns)):  # the text has been joined already
            return ["text"]
        # Where text was one of several columns, it cannot stand in for them all.
        if set(trained_on) <= set(headers) or "text" in trained_on:
            return self.text_columns if len(headers) > 1 else headers
        if "text" in headers:
            return ["text"]
        return headers if len(headers) == len(self.columns) == 1 else self.text_columns


def _joined(cells: Sequence[str]) -> str:
    if all(cell is MISSING for cell in cells):
        return MISSING
    return join_texts([cell.strip() for cell in cells])


def missing_text(columns: Columns) -> list[int]:
    """The rows whose text was None or NaN."""
    return [row for row, text in enumerate(columns.get("text", ())) if text is MISSING]


def without_text(columns: Columns) -> np.ndarray:
    """True for each row that training would have left out for having no text."""
    if "text" not in columns:
        return np.zeros(len(next(iter(columns.values()))), bool)
    return np.array([not text or text.isspace() for text in columns["text"]], bool)


def _known_spelling(value: str, known: Collection[str]) -> str:
    """A model of format 1 or 2 has its numbers as the training file had them, perhaps as 12.0."""
    category = as_category(as_cell(value))
    return next((each for each in (value, category, f"{category}.0") if each in known), category)


def as_table(texts: Any) -> Any:
    """Columns by their headers. Plain texts become the one column, text."""
    if isinstance(texts, str | bytes):
        raise WordlabError("Expected several texts, not one. Pass a list: [text]")
    if isinstance(texts, pa.Table):
        return texts.to_pydict()
    if isinstance(texts, Mapping):
        return texts
    if hasattr(texts, "columns"):
        return {header: texts[header] for header in texts.columns}
    if getattr(texts, "ndim", 1) > 1:
        if texts.shape[1:] != (1,):
            raise WordlabError(f"Expected one column of texts, not an array of shape {texts.shape}. Pass a data frame.")
        return {"text": texts[:, 0]}
    texts = reusable(texts)
    if isinstance(texts, list | tuple) and texts and all(isinstance(row, Mapping) for row in texts):
        headers = dict.fromkeys(header for row in texts for header in row)
        return {header: [row.get(header) for row in texts] for header in headers}
    return {"text": texts}


def reusable(values: Any) -> Any:
    """A generator can be gone through only once, so it becomes a list."""
    return list(values) if isinstance(values, Iterator) else values


def strings(values: Any) -> list[str]:
    """One column of any kind of table, as text."""
    values = values.to_pylist() if hasattr(values, "to_pylist") else values
    if hasattr(values, "isna"):
        values = values.astype(object).where(~values.isna(), None)
    return [value if isinstance(value, str) else _text_of(value) for value in values]


def _text_of(value: Any) -> str:
    """As the training file's reader wrote it: the 12.0 of a column with a blank is 12."""
    if isinstance(value, bytes):
        raise WordlabError("Expected text, not bytes. Decode it first.")
    if isinstance(value, Mapping | tuple):  # as a string, a record would bring its label into the text
        raise WordlabError(f"Expected a text, not a {type(value).__name__}. Pass strings, or a data frame.")
    # pandas' missing value refuses to be compared, so it is known by its name.
    if value is None or type(value).__name__ == "NAType" or (np.isscalar(value) and value != value):
        return MISSING
    return as_text(as_cell(value.item() if isinstance(value, np.number | np.bool_) else value))
