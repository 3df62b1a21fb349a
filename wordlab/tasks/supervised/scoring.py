"""Measures a trained model on new rows: its metrics, its decision rule, and drift."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from wordlab.metrics.evidence import MIN_UNITS
from wordlab.metrics.intervals import RESAMPLES, Bootstrap
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS, default_metric
from wordlab.model.new_texts import Columns
from wordlab.model.text_model import TextModel
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.figures import rule_figures, verdict
from wordlab.tasks.supervised.drift.checks import FLOOD_ROWS
from wordlab.tasks.supervised.drift.measures import text_hashes
from wordlab.tasks.supervised.drift.report import NewFile, drift_report
from wordlab.tasks.supervised.other_system import Contest, OtherSystem
from wordlab.tasks.supervised.splits.duplicates import clusters
from wordlab.tasks.supervised.splits.folds import join
from wordlab.tasks.supervised.splits.word_sets import WordSets
from wordlab.tasks.supervised.unseen import with_unseen_classes

BATCH_ROWS = 20_000
COPY_SIMILARITY = 0.8
FEW_TEXTS = 30
QUOTED = 80  # characters
MOSTLY_LABELLED = 0.9


@dataclass
class NewRows:
    """The rows of a new file, with whatever it says of their right answers, and the model to measure on them."""

    model: TextModel
    columns: Columns  # cleaned, and every row has a text
    answers: list[Any]  # for each row its labels, its number or None
    groups: list[str] | None = None
    other: OtherSystem | None = None

    def report(self, headline: str | None = None) -> dict[str, Any]:
        """`headline` is the metric that the model was chosen by."""
        return {
            "rows": len(self.answers),
            "labelled": int(self._labelled.sum()),
            "metrics": self._metrics(headline) if self._labelled.any() else None,
            "decision": self._decision(),
            "against": self.other and self._against(self.other, headline),
            "drift": self._drift,
            "notes": [*self.model.caveats, *self._notes()],
        }

    @cached_property
    def _ours(self) -> Output:
        parts = []
        for start in range(0, len(self.answers), BATCH_ROWS):
            parts.append(
                self.model.outputs({name: cells[start : start + BATCH_ROWS] for name, cells in self.columns.items()})
            )
        return Output(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def _texts(self) -> list[str]:
        return self.columns.get("text", next(iter(self.columns.values())))

    @cached_property
    def _copies(self) -> np.ndarray:
        if "text" not in self.columns:
            return np.arange(len(self.answers))
        starts = range(0, len(self._texts), BATCH_ROWS)
        words = WordSets.of(pa.array(self._texts[start : start + BATCH_ROWS], pa.large_string()) for start in starts)
        return clusters(words, COPY_SIMILARITY)

    @cached_property
    def _units(self) -> np.ndarray:
        if self.groups is None:
            return self._copies
        numbers: dict[str | int, int] = {}
        groups = [numbers.setdefault(group or row, len(numbers)) for row, group in enumerate(self.groups)]
        return join(self._copies, np.array(groups))

    @cached_property
    def _labelled(self) -> np.ndarray:
        return np.array([answer is not None for answer in self.answers])

    @cached_property
    def _unknown_classes(self) -> list[str]:
        if self.model.target.numeric:
            return []
        return sorted({name for answer in self.answers for name in answer or ()} - set(self.model.trained_classes))

    @cached_property
    def _y_true(self) -> np.ndarray:
        """For every row, also those without a label. Classes that the model lacks are numbered on from its own."""
        model = self.model
        if model.target.numeric:
            y = np.array([answer or 0.0 for answer in self.answers])
            if model.log_target and y.min() <= -1:
                raise WordlabError(f"The model is measured on log(1 + target), but one target is {y.min():g}. Mend it.")
            return np.log1p(y) if model.log_target else y
        named = {name for answer in self.answers for name in answer or ()}
        if named and named.isdisjoint(model.trained_classes):
            raise WordlabError(
                f"None of the file's labels, such as {min(named)[:40]!r}, is a class of the model, such as "
                f"{model.trained_classes[0]!r}. Name the right column with --label, or pass --no-labels."
            )
        if model.target.is_multilabel:
            return np.array(
                [[name in (answer or ()) for name in model.trained_classes] for answer in self.answers], np.int8
            )
        if any(len(answer or ()) > 1 for answer in self.answers):
            raise WordlabError("Some rows have several labels, but the model gives each text one class. Check --label.")
        numbers = {name: number for number, name in enumerate([*model.trained_classes, *self._unknown_classes])}
        return np.array([numbers[answer[0]] if answer else 0 for answer in self.answers])

    @cached_property
    def _scored(self) -> Predictions:
        model, rows = self.model, np.arange(len(self.answers))
        scored = Predictions(
            model.target.name, model.trained_classes, "given", rows, self._y_true, 0 * rows, {"ours": self._ours}
        )
        return scored if model.target.is_multilabel else with_unseen_classes(scored, self._unknown_classes)

    def _suitable(self, headline: str | None) -> str:
        # A plug-in's metric may not be loaded here, and one for two classes does not suit a file that adds a third.
        if headline is None or headline not in METRICS or self._scored.kind not in METRICS[headline].targets:
            return default_metric(self._scored.kind)
        return headline

    def _metrics(self, headline: str | None) -> dict[str, dict[str, float]]:
        bootstrap = Bootstrap(self._scored.only(self._labelled), self._units[self._labelled], RESAMPLES, seed=0)
        return bootstrap.reported("ours", self._suitable(headline))

    def _against(self, other: OtherSystem, headline: str | None) -> dict[str, Any]:
        return Contest(self.model, other, self._scored, self._labelled, self._units).report(self._suitable(headline))

    def _decision(self) -> dict[str, Any] | None:
        rule, ours = self.model.rule, self._ours
        if rule is None:
            return None
        decided = self.model.under_rule(ours.y_pred, ours.scores)
        evidence = Evidence(self._y_true, ours.y_pred, ours.scores, self._copies, self._units)
        figures = rule_figures(rule, evidence, decided, self._labelled)
        return {
            **rule.described(self.model.trained_classes),
            "verdict": verdict(rule, figures),
            "new": figures,
        }

    @cached_property
    def _file(self) -> NewFile:
        return NewFile(self._texts, self._ours, self._copies, self._units)

    @cached_property
    def _drift(self) -> dict[str, Any]:
        rows = self._file.distinct
        # People label the rows that catch their eye, so the mix of a few labels says nothing of the file.
        labelled = rows[self._labelled[rows]]
        y_true = self._y_true[labelled] if len(labelled) > MOSTLY_LABELLED * len(rows) else None
        return drift_report(self.model, self._file, y_true)

    def _flood(self) -> str | None:
        """Says which text it is, if one floods the file."""
        checks, sizes = self._drift["checks"], np.bincount(self._copies)
        flooded = any(checks[name]["drifted"] for name in checks.keys() & {"repeats", "unfamiliar_repeats"})
        if not flooded or sizes.max() < FLOOD_ROWS:
            return None
        text = self._texts[int((self._copies == sizes.argmax()).argmax())]
        return f"The most repeated text fills {sizes.max():,} of the {sizes.sum():,} rows: {text[:QUOTED]!r}"

    def _notes(self) -> list[str]:
        notes, reference = [], self.model.reference
        if self.model.log_target:
            notes.append("Errors and means are on the scale of log(1 + target).")
        if unknown := self._unknown_classes:
            fate = "left out" if self.model.target.is_multilabel else "and so always wrong"
            shown = ", ".join(repr(name[:40]) for name in unknown[:5])
            notes.append(f"Classes that the model does not know, {fate}: {len(unknown):,} ({shown}).")
        if 0 < len(np.unique(self._units[self._labelled])) < MIN_UNITS:
            notes.append("Too few different texts have labels for the metrics to have intervals.")
        if reference is None:
            notes.append(
                "This model is from an earlier release and remembers nothing of its training rows, so drift cannot "
                "be judged. Train it again for that."
            )
            return notes
        if seen := np.isin(text_hashes(self._texts), reference.texts).sum():
            notes.append(f"Rows whose text was also in training, which flatters the model: {seen:,}.")
        if flood := self._flood():
            notes.append(flood)
        if (distinct := len(self._file.distinct)) < FEW_TEXTS:
            notes.append(f"With only {distinct} different texts or groups, only a gross drift would show.")
        return notes
