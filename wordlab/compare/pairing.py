"""Two runs' answers for the held-out rows that they share, side by side for the paired test."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wordlab.compare.alignment import on_scale, with_same_classes
from wordlab.compare.held_out import HeldOutRows, cross_validated_split, held_out_rows
from wordlab.compare.matching import RowKeys, label_numbers, shared_rows
from wordlab.compare.revisions import Run
from wordlab.metrics.intervals import MIN_UNITS, Bootstrap, Paired
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import Metric


@dataclass
class Pairing:
    """Row i of `old` and row i of `new` are the same text with the same label, held out in both runs."""

    old: Predictions
    new: Predictions
    sources: tuple[HeldOutRows, HeldOutRows]  # all the held-out rows of each run
    units: np.ndarray
    settings: dict[str, Any]  # of the bootstrap
    notes: list[str]  # what had to be done to set the runs side by side

    @classmethod
    def between(cls, a: Run, b: Run, study: str, cross_validated: bool = False) -> Self | None:
        """On the rows behind the headlines or, if they share none, on the training rows. None if neither works."""
        before, after = a.metrics(study), b.metrics(study)
        if "bootstrap" not in after:
            return None
        headlines = before.get("split"), after.get("split")
        training = cross_validated_split(before), cross_validated_split(after)
        for splits in [training] if cross_validated else dict.fromkeys([headlines, training]):
            old, new = held_out_rows(a, study, splits[0]), held_out_rows(b, study, splits[1])
            if old is None or new is None:
                return None
            if pairing := cls._of(old, new, before, after):
                if splits != headlines and not cross_validated:
                    pairing.notes.insert(0, "The runs share no test rows, so these scores are cross-validated.")
                return pairing
        return None

    @classmethod
    def _of(cls, first: HeldOutRows, second: HeldOutRows, before: dict[str, Any], after: dict[str, Any]) -> Self | None:
        if differ_in_grouping(first.predictions.split, second.predictions.split):
            return None
        if (aligned := with_same_classes(first.predictions, second.predictions)) is None:
            return None
        (old, new), notes = aligned, []
        if set(first.predictions.classes) != set(second.predictions.classes):
            notes.append("The runs have different classes.")
        if before.get("scale") != after.get("scale"):
            new = on_scale(new, before["scale"])
            notes.append(f"Both runs are scored on the scale of the first, {before['scale']}.")

        old_labels, new_labels = label_numbers(old.y_true, new.y_true)
        if same_rows(before, after):
            _, in_old, in_new = np.intersect1d(old.rows, new.rows, return_indices=True)
            same = old_labels[in_old] == new_labels[in_new]
            in_old, in_new = in_old[same], in_new[same]
        elif first.table and second.table:
            in_old, in_new = shared_rows(
                RowKeys(first.ids, first.text_hashes, old_labels), RowKeys(second.ids, second.text_hashes, new_labels)
            )
        else:
            return None
        if len(in_new) < min(MIN_UNITS, max(len(old.rows), len(new.rows))):
            return None
        if not len(in_new) == len(old.rows) == len(new.rows):
            notes.append(
                f"Scored on the {len(in_new):,} held-out rows that both runs have with the same label, "
                f"of {len(old.rows):,} in the first and {len(new.rows):,} in the second."
            )
        # Either run may know of copies that the other does not. The fewer units make the safer test.
        units = min(second.units[in_new], first.units[in_old], key=lambda numbers: len(np.unique(numbers)))
        return cls(old.only(in_old), new.only(in_new), (first, second), units, after["bootstrap"], notes)

    def covers(self, system: str) -> bool:
        return system in self.old.systems and system in self.new.systems

    def same_answers(self, system: str) -> bool:
        old, new = self.old.systems[system], self.new.systems[system]
        return np.array_equal(old.y_pred, new.y_pred) and np.array_equal(old.scores, new.scores)

    def test(self, system: str, metric: Metric) -> Paired:
        return self._bootstrap.paired(metric, self.new.systems[system], self.old.systems[system], self.old.folds)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        # The test allows for the luck of the folds if either run's answers came from folds.
        split = self.old.split if self.old.out_of_fold else self.new.split
        return Bootstrap(replace(self.new, split=split), self.units, **self.settings)


def same_rows(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Whether two runs' corpora had the same ids, labels, groups and splits, however their texts were cleaned."""
    # Release 0.2.0 kept only a digest that covers the texts too.
    key = "rows_digest" if "rows_digest" in before and "rows_digest" in after else "digest"
    return before[key] == after[key]


def differ_in_grouping(*splits: str | None) -> bool:
    """A row whose group was trained on is not held out in the same sense as one whose group was kept apart."""
    return set(splits) == {"grouped", "random"}
