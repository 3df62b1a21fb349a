"""A classifier's `y` in each form that Python users give it, and the way back from a model's class names to that form.

A model knows its classes by name, as a file spells them. scikit-learn expects to get back the values that it gave.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from wordlab.corpora.label_names import label_key
from wordlab.model.new_texts import strings
from wordlab.runtime.errors import WordlabError

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


class LabelCodec(ABC):
    """Gives `y` as cells of a table. Once it knows a model's classes, it gives that model's answers in `y`'s form."""

    is_multilabel: bool

    def __init__(self, values: list[Any]) -> None:
        self._spelt = {name.strip(): value for name, value in zip(strings(values), values, strict=True)}
        self._values = {label_key(name): value for name, value in self._spelt.items()}
        self.names: list[str] = []  # the model's classes, in the order of `classes`

    @abstractmethod
    def cells(self, y: Any) -> list[Any]:
        """For each row a name, or a list of names. A missing label is an empty cell."""

    @abstractmethod
    def decode(self, answers: list[Any]) -> Any:
        """From what the model's `predict` gave."""

    def learn(self, names: list[str]) -> None:
        self.names = sorted(names, key=lambda name: _sort_key(self.value(name)))

    def value(self, name: str) -> Any:
        """A name that `y` held only as a part of a cell stands for itself."""
        return self._spelt[name] if name in self._spelt else self._values.get(label_key(name), name)

    def name(self, value: Any) -> str:
        spelling = strings([value])[0]
        return next((name for name in self.names if label_key(name) == label_key(spelling)), spelling)

    @property
    def classes(self) -> np.ndarray:
        return _array([self.value(name) for name in self.names])

    def probabilities(self, found: np.ndarray, names: list[str]) -> np.ndarray:
        """From columns in the order of `names` to columns in the order of `classes`."""
        return found[:, [names.index(name) for name in self.names]]


class OneLabel(LabelCodec):
    """One class for each text: a string, a whole number or a truth value."""

    is_multilabel = False

    def cells(self, y: Any) -> list[Any]:
        return strings(_rows(y))

    def decode(self, answers: list[Any]) -> np.ndarray:
        number_of = {name: number for number, name in enumerate(self.names)}
        numbers = np.array([number_of.get(answer, -1) for answer in answers], np.intp)
        classes = self.classes
        return (np.append(classes, self.no_label) if (numbers < 0).any() else classes)[numbers]

    @property
    def no_label(self) -> Any:
        """It has the type of the classes, since scikit-learn's metrics cannot compare values of two types."""
        classes = self.classes
        return "" if classes.dtype == object else min(int(classes.min()), 0) - 1


class SeveralLabels(LabelCodec):
    """A list, tuple or set of labels for each text."""

    is_multilabel = True

    def cells(self, y: Any) -> list[Any]:
        return [strings(_in_order(row)) if isinstance(row, _COLLECTIONS) else strings([row])[0] for row in _rows(y)]

    def decode(self, answers: list[Any]) -> list[list[Any]]:
        values = {name: self.value(name) for name in self.names}
        return [[values[name] for name in names] for names in answers]


class LabelMatrix(LabelCodec):
    """A column of 0 and 1 for each label. A label that no training row has keeps its column, and is never given."""

    is_multilabel = True

    def __init__(self, columns: list[Any]) -> None:
        super().__init__(columns)
        self._columns = strings(columns)
        if len(self._values) < len(columns):
            raise WordlabError("Two columns of y have the same name, but for case or spaces. Rename one.")

    def cells(self, y: Any) -> list[Any]:
        matrix = _dense(y)
        if not np.isin(matrix, (0, 1)).all():
            raise WordlabError("y has several columns, so each must hold 0 or 1 in every row. Or give lists of labels.")
        return [[self._columns[column] for column in np.flatnonzero(row)] for row in matrix]

    def learn(self, names: list[str]) -> None:
        spelt = {label_key(name): name for name in names}
        self.names = [spelt.get(label_key(column), column) for column in self._columns]

    @property
    def classes(self) -> np.ndarray:
        return np.tile([0, 1], (len(self.names), 1))  # this is how scikit-learn tells two labels from two classes

    def decode(self, answers: list[Any]) -> np.ndarray:
        rows = [[name in given for name in self.names] for given in answers]
        return np.array(rows, np.int64).reshape(len(answers), len(self.names))

    def probabilities(self, found: np.ndarray, names: list[str]) -> np.ndarray:
        never = np.zeros(len(found), found.dtype)
        return np.column_stack([found[:, names.index(name)] if name in names else never for name in self.names])


def codec_for(y: Any, separated: bool) -> LabelCodec:
    """`separated` says that a string may hold several labels, with a separator between them."""
    if _is_matrix(y):
        return LabelMatrix(list(getattr(y, "columns", range(_dense(y).shape[1]))))
    rows = _rows(y)
    if separated or any(isinstance(row, _COLLECTIONS) for row in rows):
        return SeveralLabels([label for row in rows for label in (row if isinstance(row, _COLLECTIONS) else [row])])
    return OneLabel(rows)


def _is_matrix(y: Any) -> bool:
    if hasattr(y, "shape"):
        return len(y.shape) == 2 and y.shape[1] > 1
    rows = _rows(y)
    if not all(isinstance(row, list | tuple | np.ndarray) and len(row) == len(rows[0]) > 1 for row in rows):
        return False
    return bool(rows) and all(value in (0, 1) for row in rows for value in row)


def _dense(y: Any) -> np.ndarray:
    return y.toarray() if hasattr(y, "toarray") else np.asarray(y)


def _rows(y: Any) -> list[Any]:
    if len(getattr(y, "shape", ())) == 2:
        y = _dense(y)[:, 0]
    return y.to_pylist() if hasattr(y, "to_pylist") else y.tolist() if hasattr(y, "tolist") else list(y)


def _in_order(labels: Any) -> list[Any]:
    """A set has no order of its own, and the same rows must give the same model."""
    return sorted(labels, key=_sort_key) if isinstance(labels, set | frozenset) else list(labels)


def _sort_key(value: Any) -> tuple[bool, Any]:
    is_number = isinstance(value, int | float | np.number | np.bool_)
    return not is_number, value if is_number else str(value)


def _array(values: list[Any]) -> np.ndarray:
    are_numbers = not any(_sort_key(value)[0] for value in values)
    return np.array(values, None if are_numbers else object)
