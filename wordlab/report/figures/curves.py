"""Figures with two numeric axes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from wordlab.report.figures.sheet import (
    COLOURS,
    FAINT,
    HEADER,
    MUTED,
    WIDTH,
    Legend,
    Look,
    Sheet,
    Subject,
    dots,
    look,
    number,
)
from wordlab.report.wording import display_name

GUIDE: Look = {"color": MUTED, "linestyle": ":", "linewidth": 1.2}
DASHES = ("-", "--", "-.", (0, (1, 1)))


def learning_curve(table: pd.DataFrame, subject: Subject) -> Sheet:
    metric = table["metric"].iloc[0] if "metric" in table else subject.metric
    systems = sorted(table["system"].unique(), key=lambda system: (system != "winner", system != "published"))
    looks = {system: look(place) for place, system in enumerate(systems)}
    training: Look = {"linestyle": "--", "linewidth": 1.0}
    legend = [(display_name(system), style) for system, style in looks.items()]
    legend.append(("on its training rows", {"color": MUTED} | training))
    sheet = Sheet(subject, "Learning curve", "held-out mean, shaded ± one deviation", legend=legend)
    axes = _gridded(sheet, "training documents", display_name(metric))
    for (system, part), rows in table.sort_values("size").groupby(["system", "part"], sort=False):
        size, mean, spread = (rows[name].to_numpy(float) for name in ("size", "mean", "std"))
        colour = looks[system]["color"]
        if part == "train":
            axes.plot(size, mean, color=colour, **training)
        else:
            axes.fill_between(size, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
            axes.plot(size, mean, zorder=3 + (system == "winner"), **looks[system])
    _mark_sizes(axes, np.unique(table["size"]))
    return sheet


def search(table: pd.DataFrame, subject: Subject) -> Sheet:
    ranked = table.sort_values("score", ascending=False, kind="stable")
    rank, score, spread = np.arange(1, len(ranked) + 1), ranked["score"], ranked["std"]
    kept = (ranked["weight"] > 0).to_numpy()
    chosen, others = dots(1), dots(0)
    legend = [("in our model", chosen), ("left out", others)]
    sheet = Sheet(subject, "Search candidates", "mean over folds, ± one deviation", legend=legend)
    axes = _gridded(sheet, "candidates, by score", "cross-validated score")
    axes.vlines(rank, score - spread, score + spread, color=FAINT)
    axes.plot(rank[~kept], score[~kept], **others)
    axes.plot(rank[kept], score[kept], **chosen)
    axes.set_xlim(0.3, len(ranked) + 0.7)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
    return sheet


def roc(table: pd.DataFrame, subject: Subject) -> Sheet:
    sheet, axes = _curve_per_label(
        table, subject, "ROC curve", ("fpr", "tpr"), ("false positive rate", "true positive rate")
    )
    axes.plot([0, 1], [0, 1], **GUIDE)
    return sheet


def precision_recall(table: pd.DataFrame, subject: Subject) -> Sheet:
    columns = ("recall", "precision")
    return _curve_per_label(table, subject, "Precision and recall", columns, columns)[0]


def calibration(table: pd.DataFrame, subject: Subject) -> Sheet:
    table = table[table["count"] > 0]
    legend: Legend = [("our model", look(0)), ("perfectly calibrated", GUIDE)]
    sheet = Sheet(subject, "Calibration", "larger dots hold more predictions", legend=legend)
    axes = _gridded(sheet, "stated probability", "share that came true")
    low = np.floor(min(table["confidence"].min(), table["accuracy"].min(), 0.5) * 10) / 10
    axes.plot([low, 1], [low, 1], **GUIDE)
    axes.plot(table["confidence"], table["accuracy"], color=COLOURS[0], linewidth=1.2)
    area = 10 + 130 * table["count"] / table["count"].max()
    axes.scatter(table["confidence"], table["accuracy"], area, COLOURS[0], linewidths=0, zorder=3)
    return sheet


def lengths(table: pd.DataFrame, subject: Subject) -> Sheet:
    sheet = Sheet(subject, "Document lengths", f"{table['count'].sum():,} documents")
    axes = sheet.axes("words in a document (log scale)", "documents per doubling of length")
    axes.grid(axis="y")
    # Bins of whole numbers differ in width, so a bar's area, not its height, is its count.
    low, high = (np.log2(np.maximum(table[edge] - 0.5, 0.25)) for edge in ("low", "high"))
    axes.bar(low, table["count"] / (high - low), high - low, align="edge", color=COLOURS[0], edgecolor="white")
    first, last = table["low"].min(), table["high"].max()
    steps = (1, 2, 5) if last < 300 * max(first, 1) else (1,)
    ticks = [step * 10**power for power in range(9) for step in steps if first <= step * 10**power < last] or [first]
    axes.set_xticks(np.log2(np.maximum(ticks, 0.35)), [number(tick) for tick in ticks])
    return sheet


def residuals(table: pd.DataFrame, subject: Subject) -> Sheet:
    sheet = Sheet(subject, "Residuals", "larger dots hold more documents")
    axes = _gridded(sheet, "predicted value", "actual minus predicted")
    axes.axhline(0, **GUIDE)
    area = 4 + 70 * table["count"] / table["count"].max()
    axes.scatter(table["predicted"], table["residual"], area, COLOURS[0], alpha=0.7, linewidths=0)
    return sheet


def silhouette(table: pd.DataFrame, subject: Subject) -> Sheet:
    sheet = Sheet(subject, "Number of clusters", "higher means better separated")
    axes = _gridded(sheet, "clusters", "mean silhouette")
    axes.plot(table["k"], table["silhouette"], **look(0))
    axes.xaxis.set_major_locator(MaxNLocator(9, integer=True, min_n_ticks=1))
    return sheet


def sweep(table: pd.DataFrame, subject: Subject) -> Sheet:
    measures = [name for name in ("coherence", "diversity", "nmi") if name in table and table[name].notna().any()]
    looks = {method: look(place) for place, method in enumerate(table["method"].unique())}
    panel = 1.25
    size = (WIDTH, HEADER + 0.55 + panel * len(measures))
    legend = [(display_name(method), style) for method, style in looks.items()]
    sheet = Sheet(subject, "Number of topics", "higher is better on each scale", size, legend)
    for place, measure in enumerate(measures):
        below = len(measures) - 1 - place
        axes = sheet.axes(
            "" if below else "topics", display_name(measure), bottom=0.55 + below * panel, top=place * panel + 0.15
        )
        axes.grid()
        for method, rows in table.groupby("method", sort=False):
            axes.plot(rows["topics"], rows[measure], **looks[method])
        _mark_sizes(axes, np.unique(table["topics"]))
        axes.tick_params(labelbottom=not below)
    return sheet


def cluster_map(table: pd.DataFrame, subject: Subject) -> Sheet:
    clusters = dict(list(table.groupby("cluster")))
    looks = {cluster: dots(place) for place, cluster in enumerate(clusters)}
    legend = [(f"cluster {cluster}", style) for cluster, style in looks.items()]
    sheet = Sheet(subject, "Map of the clusters", "a dot is a document", (WIDTH, 4.2), legend)
    axes = _gridded(sheet, "first component", "second component")
    for cluster, rows in clusters.items():
        size = 6 if len(table) < 300 else 3
        axes.plot(rows["x"], rows["y"], markersize=size, markeredgewidth=0, alpha=0.8, **looks[cluster])
    return sheet


def _gridded(sheet: Sheet, x_label: str, y_label: str) -> Axes:
    axes = sheet.axes(x_label, y_label)
    axes.grid()
    return axes


def _mark_sizes(axes: Axes, sizes: np.ndarray) -> None:
    """Put ticks on the sizes that were tried, on a log scale when that spaces them more evenly."""
    places = sizes.astype(float)
    if len(sizes) > 2 and np.median(sizes) < 0.8 * (sizes[0] + sizes[-1]) / 2:
        axes.set_xscale("log")
        axes.minorticks_off()
        places = np.log(places)
    shown = [len(sizes) - 1]
    for place in reversed(range(len(sizes) - 1)):
        if places[shown[-1]] - places[place] > (places[-1] - places[0]) / 9:
            shown.append(place)
    axes.set_xticks(sizes[shown], [number(size) for size in sizes[shown]])


def _curve_per_label(
    table: pd.DataFrame, subject: Subject, title: str, columns: tuple[str, str], names: tuple[str, str]
) -> tuple[Sheet, Axes]:
    curves = {label: rows[list(columns)].to_numpy(float).T for label, rows in table.groupby("label", sort=False)}
    named, remark = list(curves), "our model, on held-out documents"
    if len(curves) > len(COLOURS):
        # Too many to tell apart by colour: name the extremes, and draw the others faintly.
        ranked = sorted(curves, key=lambda label: abs(np.trapezoid(curves[label][1], curves[label][0])))
        named, remark = [ranked[-1], *ranked[:3]], f"the best and three weakest of {len(curves)} classes"
    looks: dict[str, Look] = {
        label: {"color": COLOURS[place], "linestyle": DASHES[place % len(DASHES)]} for place, label in enumerate(named)
    }
    sheet = Sheet(subject, title, remark, legend=list(looks.items()))
    axes = _gridded(sheet, *names)
    for label, (x, y) in curves.items():
        axes.plot(x, y, **looks.get(label, {"color": FAINT, "linewidth": 0.7, "zorder": 1}))
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return sheet, axes
