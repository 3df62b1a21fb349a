"""Tell `dvc plots` how to draw each study's tables.

DVC takes no wildcards in plot names, so the definitions are generated, in a dvc.yaml of their own.
The templates that they name are in .dvc/plots/.
"""

from collections.abc import Collection
from pathlib import Path

from wordlab.report.wording import MADE, display_name
from wordlab.runtime.files import atomic, read_json

# table: title, template, x, y
PLOTS = {
    "learning_curve": ("learning curve", "learning_curve", "size", "mean"),
    "confusion": ("confusion matrix", "confusion_counts", "predicted", "actual"),
    "roc": ("ROC curve", "curve_per_label", "fpr", "tpr"),
    "precision_recall": ("precision and recall", "curve_per_label", "recall", "precision"),
    "calibration": ("calibration", "curve", "confidence", "accuracy"),
    "sweep": ("number of topics", "curve_per_method", "topics", "coherence"),
    "silhouette": ("number of clusters", "curve", "k", "silhouette"),
}
LABELS = {
    "size": "training documents",
    "fpr": "false positive rate",
    "tpr": "true positive rate",
    "confidence": "stated probability",
    "accuracy": "share that came true",
    "k": "clusters",
}


def define_plots(plots: Path, studies: Collection[str] | None = None) -> None:
    """Write `plots`/dvc.yaml for these studies, or for all that have been evaluated."""
    lines = []
    for metrics_file in sorted((plots.parent / "metrics").glob("*.json")):
        study = metrics_file.stem
        tables = [name for name in PLOTS if _has_rows(plots / study / f"{name}.csv")]
        if not tables or (studies is not None and study not in studies):
            continue
        metrics = read_json(metrics_file)
        mark = f" ({MADE})" if metrics["data"]["origin"] == "made" else ""
        labels = LABELS | {"mean": display_name(metrics.get("metric", "score"))}
        for name in tables:
            title, template, x, y = PLOTS[name]
            lines += [
                f"  - {study}/{name}.csv:",
                f"      {{template: {template}, x: {x}, y: {y}, title: '{study}: {title}{mark}',",
                f"       x_label: {labels.get(x, x)}, y_label: {labels.get(y, y)}}}",
            ]
    head = [
        "# Written by the evaluate and report stages: edits are lost.",
        "plots:" if lines else "plots: []",
    ]
    with atomic(plots / "dvc.yaml") as partial:
        partial.write_text("\n".join([*head, *lines, ""]), "utf-8", newline="\n")


def _has_rows(path: Path) -> bool:
    return path.exists() and path.read_bytes().count(b"\n") > 1
