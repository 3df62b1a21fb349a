"""From label cells to class names. The work is done once for each distinct cell, and needs no file."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wordlab.corpora.cells import ERROR_TEXTS, WHOLE_NUMBER, LabelCell
from wordlab.corpora.label_names import label_keys
from wordlab.corpora.limits import MAX_CLASSES
from wordlab.corpora.own.base import BadCell
from wordlab.corpora.own.label_lists import bare_list, is_record, quoted_list
from wordlab.corpora.own.options import named_separator
from wordlab.runtime.surrogates import without_surrogates

YES = frozenset({"1", "1.", "1.0", "1,0", "1.00", "1,00", "true", "yes", "y", "x"})
NO = frozenset({"0", "0.", "0.0", "0,0", "0.00", "0,00", "false", "no", "n"})
_BITS = (YES | NO) - {"yes", "y", "x", "no", "n"}
_PROBABILITY = re.compile(r"0\.\d*[1-9]\d*(?:e-?\d+)?")

RowLabels = tuple[str, ...] | None  # None if the row is unlabelled, and empty if it says that no label applies


@dataclass
class Labels:
    """The classes of some rows, and what was found out about how they are written."""

    rows: list[RowLabels] = field(default_factory=list)
    multilabel: bool = False
    merged: list[list[str]] = field(default_factory=list)  # the spellings of a class with several, the commonest first
    by_position: bool = False  # the cells were lists of 0 and 1, so the classes are called label_1 and so on


@dataclass
class _Column:
    spellings: dict[LabelCell, list[str]]  # for each distinct cell that is filled, its labels as they are written
    has_lists: bool = False
    writes_no: bool = False  # it writes 0 for a label that does not apply, so a blank row was not labelled at all
    by_position: bool = False


def resolve_labels(
    columns: Mapping[str, Sequence[LabelCell]],
    separator: str | None = None,
    known: Sequence[str] = (),
    multilabel: bool = False,
    blank_is_unlabelled: bool = False,
) -> Labels:
    """The classes of each row, from the cells of each label column. A cell is a string or a tuple of strings.

    Spellings of one class get one name: the one in `known` if there is one, and otherwise the commonest. Rows have
    several labels if `multilabel` says so or the cells show it. A blank row then means that no label applies, unless
    `blank_is_unlabelled` is set or the columns write 0 for that.
    """
    parsed = [_parse(name, cells, separator, len(columns) > 1) for name, cells in columns.items()]
    multilabel = multilabel or len(columns) > 1 or bool(separator) or any(column.has_lists for column in parsed)
    blank_is_unlabelled = blank_is_unlabelled or any(column.writes_no for column in parsed)

    written: dict[tuple[LabelCell, ...], list[str]] = {}
    spellings: Counter[str] = Counter()
    for row, count in Counter(zip(*columns.values(), strict=True)).items():
        labels = [label for column, cell in zip(parsed, row, strict=True) for label in column.spellings.get(cell, ())]
        says_none = multilabel and not (blank_is_unlabelled and all(cell == "" for cell in row))
        if (labels or says_none) and ERROR_TEXTS.isdisjoint(row):
            written[row] = labels
            for label in labels:
                spellings[label] += count
    names, merged = _class_names(spellings, known)
    resolved = {row: tuple(dict.fromkeys(names[label] for label in labels)) for row, labels in written.items()}
    rows = list(map(resolved.get, zip(*columns.values(), strict=True)))
    if len(set(names.values())) > MAX_CLASSES:
        _refuse_so_many(rows)
    return Labels(rows, multilabel, merged, any(column.by_position for column in parsed))


def _parse(name: str, cells: Sequence[LabelCell], separator: str | None, is_one_of_several: bool) -> _Column:
    distinct = [cell for cell in dict.fromkeys(cells) if cell != "" and cell not in ERROR_TEXTS]
    if is_one_of_several and any(map(_is_flag, distinct)):
        for cell in distinct:
            if _is_flag(cell) != _is_flag(distinct[0]):
                raise BadCell(
                    f"column '{name}' holds both yes/no values and others; here it has {cell[:40]!r}. With several "
                    "label columns, each holds either 1 and 0 (yes and no, true and false) or names of labels.",
                    cells.index(cell),
                )
        applies = {cell: str(cell).lower() in YES for cell in distinct}
        return _Column({cell: [name] * yes for cell, yes in applies.items()}, writes_no=not all(applies.values()))

    lists = _lists_in(distinct, separator)
    for cell in distinct:
        if shape := _wrong_shape(cell, lists.get(cell, []), separator):
            message = f"the label is {shape}. Give a column that holds a label, or a plain list of labels."
            raise BadCell(message, cells.index(cell))
    spellings = {cell: lists.get(cell, [str(cell)]) for cell in distinct}
    filled = {cell: items for cell, items in spellings.items() if items}
    if filled and all(len(items) > 1 and _BITS.issuperset(map(str.lower, items)) for items in filled.values()):
        return _by_position(filled, cells)
    return _Column(spellings, has_lists=any(len(items) > 1 for items in filled.values()))


def _is_flag(cell: LabelCell) -> bool:
    return str(cell).lower() in YES or str(cell).lower() in NO


def _lists_in(cells: Collection[LabelCell], separator: str | None) -> dict[LabelCell, list[str]]:
    """The items of each cell that holds a list."""
    lists: dict[LabelCell, Iterable[str]] = {cell: cell for cell in cells if isinstance(cell, tuple)}
    texts = [cell for cell in cells if isinstance(cell, str) and separator != ""]
    lists |= {cell: items for cell in texts if (items := quoted_list(cell)) is not None}
    texts = [cell for cell in texts if cell not in lists]
    mark = named_separator(separator)
    # Without quotes, brackets are part of the spelling if other labels have none, or if they never hold several.
    bare = {cell: items for cell in texts if (items := bare_list(cell)) is not None}
    if mark:
        lists |= {cell: [part for item in bare.get(cell, [cell]) for part in item.split(mark)] for cell in texts}
    elif len(bare) == len(texts) and any(len(items) > 1 for items in bare.values()):
        lists |= {cell: bare[cell] for cell in texts}
    return {cell: [without_surrogates(item.strip()) for item in items if item.strip()] for cell, items in lists.items()}


def _wrong_shape(cell: LabelCell, items: list[str], separator: str | None) -> str | None:
    if isinstance(cell, str) and separator != "" and is_record(cell):
        return "a record, or a list of records or lists"
    others = [item for item in items if item.lower() not in _BITS]
    return "a list of scores" if len(items) > 1 and others and all(map(_PROBABILITY.fullmatch, others)) else None


def _by_position(vectors: dict[LabelCell, list[str]], cells: Sequence[LabelCell]) -> _Column:
    """Lists such as [1, 0, 1] say which labels apply."""
    length = len(next(iter(vectors.values())))
    for cell, bits in vectors.items():
        if len(bits) != length:
            raise BadCell(
                f"the labels are lists of 0 and 1, but of {length} items in some rows and {len(bits)} in others. "
                "Give each row one item for each label.",
                cells.index(cell),
            )
    spellings = {
        cell: [f"label_{number}" for number, bit in enumerate(bits, 1) if bit.lower() in YES]
        for cell, bits in vectors.items()
    }
    has_lists = any(len(labels) != 1 for labels in spellings.values())
    return _Column(spellings, has_lists, writes_no=True, by_position=True)


def _class_names(spellings: Counter[str], known: Sequence[str]) -> tuple[dict[str, str], list[list[str]]]:
    """The name of each spelling's class, and the spellings of each class that has several."""
    keys = label_keys([*spellings, *known])
    alike = defaultdict(list)
    for spelling, _ in spellings.most_common():
        alike[keys[spelling]].append(spelling)
    # 1 is preferred to a commoner 1.0, so that all classes of a column are spelt alike.
    by_key = {key: key if key in group and WHOLE_NUMBER.fullmatch(key) else group[0] for key, group in alike.items()}
    by_key |= {keys[name]: name for name in known}
    names = {spelling: spelling if spelling in known else by_key[keys[spelling]] for spelling in spellings}
    return names, [group for group in alike.values() if len(group) > 1]


def _refuse_so_many(rows: list[RowLabels]) -> None:
    seen: set[str] = set()
    for row, labels in enumerate(rows):
        seen.update(labels or ())
        if len(seen) > MAX_CLASSES:
            raise BadCell(
                f"there are more than {MAX_CLASSES:,} different labels, which is the limit. Check that the column "
                "holds classes, not texts. For a number use --target, and for lists of labels --label-separator.",
                row,
            )
