"""A study's folds: which training rows must stay together, and in what order they are cut."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordlab.corpora.cells import fold
from wordlab.corpora.dates import holds_dates, seconds_of
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.splits.duplicates import clusters
from wordlab.tasks.supervised.splits.folds import assign_folds, join
from wordlab.tasks.supervised.splits.word_sets import WordSets
from wordlab.tasks.supervised.targets import Targets

MIN_FOLDS = 3
_DIGITS = r"\d+"
_LONGEST_NUMBER = 20


@dataclass
class Splitter:
    study: Study[SupervisedStudy]
    targets: Targets

    @cached_property
    def every_copy(self) -> np.ndarray:
        """For each row of the corpus, a number that it shares with its exact and near copies."""
        return self._copies_among(None)

    @cached_property
    def training_copies(self) -> np.ndarray:
        """The same for the training rows, found without looking at any other row."""
        if len(self.targets.train) == len(self.targets.y):
            return self.every_copy
        return self._copies_among(self.targets.train)

    def units(self, grouped: bool = True) -> np.ndarray:
        """For each training row, a number that it shares with the rows that must stay in its fold."""
        rows, groups = self.targets.train, self.targets.groups
        units = self.training_copies if self.study.params.search.keep_copies_together else np.arange(len(rows))
        return join(units, groups[rows]) if grouped and groups is not None else units

    def folds(self, grouped: bool = True) -> np.ndarray:
        """A fold for each training row. Unless `grouped`, groups and `search.order_by` are ignored."""
        search, rows, units = self.study.params.search, self.targets.train, self.units(grouped)
        order = self._order(search.order_by) if grouped and search.order_by else None
        folds = assign_folds(self.targets.y[rows], units, search.folds, search.seed, order)
        if folds.max(initial=0) + 1 < MIN_FOLDS:
            raise WordlabError(
                f"Study {self.study.name} cannot be cut into three folds: its {len(rows):,} training rows form "
                f"{len(np.unique(units)):,} sets that must stay together (a group, or copies of a text). Add texts, "
                "drop the group column, or set search.keep_copies_together: false."
            )
        return folds

    @cached_property
    def _words(self) -> WordSets:
        return WordSets.of(self.study.corpus.batches())

    def _copies_among(self, rows: np.ndarray | None) -> np.ndarray:
        inputs = self.study.corpus.digest, self.study.params.search.duplicates, rows
        return memo.kept_arrays(__name__, inputs, lambda: {"copies": self._clusters(rows)})["copies"]

    def _clusters(self, rows: np.ndarray | None) -> np.ndarray:
        words, threshold = self._words if rows is None else self._words.take(rows), self.study.params.search.duplicates
        copies = clusters(words, threshold)
        # Where numbers are all that tells the texts apart, they are what the texts say.
        return copies if copies.max(initial=0) + 1 >= MIN_FOLDS else clusters(words, threshold, ignore_one_offs=False)

    def _order(self, column: str) -> np.ndarray:
        """For each training row, its rank in that column: by time if the column holds dates."""
        corpus, key = self.study.corpus, f"studies.{self.study.name}.search.order_by"
        names, entry = corpus.rows.column_names, f"own_corpora.{self.study.params.corpus}"
        name = column if column in names else next((each for each in names if fold(each) == fold(column)), None)
        if name is None:
            remedy = f" To keep a column of your file that holds no dates, list it in {entry}.categories."
            message = f"{key}: The corpus has no column '{column}'. {choices(column, names)}"
            raise WordlabError(message + remedy * corpus.about.private)
        values = corpus.rows[name].take(self.targets.train)
        if not (pa.types.is_string(values.type) and holds_dates(cells := values.fill_null("").to_pylist())):
            return natural_ranks(values)
        day_first = corpus.about.facts.get("reading", {}).get("day_first")
        try:
            seconds = seconds_of(cells, day_first, remedy=f"Set {entry}.day_first to true or false.")
        except WordlabError as error:
            raise WordlabError(f"{key}: {error}") from None
        return np.unique(seconds, return_inverse=True)[1]


def natural_ranks(values: pa.ChunkedArray) -> np.ndarray:
    """Ranks in the order that a person would give: 9 before 10, and "row-9" before "row-10"."""
    if pa.types.is_string(values.type) or pa.types.is_large_string(values.type):
        try:
            numbers = values.cast(pa.float64())
        except pa.ArrowInvalid:
            numbers = pa.nulls(len(values), pa.float64())
        # Long ids that one float cannot tell apart are still told apart by their padded digits.
        padded = pc.replace_substring_regex(values, _DIGITS, "0" * _LONGEST_NUMBER + r"\0")
        padded = pc.replace_substring_regex(padded, rf"0*(\d{{{_LONGEST_NUMBER}}})", r"\1")
        keys = np.column_stack([_ranks(numbers), _ranks(padded)])
        return np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    return _ranks(values)


def _ranks(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.rank(values, tiebreaker="dense").to_numpy()
