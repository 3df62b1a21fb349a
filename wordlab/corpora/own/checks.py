"""Refuses what nothing can be learnt from, and columns that were given in the wrong role."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from wordlab.corpora.cells import fold, shape
from wordlab.corpora.own.labels import label_key
from wordlab.corpora.own.numbers import parse_number
from wordlab.corpora.own.rows import Reading
from wordlab.corpora.own.sample import SampledRow
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError

# Class names reach files that git tracks, so messages must never pass for labels.
LONGEST_LABEL = 300
MESSAGE_WORDS = 7
UNSPACED_MESSAGE_CHARACTERS = 20
ROWS_PER_MESSAGE = 6  # a message may have been sent this often
MANY_CLASSES = 10
FEWEST_ROWS_TO_JUDGE = 20
NEARLY_ALL = 0.9
LIST_SEPARATORS = ";|,"
_SERIAL_NUMBER = re.compile(r"\W?[^\W\d]{0,12}[-_#/ ]?0(?:[-_/]0)*")  # as `shape` writes 1042, T-17 and 2024/88
_WHY_NOT_TEXT = "A model would learn from it what new texts cannot tell, and its score would flatter."


def check_roles(spec: OwnCorpus) -> None:
    """Before reading: no column may be both an input and the id or the answer."""
    answers = {"a label" if len(spec.label) > 1 else "the label": spec.label, "the target": [spec.target]}
    for role, columns in (answers | {"the id": [spec.id]}).items():
        named = {fold(column) for column in columns if column}
        for given_as, inputs in (("text", spec.text), ("a category", spec.categories)):
            for column in inputs:
                if fold(column) in named and (role in answers or given_as == "text"):
                    raise WordlabError(
                        f"The column '{column}' is {role}, so it cannot be {given_as} too. {_WHY_NOT_TEXT} "
                        "Give it in one role only."
                    )


def check_reading(reading: Reading, notes: Sequence[str]) -> None:
    spec, splits = reading.spec, reading.splits
    name = Path(spec.path).name
    if not splits:
        raise WordlabError(" ".join([f"{name} has no usable row.", *notes, "Check the column names."]))
    for side in ("train", "test") if spec.split or spec.test else ():
        if not splits[side]:
            raise WordlabError(f"There is no usable {side} row. Add some, or leave out split and test.")
    if reading.lowest_target == reading.highest_target:
        raise WordlabError(
            f"Every target in {name} is {reading.lowest_target:g}, so there is nothing to learn. Check the column."
        )
    if spec.label:
        _check_classes(reading, name)
        _check_labels_are_not_texts(reading, name)
    if spec.label or spec.target:
        for position, column in enumerate(spec.text):
            if fault := _not_text(reading.drawn.rows, position):
                raise WordlabError(
                    f"The column '{column}' of {name} {fault}. {_WHY_NOT_TEXT} Leave it out of the text."
                )


def _check_classes(reading: Reading, name: str) -> None:
    classes = reading.classes
    if len(classes) < (1 if reading.labeller.multilabel else 2):
        labels = f"only the label {next(iter(classes))!r}" if classes else "no label"
        raise WordlabError(
            f"The training rows of {name} have {labels}, and a classifier needs two. "
            "Add rows of another class, or give no label to find topics and clusters."
        )
    if max(classes.values()) == 1:
        raise WordlabError(
            f"No label occurs twice in {name}, so there is nothing to learn from. "
            "Check the label column; for a number use --target."
        )


def _class_sizes(reading: Reading) -> Counter[str]:
    """In all rows, those for testing too."""
    sizes: Counter[str] = Counter()
    for spelling, count in reading.labeller.spellings.items():
        sizes[label_key(spelling)] += count
    return sizes


def _check_labels_are_not_texts(reading: Reading, name: str) -> None:
    sizes = _class_sizes(reading)
    for column in reading.spec.label:  # a column of 1 and 0 gives its own name, however long a question it is
        sizes.pop(label_key(column), None)
    if not sizes:
        return
    remedy = "Check that --label names the column of classes, not one of texts or ids; for a number use --target."
    once = sum(size == 1 for size in sizes.values())
    # Among many tags a row, a long tail of rare ones is usual.
    if once > 2 and once > (0.8 if reading.labeller.multilabel else 0.5) * sizes.total():
        raise WordlabError(f"The labels of {name} are nearly all different: {once:,} occur only once. {remedy}")
    messages = [label for label in sizes if _reads_like_message(label)]
    many = len(messages) >= MANY_CLASSES and 2 * len(messages) > len(sizes)
    # Some classes do have long names. Those recur, and there are fewer of them than different texts.
    seldom_repeated = many and len(sizes) > sizes.total() / ROWS_PER_MESSAGE
    swapped = many and len(set(reading.sample)) < min(len(sizes), len(reading.sample) / 2)
    if seldom_repeated or swapped or max(map(len, sizes)) > LONGEST_LABEL:
        raise WordlabError(f"The labels of {name} read like messages, not like names of classes. {remedy}")


def _reads_like_message(label: str) -> bool:
    words = label.split()
    unspaced = not label.isascii() and len(label) > UNSPACED_MESSAGE_CHARACTERS * len(words)
    return len(words) >= MESSAGE_WORDS or unspaced


def _not_text(rows: list[SampledRow], position: int) -> str | None:
    """What a text column is instead, if it merely repeats the id or the answer."""
    cells = [row.text_cells[position] for row in rows]

    def mostly(matches: Sequence[bool]) -> bool:
        return sum(matches) >= NEARLY_ALL * len(rows)

    if mostly([bool(cell) and cell == row.id for cell, row in zip(cells, rows, strict=True)]):
        return "is the id, or a copy of it"
    if mostly([_is_answer(cell, row.answer) for cell, row in zip(cells, rows, strict=True)]):
        return "is a copy of what is to be predicted"
    if len(rows) < FEWEST_ROWS_TO_JUDGE:
        return None
    distinct = len(set(cells))
    usual_shape, count = Counter(map(shape, cells)).most_common(1)[0]
    if min(distinct, count) >= NEARLY_ALL * len(rows) and _SERIAL_NUMBER.fullmatch(usual_shape):
        return "holds serial numbers, as an id does"
    answers = [row.answer for row in rows]
    one_to_one = distinct == len(set(answers)) == len(set(zip(cells, answers, strict=True)))
    if one_to_one and len(rows[0].text_cells) > 1 and 1 < distinct <= len(rows) / 4:
        return "is what is to be predicted, under other names"
    return None


def _is_answer(cell: str, answer: tuple[str, ...] | float | None) -> bool:
    if isinstance(answer, tuple):
        parts = re.split(f"[{LIST_SEPARATORS}]", cell) if len(answer) > 1 else [cell]
        return set(map(label_key, parts)) - {""} == set(map(label_key, answer))
    return any(parse_number(cell, mark) == answer for mark in ".,")


def unsplit_lists(reading: Reading) -> str | None:
    """A character that seems to join several labels in a cell, although none was named."""
    if reading.spec.label_separator is not None or reading.labeller.multilabel:
        return None
    keys = set(_class_sizes(reading))
    for separator in LIST_SEPARATORS:
        lists = [set(map(label_key, key.split(separator))) - {""} for key in keys if separator in key]
        # Their parts are classes by themselves, which is not so for "Portland, Oregon".
        if lists and 2 * sum(len(parts) > 1 and parts <= keys for parts in lists) >= len(lists):
            return separator
    return None
