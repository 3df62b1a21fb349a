"""The shared style: a titled sheet with margins in inches, its legend, and its bytes."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import offset_copy
from PIL import Image

from wordlab.report.figures.lettering import drawable, fit, inches
from wordlab.report.wording import DPI, MADE

# Okabe and Ito's colours, which stay apart under every common colour blindness. Shapes repeat the message.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK, MUTED, FAINT = "#1f2933", "#5f6b76", "#c5ccd3"
WIDTH, HEIGHT = 5.4, 3.8
SIZE, SMALL = 10, 9
LINE = 0.2
HEADER = 0.68

STYLE = {
    "figure.dpi": DPI,
    "font.size": SIZE,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.edgecolor": FAINT,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e8ebee",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "svg.hashsalt": "wordlab",
}

Look = dict[str, Any]  # matplotlib's line properties
Legend = Sequence[tuple[object, Look]]


@contextmanager
def style() -> Iterator[None]:
    """Ours on top of matplotlib's defaults, whatever the user's matplotlibrc says."""
    defaults: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with matplotlib.rc_context(defaults | STYLE):
        yield


def look(place: int) -> Look:
    """Colour and shape of the n-th series."""
    return {"color": COLOURS[place % len(COLOURS)], "marker": MARKERS[place % len(MARKERS)]}


def dots(place: int) -> Look:
    return look(place) | {"linestyle": ""}


@dataclass(frozen=True)
class Subject:
    """What a figure is about, beyond its table."""

    study: str
    metric: str
    made: bool
    classes: Sequence[str] = ()


class Sheet:
    """One figure. Margins are computed, not solved for: a layout engine would draw everything twice."""

    def __init__(
        self,
        subject: Subject,
        title: str,
        remark: str = "",
        size: tuple[float, float] = (WIDTH, HEIGHT),
        legend: Legend = (),
    ) -> None:
        self.width = size[0]
        self._needs_viewer_fonts = False
        entries = self._flow(legend)
        self._footer = (entries[-1][1] + 1) * LINE + 0.05 if entries else 0.0
        self.height = size[1] + self._footer
        self.figure = Figure((self.width, self.height))
        self._write(0.12, self.height - 0.26, title, size=12, weight="bold")
        remark = f": {remark}" if remark else ""
        line = self.label(subject.study, self.width - 0.24 - inches(remark, SMALL)) + remark
        self._write(0.12, self.height - 0.47, line, size=SMALL, color=MUTED)
        if subject.made:
            box = {"facecolor": "#ffe9b3", "edgecolor": "none", "pad": 3}
            self._write(self.width - 0.14, self.height - 0.24, MADE, size=SMALL, ha="right", bbox=box)
        for x, row, text, line_style in entries:
            self._draw_key(x, self._footer - (row + 0.5) * LINE, text, line_style)

    def label(self, value: object, room: float = 2.1, size: float = SMALL) -> str:
        """Any text from the data passes through here before it is drawn."""
        text = fit(value, size, room)
        self._needs_viewer_fonts |= not drawable(text)
        return text

    def axes(
        self,
        x_label: str,
        y_label: str = "",
        left: float = 0.75,
        right: float = 0.25,
        bottom: float = 0.55,
        top: float = 0.0,
    ) -> Axes:
        """Axes that fill the sheet between its title and its legend, less margins in inches."""
        floor = bottom + self._footer
        width, height = self.width - left - right, self.height - floor - HEADER - top
        axes = self.figure.add_axes((left / self.width, floor / self.height, width / self.width, height / self.height))
        middle = left + width / 2
        self._write(middle, self._footer + 0.12, self.label(x_label, self.width, SIZE), ha="center")
        if y_label:
            self._write(0.22, floor + height / 2, y_label, ha="center", rotation=90, rotation_mode="anchor")
        for axis, length in ((axes.xaxis, 1.15 * width), (axes.yaxis, 1.7 * height)):
            axis.set_major_locator(MaxNLocator(min(max(int(length / 0.7), 2), 7), steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
        return axes

    def encode(self) -> tuple[str, bytes]:
        """The file's suffix and bytes: PNG, or SVG when the viewer's own fonts must draw some label."""
        buffer = io.BytesIO()
        if self._needs_viewer_fonts:
            self.figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
            return ".svg", buffer.getvalue()
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
        # A palette makes the file a third of the size, and these files are committed.
        image = image.quantize(256, Image.Quantize.FASTOCTREE)
        # Quantising averages the paper with the near-whites, so make it white again.
        palette, paper = image.getpalette() or [], 3 * image.tobytes()[0]
        palette[paper : paper + 3] = [255] * 3
        image.putpalette(palette)
        image.save(buffer, "PNG")
        return ".png", buffer.getvalue()

    def _write(self, x: float, y: float, text: str, **options: Any) -> None:
        self.figure.text(x / self.width, y / self.height, text, **options)

    def _flow(self, legend: Legend) -> list[tuple[float, int, str, Look]]:
        """Set the legend's entries like words in a paragraph."""
        entries, x, row = [], 0.15, 0
        for name, line_style in legend:
            text = self.label(name, 3.2)
            room = 0.36 + inches(text, SMALL)
            if x + room > self.width - 0.1:
                x, row = 0.15, row + 1
            entries.append((x, row, text, line_style))
            x += room + 0.2
        return entries

    def _draw_key(self, x: float, y: float, text: str, line_style: Look) -> None:
        xs = [(x + step) / self.width for step in (0, 0.14, 0.28)]
        self.figure.add_artist(Line2D(xs, [y / self.height] * 3, markevery=[1], **line_style))
        self._write(x + 0.36, y - 0.045, text, size=SMALL)


def number(value: float) -> str:
    """A short tick label: 0.85, 1,200, 25k."""
    for unit, suffix in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= max(unit, 1e4):
            return f"{value / unit:.4g}{suffix}".replace("-", "−")
    return f"{round(value, 8) + 0.0:,.6g}".replace("-", "−")


def name_rows(axes: Axes, labels: Sequence[str], size: float = SMALL) -> None:
    """Label rows 0, 1, ... from the top. Plain texts cost a fifth of what ticks do."""
    axes.set_yticks([])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    beside = offset_copy(axes.get_yaxis_transform(), x=-8, units="dots")
    for row, label in enumerate(labels):
        axes.text(0, row, label, transform=beside, size=size, ha="right", va="center_baseline")


def margin(labels: Sequence[str], size: float = SMALL) -> float:
    return max(inches(label, size) for label in labels) + 0.22
