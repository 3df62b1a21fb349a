"""What every figure shares: its subject, colours, sizes and way of writing numbers. Lengths are in inches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wordlab.report.wording import display_name

# Okabe and Ito's colours, which stay apart under every common colour blindness. Shapes repeat the message.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK, MUTED, FAINT = "#1f2933", "#5f6b76", "#c5ccd3"
DPI, POINTS_PER_INCH = 140, 72
WIDTH, PLOT_HEIGHT = 5.4, 2.6
NORMAL, SMALL = 10, 9  # points
ROW_HEIGHT = 0.2
SPACE = "\N{NO-BREAK SPACE}"  # an SVG viewer drops plain spaces before a text
# A figure names every class up to the first number. Past it nobody could take them in, so it picks out the second.
MOST_ROWS, PICKED_ROWS = 100, 30

Look = dict[str, Any]  # matplotlib's line properties
Legend = Sequence[tuple[object, Look]]
GUIDE: Look = {"color": MUTED, "linestyle": ":", "linewidth": 1.2}


@dataclass(frozen=True)
class Subject:
    """What a figure is about, beyond its table."""

    study: str
    metric: str
    invented: bool = False
    classes: Sequence[str] = ()
    lower_is_better: bool = False
    # With a rule on accuracy: its goal, the share of held-out rows that it answered, and its accuracy on them.
    rule: tuple[float, float, float | None] | None = None

    @property
    def scale(self) -> str:
        """The label of an axis that shows the metric."""
        return display_name(self.metric) + " (lower is better)" * self.lower_is_better


def look(place: int) -> Look:
    """Colour and shape of the n-th series."""
    return {"color": COLOURS[place % len(COLOURS)], "marker": MARKERS[place % len(MARKERS)]}


def dots(place: int) -> Look:
    return look(place) | {"linestyle": ""}


def number(value: float) -> str:
    """A short tick label: 0.85, 1,200, 25k."""
    for unit, suffix in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= max(unit, 1e4):
            return f"{value / unit:.4g}{suffix}".replace("-", "−")
    return f"{round(value, 12) + 0.0:,.6g}".replace("-", "−")
