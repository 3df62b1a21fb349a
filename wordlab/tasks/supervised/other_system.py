"""Sets another system's answers, such as a language model's or a colleague's, beside ours on the same rows."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordlab.metrics.intervals import RESAMPLES, Bootstrap
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS, REPORTED, Metric
from wordlab.model.rule import DECLINED
from wordlab.model.text_model import TextModel
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.decision.figures import rule_metric

NAMED = 5  # of the answers that are no class


@dataclass
class OtherSystem:
    """What another system answered for each row of a file."""

    name: str  # the column that holds its answers
    answers: list[Any]  # for each row its labels, its number or None


@dataclass
class Contest:
    """The paired test of our model against another system, on the labelled rows that the other system answered."""

    model: TextModel
    other: OtherSystem
    scored: Predictions  # every row of the file, with our answers before any rule
    labelled: np.ndarray
    units: np.ndarray

    def report(self, headline: str) -> dict[str, Any]:
        """A difference is ours less the other's, and a verdict is about ours."""
        rows = self.scored.only(self._compared)
        bootstrap = Bootstrap(rows, self.units[self._compared], RESAMPLES, seed=0)
        ours, theirs = self._ours(rows), self._theirs
        figures = {
            metric.name: {
                "ours": asdict(bootstrap.estimate(metric, ours)),
                "other": asdict(bootstrap.estimate(metric, theirs)),
                **asdict(bootstrap.paired(metric, ours, theirs)),
            }
            for metric in self._metrics(headline)
        }
        report = {"column": self.other.name, "rows": len(rows.rows), "verdict": next(iter(figures.values()))["verdict"]}
        report |= {"metrics": figures, "notes": self._notes()}
        if not rows.target.numeric:
            we, they = ((rows.y_true == each.y_pred).reshape(len(rows.rows), -1).all(axis=1) for each in (ours, theirs))
            report |= {"only_ours_right": int((we & ~they).sum()), "only_other_right": int((they & ~we).sum())}
        return report

    @cached_property
    def _compared(self) -> np.ndarray:
        compared = self.labelled & [answer is not None for answer in self.other.answers]
        if not compared.any():
            raise WordlabError(
                f"No row has both the right answer and one in '{self.other.name}', so there is nothing to compare. "
                "Check --against and --label."
            )
        return compared

    @cached_property
    def _answers(self) -> list[Any]:
        return [self.other.answers[row] for row in np.flatnonzero(self._compared)]

    def _ours(self, rows: Predictions) -> Output:
        """As the saved model answers, except that a row which it would decline keeps its likeliest answer."""
        ours, rule = rows.systems["ours"], self.model.rule
        if rule is None or rule.positive is None:
            return ours
        return Output(self.model.under_rule(ours.y_pred, ours.scores), ours.scores)

    @cached_property
    def _theirs(self) -> Output:
        target, classes, answers = self.scored.target, self.scored.classes, self._answers
        if target.numeric:
            y_pred = np.array(answers, np.float64)
            y_pred = np.log1p(np.maximum(y_pred, 0)) if self.model.log_target else y_pred  # ours are never negative
            return Output(y_pred, y_pred)
        numbers, named = {name: number for number, name in enumerate(classes)}, set().union(*answers)
        if named and named.isdisjoint(classes):
            raise WordlabError(
                f"None of the answers in '{self.other.name}', such as {min(named)[:40]!r}, is a class, such as "
                f"{classes[0]!r}. Name the right column with --against, or spell its answers as the labels are."
            )
        if target.is_multilabel:
            y_pred = np.array([[name in answer for name in classes] for answer in answers], np.int8)
        else:
            y_pred = np.array([numbers.get(_as_one(answer), DECLINED) for answer in answers])
        return Output(y_pred, target.indicator(y_pred, len(classes)))

    def _metrics(self, headline: str) -> list[Metric]:
        """The other system gives no probabilities, so metrics that rank by them are left out."""
        metrics = [METRICS[name] for name in dict.fromkeys([headline, *REPORTED[self.scored.kind]])]
        on_answers = [metric for metric in metrics if metric.reads == "decisions"]
        if metrics[0].reads != "decisions":  # such a headline is chosen where accuracy would hide a rare class
            on_answers.sort(key=lambda metric: not metric.by_class)
        if (rule := self.model.rule) and rule.positive is not None:
            on_answers += [rule_metric(measure, rule.positive) for measure in ("precision", "recall")]
        return on_answers

    def _notes(self) -> list[str]:
        name, notes = self.other.name, []
        if unanswered := np.count_nonzero(self.labelled & ~self._compared):
            notes.append(f"Labelled rows with no answer in '{name}', left out for both systems: {unanswered:,}.")
        if strays := self._strays():
            fate = "left out" if self.scored.target.is_multilabel else "counted as wrong"
            shown = ", ".join(repr(answer[:40]) for answer, _ in strays.most_common(NAMED))
            notes.append(f"Answers in '{name}' that are not one of the classes, {fate}: {strays.total():,} ({shown}).")
        if rule := self.model.rule:
            how = "also for the rows that its rule declines" if rule.positive is None else "under its rule"
            notes.append(f"In this comparison, our model answers {how}.")
        return notes

    def _strays(self) -> Counter[str]:
        target, classes = self.scored.target, set(self.scored.classes)
        if target.numeric:
            return Counter()
        given = (name for answer in self._answers for name in (answer if target.is_multilabel else [_as_one(answer)]))
        return Counter(name for name in given if name not in classes)


def _as_one(labels: list[str]) -> str:
    """Where a text has one class, an answer that lists several is none of them."""
    return ", ".join(labels)
