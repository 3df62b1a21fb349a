"""Which held-out rows of two runs are the same rows, when the corpus has changed between them.

Neither ids nor texts alone can tell. Ids that number a file's rows shift when a row is inserted, and texts change
with the cleaning. So rows are matched by id where the ids have demonstrably stayed in place, and otherwise by text.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

# Cohen's kappa: 0 when two lists of labels agree as often as by chance, and 1 when they always do.
LEAST_KAPPA = 0.8


class RowKeys(NamedTuple):
    """What is known of each held-out row of one run."""

    ids: Sequence[Hashable]
    texts: Sequence[Hashable]
    labels: np.ndarray  # a number for each row, which means the same in both runs


def shared_rows(old: RowKeys, new: RowKeys) -> tuple[np.ndarray, np.ndarray]:
    """The positions, in each run, of the rows that both have with the same label."""
    in_old, in_new = _join(old.ids, new.ids)
    if _ids_moved(old, new) or not _rewritten_rows_keep_labels(old, new, in_old, in_new):
        return _join(*(zip(run.texts, run.labels.tolist(), strict=True) for run in (old, new)))
    same = old.labels[in_old] == new.labels[in_new]
    return in_old[same], in_new[same]


def label_numbers(old: np.ndarray, new: np.ndarray) -> list[np.ndarray]:
    """For each run's targets, a number for each row that is equal wherever the class, set of labels or value is."""
    # Single precision forgives the last digits of a value that went through a logarithm and back.
    numbers = np.unique(np.concatenate([old, new]).astype(np.float32), axis=0, return_inverse=True)[1].ravel()
    return np.split(numbers, [len(old)])


def _join(old: Iterable[Hashable], new: Iterable[Hashable]) -> tuple[np.ndarray, np.ndarray]:
    """The positions of equal keys. The first copy of a key goes with the first, the second with the second."""
    waiting = defaultdict(list)
    for position, key in reversed(list(enumerate(old))):
        waiting[key].append(position)
    pairs = [(waiting[key].pop(), position) for position, key in enumerate(new) if waiting.get(key)]
    in_old, in_new = np.array(pairs, np.intp).reshape(-1, 2).T
    return in_old, in_new


def _ids_moved(old: RowKeys, new: RowKeys) -> bool:
    """Whether a text that each run has once lies under another id."""
    before, after = _ids_of_single_texts(old), _ids_of_single_texts(new)
    return any(before[text] != after[text] for text in before.keys() & after.keys())


def _ids_of_single_texts(run: RowKeys) -> dict[Hashable, Hashable]:
    copies = Counter(run.texts)
    return {text: row_id for text, row_id in zip(run.texts, run.ids, strict=True) if copies[text] == 1}


def _rewritten_rows_keep_labels(old: RowKeys, new: RowKeys, in_old: np.ndarray, in_new: np.ndarray) -> bool:
    """Whether the ids whose texts differ are the same rows cleaned in another way, and not the rows of another file."""
    rewritten = np.array([old.texts[a] != new.texts[b] for a, b in zip(in_old, in_new, strict=True)], bool)
    before, after = old.labels[in_old[rewritten]], new.labels[in_new[rewritten]]
    if (before == after).all():
        return len(in_old) > 0
    size = max(before.max(), after.max()) + 1
    by_chance = np.bincount(before, minlength=size) @ np.bincount(after, minlength=size) / len(before) ** 2
    return ((before == after).mean() - by_chance) / (1 - by_chance) >= LEAST_KAPPA
