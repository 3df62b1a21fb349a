"""All the drift checks for one set of new rows."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordlab.metrics.output import Output
from wordlab.model.drift_reference import Reference
from wordlab.model.rule import confidence
from wordlab.model.text_model import TextModel
from wordlab.tasks.supervised.drift import checks
from wordlab.tasks.supervised.drift.checks import Check
from wordlab.tasks.supervised.drift.measures import Words, class_counts, first_of_each

NO_CLASS = "(none of these)"
MAX_TEXTS = 20_000  # a sample of a larger file shows as much


@dataclass
class NewFile:
    """The rows of a new file as the drift checks see them."""

    texts: list[str]  # cleaned
    ours: Output
    copies: np.ndarray  # a number that a row shares with its copies
    units: np.ndarray  # the same for its copies and its group

    @cached_property
    def distinct(self) -> np.ndarray:
        """One row for each text or group."""
        return _sample(first_of_each(self.units))


def drift_report(model: TextModel, new: NewFile, y_true: np.ndarray | None) -> dict[str, Any]:
    """The class mix is that of `y_true`, the labels of the distinct rows, if they are given; else of the answers."""
    ours = Output(new.ours.y_pred[new.distinct], new.ours.scores[new.distinct])
    reference, y = model.reference, ours.y_pred if y_true is None else y_true
    if reference is None:
        results, drifted = _described(model, ours, y), None
    else:
        usual = reference.predicted if y_true is None else reference.actual
        results = _text_checks(model, reference, new) | _answer_checks(model, reference, ours, y, usual)
        if y_true is None and "class_mix" in results and not checks.probabilities_moved(reference, ours.scores):
            results["class_mix"].drifted = False
        drifted = any(check.drifted for check in results.values())
    return {
        "drifted": drifted,
        "texts": len(new.distinct),
        "mix_of": "answers" if y_true is None else "labels",
        "checks": {name: asdict(check) for name, check in results.items()},
    }


def _sample(rows: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_TEXTS])


def _text_checks(model: TextModel, reference: Reference, new: NewFile) -> dict[str, Check]:
    if "text" not in model.columns:
        return {}
    sample = _sample(np.arange(len(new.texts)))
    read, unseen = np.union1d(sample, new.distinct), np.zeros(len(new.texts))
    words = Words.of([new.texts[row] for row in read])
    unseen[read] = words.share_of(~np.isin(words.hashes, reference.words))
    return {
        "unseen_words": checks.unseen_words(reference, unseen[new.distinct]),
        "repeats": checks.repeats(reference, new.copies),
        "unfamiliar_repeats": checks.unfamiliar_repeats(reference, unseen[sample], new.units[sample]),
    }


def _answer_checks(
    model: TextModel, reference: Reference, ours: Output, y: np.ndarray, usual: np.ndarray
) -> dict[str, Check]:
    if model.target.numeric:
        return {"mean": checks.other_numbers(reference, usual, y)}
    return {
        "confidence": checks.lower_confidence(reference, confidence(model.target, ours.y_pred, ours.scores)),
        "class_mix": checks.other_mix(reference, usual, *_mix(model, y)),
    }


def _described(model: TextModel, ours: Output, y: np.ndarray) -> dict[str, Check]:
    """For a model that has no reference."""
    if model.target.numeric:
        return {"mean": Check(None, float(y.mean()))}
    return {
        "confidence": Check(None, float(confidence(model.target, ours.y_pred, ours.scores).mean())),
        "class_mix": Check(None, checks.named_shares(*_mix(model, y))),
    }


def _mix(model: TextModel, y: np.ndarray) -> tuple[np.ndarray, list[str]]:
    return class_counts(model.target, y, len(model.trained_classes)), [*model.trained_classes, NO_CLASS]
