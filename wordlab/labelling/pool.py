"""A corpus made ready for labelling: a vector for each row, and which rows are copies of one another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wordlab.labelling.answers import Reason
from wordlab.labelling.labels import FileLabels, Labels
from wordlab.labelling.quick_model import QuickModel

# One text in five is kept for drawing at random, and is never chosen. Drawing from whatever the choosing has left
# over would flatter the model, since the hard rows would be gone.
RESERVED_ONE_IN = 5
UNLABELLED_ROWS = 4000  # that a fit learns from; more would only slow it
_BETWEEN_WORDS = re.compile(r"[\s_./-]+|(?<=[a-z])(?=[A-Z])")


@dataclass
class Pool:
    """Every array has an entry for each row of the corpus table."""

    file: FileLabels
    vectors: np.ndarray  # centred, and of unit length
    encode: Callable[[list[str]], np.ndarray]  # gives other texts such vectors
    copies: np.ndarray  # a number that a row shares with its exact and near copies
    units: np.ndarray  # the same for its copies and its group
    metric: str | None = None  # the study's, if it names one
    _names: dict[tuple[str, ...], np.ndarray] = field(default_factory=dict, repr=False)

    @property
    def multilabel(self) -> bool:
        return self.file.multilabel

    @cached_property
    def askable(self) -> np.ndarray:
        """One row for each set of copies, unless one of them is a test row. They come in the order of their digests,
        which is as good as random, and is the same however the file is sorted."""
        is_test = np.ones(len(self.copies), bool)
        is_test[[row for rows in self.file.rows_of.values() for row in rows]] = False
        by_digest = np.argsort(np.array(self.file.keys), kind="stable")
        firsts = by_digest[np.unique(self.copies[by_digest], return_index=True)[1]]
        firsts = firsts[~np.isin(self.copies[firsts], self.copies[is_test])]
        # Read backwards, since a text with many near copies would otherwise tend to come early.
        return np.array(sorted(firsts.tolist(), key=lambda row: self.file.keys[row][::-1]), int)

    @cached_property
    def reserved(self) -> np.ndarray:
        """Whether each row is kept for drawing at random. That depends on nothing but its text."""
        return np.array([int(key[4:10], 16) % RESERVED_ONE_IN == 0 for key in self.file.keys], bool)

    def reason_for(self, key: str) -> Reason:
        """Why this text would be asked for, in any copy of the project."""
        return "random" if self.reserved[self.file.rows_of[key][0]] else "chosen"

    def without_copies_of(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """The askable rows that are no copy of any of these."""
        return self.askable[~np.isin(self.copies[self.askable], self.copies[np.asarray(rows, int)])]

    def fit(self, labels: Labels, used: np.ndarray | slice = slice(None)) -> QuickModel:
        """Fit the quick model to the labelled rows, or to the `used` part of them."""
        unlabelled = self.vectors[self.without_copies_of(labels.rows)[:UNLABELLED_ROWS]]
        X, Y = self.vectors[labels.rows[used]], labels.indicator[used]
        return QuickModel.fit(X, Y, self.name_vectors(labels.classes), unlabelled, self.multilabel)

    def name_vectors(self, classes: list[str]) -> np.ndarray:
        if (key := tuple(classes)) not in self._names:
            self._names[key] = self.encode([_BETWEEN_WORDS.sub(" ", name) for name in classes])
        return self._names[key]
