"""One figure with its title and legend. Drawings reach matplotlib only through this."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from PIL import Image

from wordlab.report.figures.style import (
    DPI,
    FAINT,
    INK,
    MUTED,
    NORMAL,
    PLOT_HEIGHT,
    ROW_HEIGHT,
    SMALL,
    WIDTH,
    Legend,
    Subject,
    number,
)
from wordlab.report.figures.text_size import drawable, shorten, text_width
from wordlab.report.wording import INVENTED_SAMPLE

# In inches: the title's two lines, the x axis's ticks and label, and the blank edge.
HEADER, X_AXIS, EDGE = 0.5, 0.7, 0.12
LEGEND_KEY = 0.55  # what an entry takes beside its text
GAP = 0.08  # between panels, as a share of the figure
HALF_BAR = 0.36  # as a share of a row

SETTINGS = {
    "figure.dpi": DPI,
    "font.size": NORMAL,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.edgecolor": FAINT,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # spares matplotlib the search for a place for titles that we leave empty
    "grid.color": "#e8ebee",
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.4,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "pdf.fonttype": 42,  # TrueType, which journals ask for
    "svg.fonttype": "none",
    "svg.hashsalt": "wordlab",
}
NO_DATES = {".svg": {"Date": None, "Creator": None}, ".pdf": {"CreationDate": None, "Creator": None, "Producer": None}}


@contextmanager
def our_settings() -> Iterator[None]:
    """Ours on top of matplotlib's defaults, whatever the user's matplotlibrc says."""
    defaults: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with matplotlib.rc_context(defaults | SETTINGS), warnings.catch_warnings():
        # Such labels go into an SVG as text, and are only measured here.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        yield


class Canvas:
    """Use it inside `our_settings`. Call `start` first, then add axes and draw on them."""

    text_width = staticmethod(text_width)

    def __init__(self, subject: Subject) -> None:
        self.subject, self.figure = subject, Figure(layout="constrained")
        self.needs_viewer_fonts = False
        self._panels: list[Axes] = []
        self._pixels = FigureCanvasAgg(self.figure)

    def start(
        self, title: str, remark: str = "", legend: Legend = (), height: float = PLOT_HEIGHT, width: float = WIDTH
    ) -> None:
        """`height` is that of the plot alone."""
        footer = self._add_legend(legend, width) * ROW_HEIGHT if legend else 0
        height += HEADER + X_AXIS + footer
        self.figure.set_size_inches(width, height)
        inches = np.array([EDGE, footer + EDGE, width - 2 * EDGE, height - HEADER - footer - 2 * EDGE])
        self._plot_area = tuple(inches / [width, height, width, height])

        def write(x: float, down: float, text: str, **options: Any) -> None:
            self.figure.text(x / width, 1 - down / height, text, **options)

        write(EDGE, 0.26, title, size=12, weight="bold")
        remark = f": {remark}" if remark and self.subject.study else remark
        study = self.label(self.subject.study, width - 2 * EDGE - text_width(remark, SMALL))
        write(EDGE, 0.47, study + remark, size=SMALL, color=MUTED)
        if self.subject.invented:
            box = {"facecolor": "#ffe9b3", "edgecolor": "none", "pad": 3}
            write(width - EDGE, 0.24, INVENTED_SAMPLE, size=SMALL, ha="right", bbox=box)

    def label(self, value: object, room: float = 2.1, size: float = SMALL) -> str:
        """Any text from the data passes through here before it is drawn."""
        text = shorten(value, size, room)
        self.needs_viewer_fonts |= not drawable(text)
        return text

    def axes(self, x_label: str, y_label: str = "", grid: Any = "both") -> Axes:
        """`grid` names the axis that gets grid lines: "x", "y", "both" or None."""
        return self.panels(1, 1, x_label, [y_label], grid)[0]

    def panels(self, rows: int, columns: int, x_label: str, y_labels: Sequence[str], grid: Any = "both") -> list[Axes]:
        """Axes in a row or a column."""
        panels = list(self.figure.subplots(rows, columns, squeeze=False).flat)
        for axes, y_label in zip(panels, y_labels, strict=True):
            axes.set_ylabel(y_label)
            if axes.get_subplotspec().is_last_row():
                axes.set_xlabel(self.label(x_label, WIDTH, NORMAL))
            if grid:
                axes.grid(axis=grid)
            for axis, alone in ((axes.xaxis, columns == 1), (axes.yaxis, rows == 1)):
                axis.set_major_locator(MaxNLocator(6 if alone else 2, steps=[1, 2, 5, 10]))
                axis.set_major_formatter(lambda value, _: number(value))
        self._panels += panels
        return panels

    def name_rows(self, axes: Axes, labels: Sequence[str], size: float = SMALL) -> None:
        """Label rows 0, 1, ... from the top. Plain texts cost a fifth of what ticks do."""
        axes.set_yticks([])
        axes.set_ylim(len(labels) - 0.5, -0.5)
        widest = max(labels, key=lambda label: text_width(label, size))
        for row, label in enumerate(labels):
            if label:  # the layout need only measure the widest
                self.write_beside(axes, row, label, size=size, ha="right", in_layout=label == widest)

    def write_beside(self, axes: Axes, row: float, text: str, indent: float = 0.0, **options: Any) -> None:
        """Write to the left of the axes, level with a row."""
        beside = offset_copy(axes.get_yaxis_transform(), self.figure, x=-EDGE / 2 - indent)
        axes.text(0, row, text, transform=beside, va="center_baseline", **options)

    def bars(self, axes: Axes, rows: Iterable[float], lengths: Iterable[float], colours: str | list[str]) -> None:
        """One collection instead of a patch for each bar, which is many times quicker."""
        corners = [
            [(0, y - HALF_BAR), (x, y - HALF_BAR), (x, y + HALF_BAR), (0, y + HALF_BAR)]
            for y, x in zip(rows, lengths, strict=True)
        ]
        axes.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0), autolim=False)

    def encode(self, suffix: str) -> bytes:
        """The bytes of a .png, .svg or .pdf file, the same on every run."""
        self._lay_out()
        buffer = io.BytesIO()
        if suffix == ".png":
            self._palette_image().save(buffer, "PNG")
        else:
            self.figure.savefig(buffer, format=suffix[1:], metadata=NO_DATES[suffix])
        return buffer.getvalue()

    def _lay_out(self) -> None:
        """Fit the panels, with all their labels, between the title and the legend."""
        self.figure.align_ylabels(self._panels)
        ConstrainedLayoutEngine(rect=self._plot_area, w_pad=0, h_pad=0, wspace=GAP, hspace=GAP).execute(self.figure)
        self.figure.set_layout_engine("none")  # or each drawing would measure everything again
        for axes in self._panels:
            _thin_crowded_ticks(axes)

    def _palette_image(self) -> Image.Image:
        """A palette makes the file a third of the size, and these files are committed."""
        self._pixels.draw()
        image = Image.frombuffer("RGBA", self._pixels.get_width_height(), self._pixels.buffer_rgba()).convert("RGB")
        image = image.quantize(256, Image.Quantize.FASTOCTREE)
        # Quantising averages the paper with the near-whites, so make it white again.
        palette, paper = image.getpalette() or [], 3 * image.tobytes()[0]
        palette[paper : paper + 3] = [255] * 3
        image.putpalette(palette)
        return image

    def _add_legend(self, legend: Legend, width: float) -> int:
        """In as many columns as fit. Returns the number of rows."""
        names = [self.label(name, 3.2) for name, _ in legend]
        rooms = [text_width(name, SMALL) + LEGEND_KEY for name in names]
        columns = len(names) if sum(rooms) < width - EDGE else max(int((width - EDGE) / max(rooms)), 1)
        keys = [Line2D([], [], **style) for _, style in legend]
        self.figure.legend(keys, names, loc="lower left", ncols=columns)
        return -(-len(names) // columns)


def _thin_crowded_ticks(axes: Axes) -> None:
    """Drop every other tick of the x axis, keeping the last, until their labels keep apart."""
    low, high = sorted(axes.get_xlim())
    ticks = np.array([tick for tick in axes.xaxis.get_majorticklocs() if low <= tick <= high])
    labels = axes.xaxis.get_major_formatter().format_ticks(list(ticks))
    centres = axes.get_xaxis_transform().transform(np.c_[ticks, ticks])[:, 0] / DPI
    widths = np.array([text_width(f" {label} ", SMALL) for label in labels])
    kept = np.argsort(centres)
    while (np.diff(centres[kept]) < (widths[kept][1:] + widths[kept][:-1]) / 2).any():
        kept = kept[::-2][::-1]
    if len(kept) < len(ticks):
        axes.set_xticks(ticks[kept], [labels[tick] for tick in kept])
