"""Fit a finished drawing into its figure, measuring its labels once."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import Bbox, offset_copy

from wordlab.report.figures.style import DPI, POINTS_PER_INCH, SMALL
from wordlab.report.figures.text_size import text_width

TICK_GAP = 4  # points between an axis and its ticks' labels


def fit_into(figure: Figure, panels: Sequence[Axes], area: np.ndarray) -> None:
    """`area` is the left, bottom, right and top, in inches, of the room for the panels with all their labels."""
    _fix_ticks(figure)
    _pin_axis_labels(figure, panels)
    _fit_margins(figure, area)
    for axes in panels:
        _thin_crowded_ticks(axes)


def _fix_ticks(figure: Figure) -> None:
    """Ticks are half the cost of a figure. Choose them once, and build none that lie outside the axes."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            slack = 1e-9 * (high - low)
            if isinstance(axis.get_major_locator(), MaxNLocator):
                inside = [tick for tick in axis.get_majorticklocs() if low - slack <= tick <= high + slack]
                axis.set_major_locator(FixedLocator(inside))


def _pin_axis_labels(figure: Figure, panels: Sequence[Axes]) -> None:
    """Put them just clear of the ticks. Left free, matplotlib measures every tick again each time it meets one."""
    y_ticks = [label for axes in panels for label in _tick_labels(axes.yaxis)]
    left = max((text_width(label, SMALL) * POINTS_PER_INCH + TICK_GAP for label in y_ticks), default=0)
    for axes in panels:
        below = SMALL + TICK_GAP if len(axes.get_xticks()) else 0
        beside = partial(offset_copy, axes.transAxes, figure, units="points")
        axes.yaxis.set_label_coords(0, 0.5, beside(x=-left - axes.yaxis.labelpad))
        axes.xaxis.set_label_coords(0.5, 0, beside(y=-below - axes.xaxis.labelpad))


def _fit_margins(figure: Figure, area: np.ndarray) -> None:
    """Make the margins as wide as the labels. Matplotlib's layout engines do the same, but measure twice."""
    frames = [axes.bbox for axes in figure.axes]
    labelled = [_with_labels(axes) for axes in figure.axes]
    overhang = np.subtract(Bbox.union(labelled).extents, Bbox.union(frames).extents) / DPI
    left, bottom, right, top = (area - overhang) / np.tile(figure.get_size_inches(), 2)
    figure.subplots_adjust(left, bottom, right, top)


def _with_labels(axes: Axes) -> Bbox:
    """The box around the axes, their ticks and labels, and those texts that are marked `in_layout`."""
    boxes = [axis.get_tightbbox(for_layout_only=True) for axis in (axes.xaxis, axes.yaxis)]
    boxes += [text.get_window_extent() for text in axes.texts if text.get_in_layout()]
    return Bbox.union([axes.bbox, *filter(None, boxes)])


def _tick_labels(axis: Axis) -> list[str]:
    return axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))


def _thin_crowded_ticks(axes: Axes) -> None:
    """Drop every other tick of the x axis, keeping the last, until their labels keep apart."""
    ticks, labels = axes.get_xticks(), _tick_labels(axes.xaxis)
    centres = axes.get_xaxis_transform().transform(np.c_[ticks, ticks])[:, 0] / DPI
    widths = np.array([text_width(f" {label} ", SMALL) for label in labels])
    kept = np.argsort(centres)
    while (np.diff(centres[kept]) < (widths[kept][1:] + widths[kept][:-1]) / 2).any():
        kept = kept[::-2][::-1]
    if len(kept) < len(ticks):
        axes.set_xticks(ticks[kept], [labels[tick] for tick in kept])
