"""Figures with two numeric axes."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordlab.report.figures.style import COLOURS, FAINT, GUIDE, MUTED, PICKED_ROWS, Legend, Look, dots, look, number
from wordlab.report.wording import display_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wordlab.report.figures.canvas import Canvas

PANEL_HEIGHT = 1.2  # inches
MOST_TICKS = 9
DASHES = ("-", "--", "-.", (0, (1, 1)))


def learning_curve(canvas: "Canvas", table: pd.DataFrame) -> None:
    metric = table["metric"].iloc[0] if "metric" in table else canvas.subject.metric
    systems = sorted(table["system"].unique(), key=lambda system: (system != "ours", system != "published"))
    looks = {system: look(place) for place, system in enumerate(systems)}
    training: Look = {"linestyle": "--", "linewidth": 1.0}
    legend = [(display_name(system), style) for system, style in looks.items()]
    legend.append(("on its training rows", {"color": MUTED} | training))
    canvas.start("Learning curve", "held-out mean, shaded ± one deviation", legend)
    axes = canvas.axes("training documents", display_name(metric))
    for (system, part), rows in table.sort_values("size").groupby(["system", "part"], sort=False):
        size, mean, deviation = (rows[name].to_numpy(float) for name in ("size", "mean", "std"))
        colour = looks[system]["color"]
        if part == "train":
            axes.plot(size, mean, color=colour, **training)
        else:
            axes.fill_between(size, mean - deviation, mean + deviation, color=colour, alpha=0.15, linewidth=0)
            axes.plot(size, mean, zorder=3 + (system == "ours"), **looks[system])
    _mark_sizes(axes, np.unique(table["size"]))


def search(canvas: "Canvas", table: pd.DataFrame) -> None:
    ranked = table.sort_values("score", ascending=canvas.subject.lower_is_better, kind="stable")
    rank, score, deviation = np.arange(1, len(ranked) + 1), ranked["score"], ranked["std"]
    kept = (ranked["weight"] > 0).to_numpy()
    chosen, others = dots(1), dots(0)
    legend = [("in our model", chosen), ("left out", others)]
    canvas.start("Search candidates", "mean over folds, ± one deviation", legend)
    axes = canvas.axes("candidates, best first", canvas.subject.scale)
    axes.vlines(rank, score - deviation, score + deviation, color=FAINT)
    axes.plot(rank[~kept], score[~kept], **others)
    axes.plot(rank[kept], score[kept], **chosen)
    axes.set_xlim(0.3, len(ranked) + 0.7)
    axes.locator_params("x", nbins=7, integer=True, min_n_ticks=1)


def roc(canvas: "Canvas", table: pd.DataFrame) -> None:
    axes = _curve_per_label(canvas, table, "ROC curve", ("fpr", "tpr"), ("false positive rate", "true positive rate"))
    axes.plot([0, 1], [0, 1], **GUIDE)


def precision_recall(canvas: "Canvas", table: pd.DataFrame) -> None:
    columns = ("recall", "precision")
    _curve_per_label(canvas, table, "Precision and recall", columns, columns)


def calibration(canvas: "Canvas", table: pd.DataFrame) -> None:
    table = table[table["count"] > 0]
    legend: Legend = [("our model", look(0)), ("perfectly calibrated", GUIDE)]
    canvas.start("Calibration", "larger dots hold more predictions", legend)
    axes = canvas.axes("stated probability", "share that came true")
    low = np.floor(min(table["confidence"].min(), table["accuracy"].min(), 0.5) * 10) / 10
    axes.plot([low, 1], [low, 1], **GUIDE)
    axes.plot(table["confidence"], table["accuracy"], color=COLOURS[0], linewidth=1.2)
    area = 10 + 130 * table["count"] / table["count"].max()
    axes.scatter(table["confidence"], table["accuracy"], area, COLOURS[0], linewidths=0, zorder=3)


def coverage(canvas: "Canvas", table: pd.DataFrame) -> None:
    rule = canvas.subject.rule
    legend: Legend = [("the goal", GUIDE), ("our rule", dots(1))] if rule else []
    canvas.start("Share answered and accuracy", "the surest texts first; shaded: 95% interval", legend)
    axes = canvas.axes("share of the texts answered", "accuracy of those answers")
    answered, accuracy, low, high = (table[name].to_numpy(float) for name in ("answered", "accuracy", "low", "high"))
    axes.plot(answered, accuracy, marker="o" if len(table) == 1 else "", color=COLOURS[0])
    if rule:
        goal, *reached = rule
        axes.axhline(goal, **GUIDE)
        axes.plot(*np.array(reached, float), markersize=7, **dots(1))
    # The interval of the first few answers is so wide that it would flatten the curve.
    bottom = min(axes.get_ylim()[0], low[-1])
    axes.fill_between(answered, low, high, alpha=0.15, linewidth=0, color=COLOURS[0])
    axes.set(xlim=(0, 1.02), ylim=(bottom, 1 + 0.03 * (1 - bottom)))


def lengths(canvas: "Canvas", table: pd.DataFrame) -> None:
    """A bar for each range of lengths, as tall as its count."""
    canvas.start("Document lengths", f"{table['count'].sum():,} documents")
    axes = canvas.axes("words in a document", "documents", grid="y")
    edges = np.arange(len(table) + 1) - 0.5
    axes.stairs(table["count"], edges, fill=True, color=COLOURS[0], linewidth=0)
    axes.vlines(edges[:-1], 0, table["count"], color="white", linewidth=1)
    axes.locator_params("y", integer=True)
    ranges = [
        number(low) if high - low <= 1 else f"{number(low)}–{number(high - 1)}"
        for low, high in zip(table["low"], table["high"], strict=True)
    ]
    # From the end, as the last bar may hold a long tail.
    marked = range(len(table))[:: -math.ceil(len(table) / MOST_TICKS)]
    axes.set_xticks(marked, [ranges[bar] for bar in marked])


def residuals(canvas: "Canvas", table: pd.DataFrame) -> None:
    canvas.start("Residuals", "larger dots hold more documents")
    axes = canvas.axes("predicted value", "actual minus predicted")
    axes.axhline(0, **GUIDE)
    area = 4 + 70 * table["count"] / table["count"].max()
    axes.scatter(table["predicted"], table["residual"], area, COLOURS[0], alpha=0.7, linewidths=0)


def silhouette(canvas: "Canvas", table: pd.DataFrame) -> None:
    _sweep(canvas, table.rename(columns={"k": "clusters"}).assign(method="ours"), "clusters", ["merit", "silhouette"])


def sweep(canvas: "Canvas", table: pd.DataFrame) -> None:
    _sweep(canvas, table, "topics", ["merit", "modularity", "coherence", "ari", "nmi"])


def cluster_map(canvas: "Canvas", table: pd.DataFrame) -> None:
    clusters = dict(list(table.groupby("cluster")))
    looks = {cluster: dots(place) for place, cluster in enumerate(clusters)}
    legend = [(f"cluster {cluster}", style) for cluster, style in looks.items()]
    remark = "a dot is a document"
    if len(clusters) > PICKED_ROWS:
        legend, remark = [], f"{remark}; {len(clusters):,} clusters are too many to name"
    canvas.start("Map of the clusters", remark, legend, height=3.0)
    axes = canvas.axes("first component", "second component")
    for cluster, rows in clusters.items():
        size = 6 if len(table) < 300 else 3
        axes.plot(rows["x"], rows["y"], markersize=size, markeredgewidth=0, alpha=0.8, **looks[cluster])


def _sweep(canvas: "Canvas", table: pd.DataFrame, counted: str, measures: list[str]) -> None:
    """A panel for each measure, against the number in the column `counted`."""
    measures = [name for name in measures if name in table and table[name].notna().any()] or measures[1:2]
    looks = {method: look(place) for place, method in enumerate(table["method"].unique())}
    legend = [(display_name(method), style) for method, style in looks.items() if len(looks) > 1]
    canvas.start(f"Number of {counted}", "higher is better on each scale", legend, PANEL_HEIGHT * max(len(measures), 2))
    panels = canvas.panels(len(measures), 1, counted, [display_name(measure) for measure in measures])
    for measure, axes in zip(measures, panels, strict=True):
        for method, rows in table.groupby("method", sort=False):
            axes.plot(rows[counted], rows[measure].astype(float), **looks[method])
        _mark_sizes(axes, np.unique(table[counted]))
        axes.tick_params(labelbottom=axes is panels[-1])


def _mark_sizes(axes: "Axes", sizes: np.ndarray) -> None:
    """Put ticks on the sizes that were tried, on a log scale when that spaces them more evenly."""
    places = sizes.astype(float)
    if len(sizes) > 2 and np.median(sizes) < 0.8 * (sizes[0] + sizes[-1]) / 2:
        axes.set_xscale("log")
        axes.minorticks_off()
        places = np.log(places)
    shown = [len(sizes) - 1]
    for place in reversed(range(len(sizes) - 1)):
        if places[shown[-1]] - places[place] > (places[-1] - places[0]) / MOST_TICKS:
            shown.append(place)
    axes.set_xticks(sizes[shown], [number(size) for size in sizes[shown]])


def _curve_per_label(
    canvas: "Canvas", table: pd.DataFrame, title: str, columns: tuple[str, str], names: tuple[str, str]
) -> "Axes":
    curves = {label: rows[list(columns)].to_numpy(float).T for label, rows in table.groupby("label", sort=False)}
    named, remark = list(curves), "our model, on held-out documents"
    if len(curves) > len(COLOURS):
        # Too many to tell apart by colour: name the extremes, and draw the others faintly.
        ranked = sorted(curves, key=lambda label: abs(np.trapezoid(curves[label][1], curves[label][0])))
        named, remark = [ranked[-1], *ranked[:3]], f"the best and three weakest of {len(curves)} classes"
    looks: dict[str, Look] = {
        label: {"color": COLOURS[place], "linestyle": DASHES[place % len(DASHES)]} for place, label in enumerate(named)
    }
    canvas.start(title, remark, legend=list(looks.items()))
    axes = canvas.axes(*names)
    # All the faint curves are one line, broken by gaps, which is quicker than a line each.
    gap = np.full((2, 1), np.nan)
    others = [piece for label, curve in curves.items() if label not in looks for piece in (curve, gap)]
    axes.plot(*np.hstack([gap, *others]), color=FAINT, linewidth=0.7)
    for label, style in looks.items():
        axes.plot(*curves[label], **style)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    return axes
