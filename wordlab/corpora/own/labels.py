"""From label cells to class names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from wordlab.corpora.cells import WHOLE_NUMBER, Cell, NestedList
from wordlab.corpora.label_names import label_key
from wordlab.corpora.limits import MAX_CLASSES
from wordlab.corpora.own.label_lists import OPENINGS, bare_list, not_labels, quoted_list
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

YES = frozenset({"1", "1.", "1.0", "1,0", "1.00", "1,00", "true", "yes", "y", "x"})
NO = frozenset({"0", "0.", "0.0", "0,0", "0.00", "0,00", "false", "no", "n"})
_BITS = (YES | NO) - {"yes", "y", "x", "no", "n"}
_PROBABILITY = re.compile(r"0\.\d*[1-9]\d*(?:e-?\d+)?")


class _Form(Enum):
    """What a label cell was seen to hold."""

    PLAIN = auto()
    LIST_OF_ONE = auto()
    LIST = auto()
    VECTOR = auto()


@dataclass
class Labeller:
    """Reads the label cells of one row after another, and learns the file's habits on the way.

    Some habits show only at the file's end. `settled` then gives a labeller that knows them from the start.
    """

    columns: Sequence[str]
    separator: str | None
    # The name of each class, by its key. A new class takes the spelling it is first met in.
    names: dict[str, str] = field(default_factory=dict)
    bare_lists: bool = True  # [a, b] is a list, and not one label
    vectors: bool = False  # [1, 0, 1] says which labels apply, by position
    spellings: Counter[str] = field(default_factory=Counter)
    has_lists: bool = False
    writes_no: bool = False  # so a row of blank cells was not labelled at all
    _resolved: dict[str, str] = field(default_factory=dict)
    _holds_flags: dict[str, bool] = field(default_factory=dict)
    _forms: set[_Form] = field(default_factory=set)
    _bare_cells: bool = False  # some cell was read as a list although its items had no quotes
    _vector_lengths: set[int] = field(default_factory=set)

    @property
    def multilabel(self) -> bool:
        return len(self.columns) > 1 or bool(self.separator) or self.has_lists

    def read(self, cells: Sequence[Cell]) -> list[str]:
        first = cells[0]
        if len(cells) == 1 and not self.separator and isinstance(first, str) and not first.startswith(OPENINGS):
            if not first:
                return []
            self._forms.add(_Form.PLAIN)
            return [self._name(first)]
        labels = []
        for column, cell in zip(self.columns, cells, strict=True):
            if isinstance(cell, str) and cell and len(cells) > 1 and self._is_flag(column, cell):
                self.writes_no |= cell.lower() in NO
                labels += [column] * (cell.lower() in YES)
            elif cell:
                labels += self._labels_in(cell)
        return list(dict.fromkeys(self._name(label) for label in labels))

    def settled(self) -> "Labeller | None":
        """After the last row: a labeller to read the file again with, if this one has misread any row."""
        if not self.vectors and self._forms == {_Form.VECTOR}:
            if len(self._vector_lengths) > 1:
                raise WordlabError(
                    f"The labels are lists of 0 and 1, but of {min(self._vector_lengths)} items in some rows and "
                    f"{max(self._vector_lengths)} in others. Give each row one item for each label."
                )
            return Labeller(self.columns, self.separator, vectors=True)
        # Brackets are part of the spelling if other labels have none, or if they never hold several.
        if self._bare_cells and (_Form.PLAIN in self._forms or self._forms == {_Form.LIST_OF_ONE}):
            return Labeller(self.columns, self.separator, bare_lists=False)
        if (names := self._commonest_names()) != self.names:
            return Labeller(self.columns, self.separator, names, self.bare_lists, self.vectors)
        return None

    def afresh(self) -> "Labeller":
        return Labeller(self.columns, self.separator, self.names, self.bare_lists, self.vectors)

    def merged(self) -> list[list[str]]:
        """The spellings of each class that has more than one, the commonest first."""
        return [spellings for spellings in self._spellings_by_key().values() if len(spellings) > 1]

    def _spellings_by_key(self) -> dict[str, list[str]]:
        alike = defaultdict(list)
        for spelling, _ in self.spellings.most_common():
            alike[label_key(spelling)].append(spelling)
        return alike

    def _commonest_names(self) -> dict[str, str]:
        """Except that 1 is preferred to 1.0, so that all classes of a column are spelt alike."""
        return {
            key: key if key in spellings and WHOLE_NUMBER.fullmatch(key) else spellings[0]
            for key, spellings in self._spellings_by_key().items()
        }

    def _labels_in(self, cell: Cell) -> list[str]:
        items = self._items(cell)
        if items is None:
            self._forms.add(_Form.PLAIN)
            return [str(cell)]
        items = [without_surrogates(item.strip()) for item in items if item.strip()]
        if len(items) > 1 and all(item.lower() in _BITS for item in items):
            self._forms.add(_Form.VECTOR)
            self._vector_lengths.add(len(items))
            if self.vectors:
                self.writes_no = True
                items = [f"label_{number}" for number, item in enumerate(items, 1) if item.lower() in YES]
                self.has_lists |= not items
        elif len(items) > 1 and all(_PROBABILITY.fullmatch(item) or item in _BITS for item in items):
            raise not_labels("a list of scores")
        elif items:
            self._forms.add(_Form.LIST if len(items) > 1 else _Form.LIST_OF_ONE)
        self.has_lists |= len(items) > 1
        return items

    def _items(self, cell: Cell) -> list[str] | None:
        """The list that a cell holds, if it holds one."""
        if isinstance(cell, NestedList):
            raise not_labels("a list of lists")
        if isinstance(cell, list):
            return cell
        if self.separator != "" and cell.startswith(OPENINGS):
            if (items := quoted_list(cell)) is not None:
                return items
            if self.bare_lists and (items := bare_list(cell)) is not None:
                self._bare_cells = True
                return [part for item in items for part in item.split(self.separator or ",")]
        return cell.split(self.separator) if self.separator else None

    def _name(self, spelling: str) -> str:
        self.spellings[spelling] += 1
        if spelling not in self._resolved:
            self._resolved[spelling] = self.names.setdefault(label_key(spelling), spelling)
            if len(self.names) > MAX_CLASSES:
                raise WordlabError(
                    f"there are more than {MAX_CLASSES:,} different labels, which is the limit. Check that the column "
                    "holds classes, not texts. For a number use --target, and for lists of labels --label-separator."
                )
        return self._resolved[spelling]

    def _is_flag(self, column: str, cell: str) -> bool:
        flag = cell.lower() in YES or cell.lower() in NO
        if self._holds_flags.setdefault(column, flag) != flag:
            raise WordlabError(
                f"column '{column}' holds both yes/no values and others; here it has {cell[:40]!r}. With several "
                "label columns, each holds either 1 and 0 (yes and no, true and false) or names of labels."
            )
        return flag
