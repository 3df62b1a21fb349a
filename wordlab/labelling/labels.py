"""A corpus's labels: those in the user's file, together with the answers given since."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wordlab.corpora.label_names import label_key
from wordlab.corpora.own.table_columns import TEXT_KEY
from wordlab.corpora.table import Corpus
from wordlab.labelling.answers import Answers
from wordlab.runtime.errors import WordlabError

FILE_LABELS = "file_labels"  # in a table that has answers: the labels as they were without them


@dataclass
class Labels:
    """The training rows that have a label. Those of the file come first, and then the answers, oldest first."""

    classes: list[str]
    rows: np.ndarray
    names: list[tuple[str, ...]]
    from_file: int  # how many of the rows had a label in the file
    random: np.ndarray  # whether each row was drawn at random
    chosen: np.ndarray  # whether it was chosen for being hard; a row that is neither was the user's own choice

    @property
    def measured_at_random(self) -> bool:
        """False while the user's own labels outnumber the random ones, and so measure the model better."""
        return bool(self.random.sum() >= (~self.random & ~self.chosen).sum())

    @property
    def measuring(self) -> np.ndarray:
        """Which rows may measure a model. A chosen row never does."""
        return self.random if self.measured_at_random else ~self.random & ~self.chosen

    @cached_property
    def indicator(self) -> np.ndarray:
        """Rows by classes: whether the row has the class."""
        numbers = {name: number for number, name in enumerate(self.classes)}
        Y = np.zeros((len(self.rows), len(self.classes)), bool)
        positions = [position for position, names in enumerate(self.names) for _ in names]
        Y[positions, [numbers[name] for names in self.names for name in names]] = True
        return Y


@dataclass
class FileLabels:
    """What the user's file says about each row that is not a test row."""

    keys: list[str]  # the digest of every row's text
    classes: list[str]
    multilabel: bool
    labelled: dict[int, tuple[str, ...]]
    rows_of: dict[str, list[int]]  # by digest

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        table = corpus.rows
        keys, splits = table[TEXT_KEY].to_pylist(), table["split"].to_pylist()
        cells = table[FILE_LABELS if FILE_LABELS in table.column_names else "labels"].to_pylist()
        rows_of, labelled = defaultdict(list), {}
        for row, (key, split, names) in enumerate(zip(keys, splits, cells, strict=True)):
            if split != "test":
                rows_of[key].append(row)
                if names is not None:
                    labelled[row] = tuple(names)
        in_file = sorted({name for names in cells for name in names or ()})
        classes = list(dict.fromkeys([*corpus.about.classes, *in_file]))
        return cls(keys, classes, corpus.about.multilabel, labelled, dict(rows_of))

    def joined(self, answers: Answers) -> Labels:
        """An answer replaces the file's labels of its text. If there are none, it labels one copy of the text."""
        spellings = {label_key(name): name for name in self.classes}
        spelt = {name: spellings.setdefault(label_key(name), name) for name in answers.classes}
        names = dict(self.labelled)
        for key, labels in answers.labels.items():
            copies = self.rows_of.get(key, [])
            if copies and len(labels) != 1 and not self.multilabel:
                raise WordlabError(
                    "Some stored answers give a text several labels or none, but this corpus has one class a row. "
                    "Set multi_label: true in its entry in params.yaml, or add the file under another name."
                )
            for row in [row for row in copies if row in self.labelled] or copies[:1]:
                names[row] = tuple(spelt[name] for name in labels)
        # A chosen row stays one if the user copies its label into the file.
        reasons = np.array([answers.asked.get(self.keys[row]) for row in names], object)
        classes, rows = list(dict.fromkeys([*self.classes, *spelt.values()])), np.array(list(names), int)
        return Labels(classes, rows, list(names.values()), len(self.labelled), reasons == "random", reasons == "chosen")
