"""Which classes and which texts account for a change in one system's score."""

from dataclasses import dataclass

import numpy as np

from wordlab.compare.pairing import Pairing
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.tallies import ratio
from wordlab.model.rule import DECLINED

EXCERPT = 600  # characters
# A number has no right answer. Its row counts as fixed or broken when its error moves by this share of the RMSE.
NOTABLE_SHARE = 0.5

Answer = str | float


@dataclass
class ClassChange:
    """How one class fared in both runs."""

    label: str
    rows: int
    f1_a: float
    f1_b: float
    fixed: int  # texts of the class that only B found
    broken: int  # and those that only A found


@dataclass
class Example:
    """A held-out text that one run got right and the other did not."""

    id: str
    place_in_file: str | None  # where the ids were made up
    text: str
    actual: Answer
    a: Answer
    b: Answer


def classes_that_moved(pairing: Pairing, system: str) -> list[ClassChange]:
    """The largest change of F1 first."""
    if pairing.new.target.numeric:
        return []
    target, classes = pairing.new.target, pairing.new.classes
    actual = target.indicator(pairing.new.y_true, len(classes))
    old, new = (target.indicator(side.systems[system].y_pred, len(classes)) for side in (pairing.old, pairing.new))
    f1_a, f1_b = (
        np.nan_to_num(ratio(2 * (given & actual).sum(0), given.sum(0) + actual.sum(0))) for given in (old, new)
    )
    rows, fixed, broken = (marks.sum(axis=0) for marks in (actual, actual & new & ~old, actual & old & ~new))
    columns = (column.tolist() for column in (rows, f1_a, f1_b, fixed, broken))
    changes = [ClassChange(*values) for values in zip(classes, *columns, strict=True)]
    moved = [change for change in changes if change.f1_a != change.f1_b or change.fixed or change.broken]
    return sorted(moved, key=lambda change: -abs(change.f1_b - change.f1_a))


def fixed_and_broken(pairing: Pairing, system: str) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows that only B got right, and of those that only A did. The largest swing comes first."""
    old, new = pairing.old, pairing.new
    if new.target.numeric:
        before, after = (np.abs(side.y_true - side.systems[system].y_pred.ravel()) for side in (old, new))
        swing, notable = before - after, NOTABLE_SHARE * old.score("rmse", system)
        fixed, broken = swing > notable, swing < -notable
    else:
        before, after = _is_right(old, system), _is_right(new, system)
        swing, fixed, broken = _margin(new, system) - _margin(old, system), after & ~before, before & ~after
    order = np.argsort(-np.abs(swing), kind="stable")
    return order[fixed[order]], order[broken[order]]


def examples(pairing: Pairing, system: str, positions: np.ndarray, log_scale: bool = False) -> list[Example]:
    """These rows with their texts, as run B read them. There are none if the cache lacks the corpus of both runs."""
    old, new = pairing.old, pairing.new
    source, rows = (pairing.sources[1], new.rows) if pairing.sources[1].table else (pairing.sources[0], old.rows)
    if source.table is None:
        return []
    rising = np.sort(rows[positions])
    texts = (text[:EXCERPT] + "…" * (len(text) > EXCERPT) for text in source.cells("text", rising))
    names = source.cells("id", rising), source.cells("place_in_file", rising)
    quoted = dict(zip(rising, zip(*names, texts, strict=True), strict=True))
    answers = new.y_true, old.systems[system].y_pred, new.systems[system].y_pred
    named = (_named(new, np.expm1(y[positions]) if log_scale else y[positions]) for y in answers)
    return [Example(*quoted[row], *values) for row, *values in zip(rows[positions], *named, strict=True)]


def _is_right(predictions: Predictions, system: str) -> np.ndarray:
    right = predictions.y_true == predictions.systems[system].y_pred
    return right.reshape(len(right), -1).all(axis=1)


def _margin(predictions: Predictions, system: str) -> np.ndarray:
    """How far each row's scores favour its true labels, in standard deviations, as a recipe's have no fixed scale."""
    scores = predictions.systems[system].scores
    actual = predictions.target.indicator(predictions.y_true, len(predictions.classes))
    centred = actual - actual.mean(axis=1, keepdims=True) if predictions.target.is_multiclass else actual - 0.5
    return (centred * scores).sum(axis=1) / (scores.std() or 1)


def _named(predictions: Predictions, answers: np.ndarray) -> list[Answer]:
    if predictions.target.numeric:
        return answers.ravel().tolist()
    if answers.ndim == 2:
        return [", ".join(labels) or "no label" for labels in predictions.target.named(answers, predictions.classes)]
    return ["no answer" if number == DECLINED else predictions.classes[number] for number in answers.tolist()]
