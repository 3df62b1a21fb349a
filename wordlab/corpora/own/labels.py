"""From label cells to class names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from wordlab.corpora.own.columns import Cell, fold
from wordlab.runtime.errors import WordlabError

MAX_CLASSES = 1000
YES = frozenset({"1", "1.0", "1,0", "true", "yes", "y", "x"})
NO = frozenset({"0", "0.0", "0,0", "false", "no", "n"})


@dataclass
class Labeller:
    """Reads the label cells of one row after another, and learns the file's habits on the way."""

    columns: Sequence[str]
    separator: str | None
    # The name of each class, by its folded form. A new class takes the spelling it is first met in.
    names: dict[str, str] = field(default_factory=dict)
    spellings: Counter[str] = field(default_factory=Counter)
    has_lists: bool = False
    writes_no: bool = False  # so a row of blank cells was not labelled at all
    _resolved: dict[str, str] = field(default_factory=dict)
    _holds_flags: dict[str, bool] = field(default_factory=dict)

    @property
    def multilabel(self) -> bool:
        return len(self.columns) > 1 or self.separator is not None or self.has_lists

    def read(self, cells: Sequence[Cell]) -> list[str]:
        if len(cells) == 1 and self.separator is None and isinstance(cells[0], str):
            return [self._name(cells[0])] if cells[0] else []
        found = []
        for column, cell in zip(self.columns, cells, strict=True):
            if isinstance(cell, list):
                self.has_lists |= len(cell) > 1
                found += cell
            elif cell and len(cells) > 1 and self._is_flag(column, cell):
                self.writes_no |= cell.lower() in NO
                found += [column] * (cell.lower() in YES)
            else:
                found += cell.split(self.separator) if self.separator else [cell]
        return list(dict.fromkeys(self._name(label.strip()) for label in found if label.strip()))

    def commonest_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for spelling, _ in self.spellings.most_common():
            names.setdefault(fold(spelling), spelling)
        return names

    def merged(self) -> list[list[str]]:
        """The spellings of each class that has more than one, the commonest first."""
        alike = defaultdict(list)
        for spelling, _ in self.spellings.most_common():
            alike[fold(spelling)].append(spelling)
        return [spellings for spellings in alike.values() if len(spellings) > 1]

    def _name(self, spelling: str) -> str:
        self.spellings[spelling] += 1
        if spelling not in self._resolved:
            self._resolved[spelling] = self.names.setdefault(fold(spelling), spelling)
            if len(self.names) > MAX_CLASSES:
                raise WordlabError(
                    f"there are more than {MAX_CLASSES:,} different labels, which is the limit. "
                    "For a number use --target, and for lists of labels --label-separator."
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
