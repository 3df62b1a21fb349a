"""All the drift checks for one set of new rows."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wordlab.metrics.predictions import Output
from wordlab.model.drift_reference import Reference
from wordlab.model.rule import confidence
from wordlab.model.text_model import TextModel
from wordlab.tasks.supervised.drift import checks
from wordlab.tasks.supervised.drift.checks import Check
from wordlab.tasks.supervised.drift.measures import Words, class_counts

NO_CLASS = "(none of these)"


def drift_report(model: TextModel, texts: list[str], ours: Output, y_true: np.ndarray | None) -> dict[str, Any]:
    """`texts` are cleaned, and no two are copies. The mix is of `y_true` if that is given, else of the answers."""
    reference, y = model.reference, ours.y_pred if y_true is None else y_true
    if reference is None:
        results, drifted = _described(model, ours, y), None
    else:
        usual = reference.predicted if y_true is None else reference.actual
        results = _word_check(model, reference, texts) | _answer_checks(model, reference, ours, y, usual)
        if y_true is None and "class_mix" in results and not checks.probabilities_moved(reference, ours.scores):
            results["class_mix"].drifted = False
        drifted = any(check.drifted for check in results.values())
    return {
        "drifted": drifted,
        "texts": len(texts),
        "mix_of": "answers" if y_true is None else "labels",
        "checks": {name: asdict(check) for name, check in results.items()},
    }


def _word_check(model: TextModel, reference: Reference, texts: list[str]) -> dict[str, Check]:
    if "text" not in model.columns:
        return {}
    words = Words.of(texts)
    return {"unseen_words": checks.unseen_words(reference, words.share_of(~np.isin(words.hashes, reference.words)))}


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
