"""All the drift checks for one set of new rows."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wordlab.metrics.predictions import Output
from wordlab.tasks.supervised.decision.rule import confidence
from wordlab.tasks.supervised.drift import checks
from wordlab.tasks.supervised.drift.checks import Check
from wordlab.tasks.supervised.drift.measures import Words, class_counts
from wordlab.tasks.supervised.model.text_model import TextModel

NO_CLASS = "(none of these)"


def drift_report(model: TextModel, texts: list[str], ours: Output, y_true: np.ndarray | None) -> dict[str, Any]:
    """`texts` are cleaned, and no two are copies. The mix is of `y_true` if that is given, else of the answers."""
    target, reference, results = model.target, model.reference, {}
    y = ours.y_pred if y_true is None else y_true
    usual = reference and (reference.predicted if y_true is None else reference.actual)
    if reference:
        words = Words.of(texts)
        results["unseen_words"] = checks.unseen_words(
            reference, words.share_of(~np.isin(words.hashes, reference.words))
        )
    if target.numeric:
        results["mean"] = checks.other_numbers(reference, usual, y) if reference else Check(None, float(y.mean()))
    else:
        sureness = confidence(target, ours.y_pred, ours.scores)
        names = [*model.trained_classes, NO_CLASS]
        counts = class_counts(target, y, len(model.trained_classes))
        if reference:
            results["confidence"] = checks.lower_confidence(reference, sureness)
            results["class_mix"] = checks.other_mix(reference, usual, counts, names)
        else:
            results["confidence"] = Check(None, float(sureness.mean()))
            results["class_mix"] = Check(None, checks.named_shares(counts, names))
    return {
        "drifted": any(check.drifted for check in results.values()) if reference else None,
        "texts": len(texts),
        "mix_of": "answers" if y_true is None else "labels",
        "checks": {name: asdict(check) for name, check in results.items()},
    }
