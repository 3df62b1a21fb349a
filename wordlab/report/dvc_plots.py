"""Tell `dvc plots` how to draw each study's tables.

DVC takes no wildcards in plot names, so the definitions are generated, in a dvc.yaml of their own.
The templates that they name are in .dvc/plots/.
"""

import re
from collections.abc import Collection
from pathlib import Path

import yaml

from wordlab.report.wording import INVENTED_SAMPLE, display_name
from wordlab.runtime.files import atomic, read_json

# table: title, template, x, y
PLOTS = {
    "learning_curve": ("learning curve", "learning_curve", "size", "mean"),
    "confusion": ("confusion matrix", "confusion_counts", "predicted", "actual"),
    "roc": ("ROC curve", "curve_per_label", "fpr", "tpr"),
    "precision_recall": ("precision and recall", "curve_per_label", "recall", "precision"),
    "calibration": ("calibration", "curve", "confidence", "accuracy"),
    "sweep": ("number of topics", "curve_per_method", "topics", "modularity"),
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
HEADING = "# Written by the evaluate and report stages: edits are lost.\n"
# DVC pastes a table into a <script> element as it is, where "</script>" would end the element and "<!--" hide its end.
_MARKUP = re.compile(rb"<(?=/script|!--)", re.IGNORECASE)
_INERT = "<\N{WORD JOINER}".encode()  # looks the same


def define_plots(plots: Path, studies: Collection[str] | None = None) -> None:
    """Write `plots`/dvc.yaml for these studies, or for all that have been evaluated."""
    definitions = []
    for metrics_file in sorted((plots.parent / "metrics").glob("*.json")):
        study = metrics_file.stem
        tables = [name for name in PLOTS if _has_rows(plots / study / f"{name}.csv")]
        if not tables or (studies is not None and study not in studies):
            continue
        metrics = read_json(metrics_file)
        mark = f" ({INVENTED_SAMPLE})" if metrics["data"]["origin"] == "made" else ""
        labels = LABELS | {"mean": display_name(metrics.get("metric", "score"))}
        for name in tables:
            title, template, x, y = PLOTS[name]
            _disarm(plots / study / f"{name}.csv")
            axes = {"x": x, "y": y, "x_label": labels.get(x, x), "y_label": labels.get(y, y)}
            definitions.append(
                {f"{study}/{name}.csv": {"template": template, "title": f"{study}: {title}{mark}", **axes}}
            )
    text = yaml.safe_dump(
        {"plots": definitions}, sort_keys=False, default_flow_style=None, allow_unicode=True, width=200
    )
    with atomic(plots / "dvc.yaml") as partial:
        partial.write_text(HEADING + text, "utf-8", newline="\n")


def _disarm(table: Path) -> None:
    content, changes = _MARKUP.subn(_INERT, table.read_bytes())
    if changes:
        with atomic(table) as partial:
            partial.write_bytes(content)


def _has_rows(path: Path) -> bool:
    return path.exists() and path.read_bytes().count(b"\n") > 1
