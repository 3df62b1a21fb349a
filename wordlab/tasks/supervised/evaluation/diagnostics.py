"""Where our model goes wrong, in aggregate: by class, by threshold and by residual."""

from typing import Any

import numpy as np
import pandas as pd

from wordlab.metrics.imbalance import MIN_LABEL_ROWS, rare_class
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS
from wordlab.metrics.tallies import measurable, ratio
from wordlab.model.rule import DECLINED
from wordlab.tasks.outcome import Outcome

CURVE_POINTS = 100
RESIDUAL_BINS = 30
CLASSES_NAMED = 5
ALL_CELLS_CLASSES = 100


def diagnose(predictions: Predictions, metric: str, decided: np.ndarray | None = None) -> Outcome:
    """`decided` holds the saved model's answers, if a rule makes it decline some rows."""
    target = predictions.target
    if target.numeric:
        return Outcome({}, tables={"residuals": residuals(predictions)})
    classes = class_figures(predictions)
    tables = {"classes": classes}
    if not target.is_multilabel:
        tables["confusion"] = confusion(predictions)
    if not target.is_multiclass and len(points := curve_points(predictions)):
        tables["roc"] = points[["label", "fpr", "tpr", "threshold"]]
        curve = points[["label", "tpr", "precision", "threshold"]].dropna().reset_index(drop=True)
        tables["precision_recall"] = curve.rename(columns={"tpr": "recall"})

    absent = classes["label"][classes["support"] == 0].tolist()
    metrics: dict[str, Any] = {"notes": [f"No held-out row has the label {_listed(absent)}."] if absent else []}
    if target.is_multilabel or (target.is_multiclass and METRICS[metric].reads == "scores"):
        measured = measurable(target.indicator(predictions.y_true, len(classes)), predictions.folds)
        metrics["labels"] = {"measured": int(measured.sum()), "too_rare": int((~measured).sum())}
        if not measured.all():
            metrics["notes"].append(
                f"{(~measured).sum():,} of the {len(classes):,} labels are too rare to measure, and stay out of the "
                f"means over labels: {_listed(classes['label'][~measured].tolist())}. "
                f"A label needs {MIN_LABEL_ROWS} held-out texts that have it, and as many that lack it."
            )
    if not target.is_multilabel and (rare := rare_class(classes["support"])) is not None:
        as_saved = classes if decided is None else class_figures(predictions, decided)
        metrics["rare_class"] = as_saved[["label", "precision", "recall", "support"]].iloc[rare].to_dict()
    return Outcome({}, metrics, tables)


def class_figures(predictions: Predictions, decided: np.ndarray | None = None) -> pd.DataFrame:
    """A figure with nothing to divide by is left empty. A declined row is not found, and is given no class."""
    y_true, y_pred = predictions.y_true, predictions.systems["ours"].y_pred if decided is None else decided
    if predictions.target.is_multilabel:
        support, chosen, hits = ((marks == 1).sum(axis=0) for marks in (y_true, y_pred, y_true * y_pred))
    else:
        support, chosen, hits = (
            np.bincount(numbers, minlength=len(predictions.classes))
            for numbers in (y_true, y_pred[y_pred != DECLINED], y_true[y_true == y_pred])
        )
    return pd.DataFrame(
        {
            "label": predictions.classes,
            "precision": ratio(hits, chosen),
            "recall": ratio(hits, support),
            "f1": ratio(2 * hits, support + chosen),
            "support": support,
        }
    )


def confusion(predictions: Predictions) -> pd.DataFrame:
    """`share` is of the actual class. With very many classes, empty cells are left out."""
    width = len(predictions.classes)
    cells = predictions.y_true.astype(np.intp) * width + predictions.systems["ours"].y_pred
    counts = np.bincount(cells, minlength=width * width).reshape(width, width)
    actual, predicted = np.nonzero(counts >= (1 if width > ALL_CELLS_CLASSES else 0))
    names, count = np.array(predictions.classes, object), counts[actual, predicted]
    share = count / np.maximum(counts.sum(axis=1), 1)[actual]
    return pd.DataFrame({"actual": names[actual], "predicted": names[predicted], "count": count, "share": share})


def curve_points(predictions: Predictions) -> pd.DataFrame:
    """Points spread evenly along each label's ROC curve, with the precision there.

    `threshold` is the least probability that is answered yes; it is empty where nothing is.
    """
    scores, curves = predictions.systems["ours"].scores, []
    has_label = predictions.target.indicator(predictions.y_true, scores.shape[1])
    shown = 0 if rare_class(has_label.sum(axis=0)) == 0 else 1  # of two classes: the second, unless the first is rare
    for column in range(scores.shape[1]) if predictions.target.is_multilabel else [shown]:
        positive = has_label[:, column]
        if positive.all() or not positive.any():
            continue
        negated, level = np.unique(-scores[:, column], return_inverse=True)
        hits, false_alarms = (np.r_[0, np.bincount(level, side).cumsum()] for side in (positive, ~positive))
        tpr, fpr = hits / hits[-1], false_alarms / false_alarms[-1]
        kept = np.unique(np.searchsorted(tpr + fpr, np.linspace(0, 2, CURVE_POINTS)))
        precision = ratio(hits, hits + false_alarms)
        curve = {"fpr": fpr[kept], "tpr": tpr[kept], "precision": precision[kept]}
        curve["threshold"] = np.r_[np.nan, -negated][kept]
        curves.append(pd.DataFrame({"label": predictions.classes[column], **curve}))
    return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()


def residuals(predictions: Predictions) -> pd.DataFrame:
    """Actual minus predicted, counted on a grid so that no single row shows."""
    predicted = predictions.systems["ours"].y_pred.astype(np.float64)
    counts, *edges = np.histogram2d(predicted, predictions.y_true - predicted, RESIDUAL_BINS)
    across, up = ((side[:-1] + side[1:]) / 2 for side in edges)
    x, y = np.nonzero(counts)
    return pd.DataFrame({"predicted": across[x], "residual": up[y], "count": counts[x, y].astype(int)})


def _listed(labels: list[str]) -> str:
    more = f" and {len(labels) - CLASSES_NAMED} more" if len(labels) > CLASSES_NAMED else ""
    return ", ".join(labels[:CLASSES_NAMED]) + more
