"""Refuses what nothing can be learnt from, and columns that were given in the wrong role."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from wordlab.corpora.cells import fold, shape
from wordlab.corpora.label_names import label_key
from wordlab.corpora.own.numbers import readings
from wordlab.corpora.own.options import named_separator
from wordlab.corpora.own.remarks import notes
from wordlab.corpora.own.scan import CorpusScan
from wordlab.corpora.own.scanner import FEWEST_TEXTS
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
# What may join several labels in a cell, each as --label-separator names it.
LIST_SEPARATORS = (";", "|", ",", "#", "/", "+", "newline", "space")
FEWEST_ROWS_TO_GROUP = 6  # two topics of three texts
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


def check_scan(scan: CorpusScan) -> None:
    """After reading: there must be something to learn, and no text column may give the answer away."""
    spec, name = scan.spec, Path(scan.spec.path).name
    if not len(scan) or (len(scan) == scan.unlabelled and not spec.classes):
        remedy = "Check the column names." + " To label the rows, give --classes." * bool(len(scan) and spec.label)
        raise WordlabError(" ".join([f"{name} has no usable row.", *notes(scan), remedy]))
    if spec.split or spec.test:
        training = scan.sides if spec.classes else scan.splits
        for side, rows in (("train", training), ("test", scan.sides)):  # test rows may have their labels withheld
            if side not in rows:
                raise WordlabError(f"There is no usable {side} row. Add some, or leave out split and test.")
    if (targets := scan.target_range) and targets[0] == targets[1]:
        raise WordlabError(f"Every target in {name} is {targets[0]:g}, so there is nothing to learn. Check the column.")
    if spec.label:
        _check_classes(scan, name)
        _check_labels_are_not_texts(scan, name)
    for position, column in enumerate(spec.text):
        if fault := _not_text(scan, position):
            raise WordlabError(f"The column '{column}' of {name} {fault}. {_WHY_NOT_TEXT} Leave it out of the text.")


def check_before_adding(scan: CorpusScan) -> None:
    """What `wordlab add` asks about or refuses, although an entry that was written by hand may mean it."""
    name = Path(scan.spec.path).name
    if separator := _unsplit_lists(scan):
        shown = separator if separator.isalpha() else f'"{separator}"'
        raise WordlabError(
            f"Some labels in {name} seem to be several, joined by {'a ' * separator.isalpha()}{shown}. "
            f'If they are, use --label-separator {shown}. If each is one class, use --label-separator "".'
        )
    if (different := len(scan.different_texts)) < FEWEST_TEXTS:
        found = "are all the same" if different == 1 else f"are only {different} different ones"
        raise WordlabError(f"The texts of {name} {found}, so there is nothing to learn. Check --text, or add texts.")
    if not scan.answers and len(scan) < FEWEST_ROWS_TO_GROUP:
        raise WordlabError(f"{name} has {len(scan)} texts, and topics need {FEWEST_ROWS_TO_GROUP} or more. Add texts.")


def _check_classes(scan: CorpusScan, name: str) -> None:
    classes = scan.classes()
    if len(scan.class_names) < (1 if scan.multilabel else 2):
        labels = f"only the label {scan.class_names[0]!r}" if scan.class_names else "no label"
        raise WordlabError(
            f"The training rows of {name} have {labels}, and a classifier needs two. "
            "Add rows of another class, or give no label to find topics and clusters."
        )
    if not scan.spec.classes and max(classes.values()) == 1:
        raise WordlabError(
            f"No label occurs twice in {name}, so there is nothing to learn from. "
            "Check the label column; for a number use --target. To label more rows, give --classes."
        )


def _check_labels_are_not_texts(scan: CorpusScan, name: str) -> None:
    sizes = scan.classes() + scan.classes(in_test=True)
    for column in scan.spec.label:  # a column of 1 and 0 gives its own name, however long a question it is
        sizes.pop(column, None)
    for named in scan.spec.classes:  # one example of each is a usual start
        sizes.pop(named, None)
    if not sizes:
        return
    remedy = "Check that --label names the column of classes, not one of texts or ids; for a number use --target."
    once = sum(size == 1 for size in sizes.values())
    # Among many tags a row, a long tail of rare ones is usual.
    if once > 2 and once > (0.8 if scan.multilabel else 0.5) * sizes.total():
        raise WordlabError(f"The labels of {name} are nearly all different: {once:,} occur only once. {remedy}")
    messages = [label for label in sizes if _reads_like_message(label)]
    many = len(messages) >= MANY_CLASSES and 2 * len(messages) > len(sizes)
    # Some classes do have long names. Those recur, and there are fewer of them than different texts.
    seldom_repeated = many and len(sizes) > sizes.total() / ROWS_PER_MESSAGE
    swapped = many and len(set(scan.sample)) < min(len(sizes), len(scan.sample) / 2)
    if seldom_repeated or swapped or max(map(len, sizes)) > LONGEST_LABEL:
        raise WordlabError(f"The labels of {name} read like messages, not like names of classes. {remedy}")


def _reads_like_message(label: str) -> bool:
    words = label.split()
    unspaced = not label.isascii() and len(label) > UNSPACED_MESSAGE_CHARACTERS * len(words)
    return len(words) >= MESSAGE_WORDS or unspaced


def _not_text(scan: CorpusScan, position: int) -> str | None:
    """What a text column is instead, if it merely repeats the id or the answer."""
    rows = [row for row in scan.answered_sample if scan.answers[row.row] is not None]
    if not rows:
        return None
    cells = [row.text_cells[position] for row in rows]
    answers = [scan.answers[row.row] for row in rows]

    def mostly(matches: Iterable[bool]) -> bool:
        return sum(matches) >= NEARLY_ALL * len(rows)

    if mostly(bool(cell) and cell == row.id for cell, row in zip(cells, rows, strict=True)):
        return "is the id, or a copy of it"
    if mostly(map(_is_answer, cells, answers)):
        return "is a copy of what is to be predicted"
    if len(rows) < FEWEST_ROWS_TO_JUDGE:
        return None
    distinct = len(set(cells))
    usual_shape, count = Counter(map(shape, cells)).most_common(1)[0]
    if min(distinct, count) >= NEARLY_ALL * len(rows) and _SERIAL_NUMBER.fullmatch(usual_shape):
        return "holds serial numbers, as an id does"
    one_to_one = distinct == len(set(answers)) == len(set(zip(cells, answers, strict=True)))
    if one_to_one and len(scan.spec.text) > 1 and 1 < distinct <= len(rows) / 4:
        return "is what is to be predicted, under other names"
    return None


def _is_answer(cell: str, answer: tuple[str, ...] | float | None) -> bool:
    if isinstance(answer, tuple):
        parts = re.split("[;|,#]", cell) if len(answer) > 1 else [cell]
        return set(map(label_key, parts)) - {""} == set(map(label_key, answer))
    return answer in readings(cell).values()


def _unsplit_lists(scan: CorpusScan) -> str | None:
    """A character that seems to join several labels in a cell, although none was named."""
    if scan.spec.label_separator is not None or scan.multilabel:
        return None
    names = list(scan.classes() + scan.classes(in_test=True))
    keys = set(map(label_key, names))
    for separator in LIST_SEPARATORS:
        mark = named_separator(separator) or separator
        lists = [set(map(label_key, name.split(mark))) - {""} for name in names if mark in name]
        # Their parts are classes by themselves, which is not so for "Portland, Oregon" or "very good".
        if lists and 2 * sum(len(parts) > 1 and parts <= keys for parts in lists) >= len(lists):
            return separator
    return None
