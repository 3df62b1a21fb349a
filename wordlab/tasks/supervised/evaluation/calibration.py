"""Whether our model's probabilities come true as often as they say."""

from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions
from wordlab.metrics.tallies import ratio
from wordlab.tasks.outcome import Outcome

CONFIDENCE_BINS = 15
LIKELY = 0.5
# A class's gap is pointed out when it is this wide, and this many standard errors.
WIDE_GAP, SURE_GAP = 0.1, 3


def calibration(predictions: Predictions, units: np.ndarray) -> Outcome:
    """Rows that share a number in `units` are one piece of evidence."""
    table = reliability(predictions)
    figures: dict[str, Any] = {"error": calibration_error(table)}
    notes = []
    if len(by_label := likely_labels(predictions)):
        worst = by_label.loc[by_label["surprise"].idxmax()]
        figures["worst_label"] = worst[["label", "stated", "came_true", "count"]].to_dict()
        surprise = worst["surprise"] * np.sqrt(len(np.unique(units)) / len(units))
        if surprise >= SURE_GAP and abs(worst["stated"] - worst["came_true"]) >= WIDE_GAP:
            notes.append(
                f"Where the model finds {worst['label']} likely, it states {worst['stated']:.2f} on average, "
                f"which comes true {worst['came_true']:.2f} of the time."
            )
    if predictions.target.is_multilabel:
        # Most labels are plainly absent from most texts, and those easy cases drown the rest.
        likely = reliability(predictions, least=LIKELY)
        figures["error_when_likely"] = calibration_error(likely) if len(likely) else None
    return Outcome({}, {"calibration": figures, "notes": notes}, {"calibration": table})


def reliability(predictions: Predictions, least: float = 0.0) -> pd.DataFrame:
    """The chosen class's probability against how often it is right; with several labels, every label's."""
    ours = predictions.systems["ours"]
    if predictions.target.is_multilabel:
        confidence, right = ours.scores.ravel(), predictions.y_true.ravel() == 1
    else:
        confidence = ours.scores[np.arange(len(ours.y_pred)), ours.y_pred]
        right = ours.y_pred == predictions.y_true
    confidence, right = confidence[confidence >= least], right[confidence >= least]
    bins = np.minimum((confidence * CONFIDENCE_BINS).astype(np.intp), CONFIDENCE_BINS - 1)
    count = np.bincount(bins)
    means = {"confidence": np.bincount(bins, confidence), "accuracy": np.bincount(bins, right)}
    table = pd.DataFrame({name: ratio(sums, count) for name, sums in means.items()} | {"count": count})
    return table[count > 0].reset_index(drop=True)


def calibration_error(table: pd.DataFrame) -> float:
    return float(np.average((table["confidence"] - table["accuracy"]).abs(), weights=table["count"]))


def likely_labels(predictions: Predictions) -> pd.DataFrame:
    """For each label, over the texts where it is likely: the mean probability, and how often it applies.

    `surprise` is the gap between the two, in standard errors.
    """
    scores = predictions.systems["ours"].scores
    likely = scores >= LIKELY
    count = likely.sum(axis=0)
    stated = ratio(scores.sum(axis=0, where=likely, dtype=np.float64), count)
    came_true = ratio((likely & predictions.target.indicator(predictions.y_true, scores.shape[1])).sum(axis=0), count)
    # One trial's worth of doubt is added, or a single miss at a stated 1.00 would be infinitely surprising.
    error = ratio(np.sqrt(count * stated * (1 - stated) + 1), count)
    columns = {"stated": stated, "came_true": came_true, "count": count, "surprise": abs(stated - came_true) / error}
    return pd.DataFrame({"label": predictions.classes, **columns})[count > 0]
