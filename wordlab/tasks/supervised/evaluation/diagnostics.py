"""Where our model goes wrong, in aggregate: by class, by threshold, by confidence and by residual."""

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions
from wordlab.metrics.tallies import ratio
from wordlab.tasks.outcome import Outcome

CURVE_POINTS = 100
CONFIDENCE_BINS = 15
RESIDUAL_BINS = 30
CLASSES_NAMED = 5


def diagnose(predictions: Predictions) -> Outcome:
    if predictions.kind == "regression":
        return Outcome({}, tables={"residuals": residuals(predictions)})
    tables = {"classes": class_figures(predictions), "calibration": reliability(predictions)}
    if predictions.kind != "multilabel":
        tables["confusion"] = confusion(predictions)
    if predictions.kind != "multiclass" and len(points := curve_points(predictions)):
        tables["roc"] = points[["label", "fpr", "tpr"]]
        curve = points[["label", "tpr", "precision"]].dropna().reset_index(drop=True)
        tables["precision_recall"] = curve.rename(columns={"tpr": "recall"})
    metrics = {
        "calibration": {"error": calibration_error(tables["calibration"])},
        "notes": _absent_classes(tables["classes"]),
    }
    return Outcome({}, metrics, tables)


def class_figures(predictions: Predictions) -> pd.DataFrame:
    """A figure with nothing to divide by is left empty."""
    y_true, y_pred = predictions.y_true, predictions.systems["ours"].y_pred
    if predictions.kind == "multilabel":
        support, chosen, hits = ((marks == 1).sum(axis=0) for marks in (y_true, y_pred, y_true * y_pred))
    else:
        support, chosen, hits = (
            np.bincount(numbers, minlength=len(predictions.classes))
            for numbers in (y_true, y_pred, y_true[y_true == y_pred])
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
    """`share` is of the actual class."""
    width = len(predictions.classes)
    cells = predictions.y_true.astype(np.intp) * width + predictions.systems["ours"].y_pred
    counts = np.bincount(cells, minlength=width * width).reshape(width, width)
    table = pd.MultiIndex.from_product([predictions.classes] * 2, names=["actual", "predicted"])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return table.to_frame(index=False).assign(count=counts.ravel(), share=shares.ravel())


def curve_points(predictions: Predictions) -> pd.DataFrame:
    """Points spread evenly along each label's ROC curve, with the precision there."""
    scores, curves = predictions.systems["ours"].scores, []
    has_label = predictions.target.indicator(predictions.y_true, scores.shape[1])
    for column in range(scores.shape[1]) if predictions.target.several else [1]:
        positive = has_label[:, column]
        if positive.all() or not positive.any():
            continue
        _, level = np.unique(-scores[:, column], return_inverse=True)
        hits, false_alarms = (np.r_[0, np.bincount(level, side).cumsum()] for side in (positive, ~positive))
        tpr, fpr = hits / hits[-1], false_alarms / false_alarms[-1]
        kept = np.unique(np.searchsorted(tpr + fpr, np.linspace(0, 2, CURVE_POINTS)))
        precision = ratio(hits, hits + false_alarms)
        curve = {"fpr": fpr[kept], "tpr": tpr[kept], "precision": precision[kept]}
        curves.append(pd.DataFrame({"label": predictions.classes[column], **curve}))
    return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()


def reliability(predictions: Predictions) -> pd.DataFrame:
    """The chosen class's probability against how often it is right; with several labels, every label's."""
    ours = predictions.systems["ours"]
    if predictions.kind == "multilabel":
        confidence, right = ours.scores.ravel(), predictions.y_true.ravel() == 1
    else:
        confidence = ours.scores[np.arange(len(ours.y_pred)), ours.y_pred]
        right = ours.y_pred == predictions.y_true
    bins = np.minimum((confidence * CONFIDENCE_BINS).astype(np.intp), CONFIDENCE_BINS - 1)
    count = np.bincount(bins)
    means = {"confidence": np.bincount(bins, confidence), "accuracy": np.bincount(bins, right)}
    table = pd.DataFrame({name: ratio(sums, count) for name, sums in means.items()} | {"count": count})
    return table[count > 0].reset_index(drop=True)


def calibration_error(table: pd.DataFrame) -> float:
    return float(np.average((table["confidence"] - table["accuracy"]).abs(), weights=table["count"]))


def residuals(predictions: Predictions) -> pd.DataFrame:
    """Actual minus predicted, counted on a grid so that no single row shows."""
    predicted = predictions.systems["ours"].y_pred.astype(np.float64)
    counts, *edges = np.histogram2d(predicted, predictions.y_true - predicted, RESIDUAL_BINS)
    across, up = ((side[:-1] + side[1:]) / 2 for side in edges)
    x, y = np.nonzero(counts)
    return pd.DataFrame({"predicted": across[x], "residual": up[y], "count": counts[x, y].astype(int)})


def _absent_classes(classes: pd.DataFrame) -> list[str]:
    absent = classes["label"][classes["support"] == 0].tolist()
    more = f" and {len(absent) - CLASSES_NAMED} more" if len(absent) > CLASSES_NAMED else ""
    return [f"No held-out row has the label {', '.join(absent[:CLASSES_NAMED])}{more}."] if absent else []
