"""The figure of `wordlab try`: variants of a study, each against the present setting."""

from collections.abc import Sequence
from pathlib import Path

from wordlab.report.figures.rows import named_rows
from wordlab.report.figures.style import GUIDE, MOST_ROWS, SMALL, SPACE, Legend, Subject, look
from wordlab.report.wording import decimal, lower_is_better
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.rounding import places_for

SUFFIXES = (".png", ".svg", ".pdf")
LABEL_ROOM = 5.0  # inches: a variant may name several settings

Trial = tuple[str, float, float | None, float | None]


def check_figure_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise WordlabError(f"{path} is not the name of a figure. Give a file name that ends in .png, .svg or .pdf.")


def save_trials(rows: Sequence[Trial], metric_name: str, path: Path) -> None:
    """Each row is a label, its change in the metric, and that change's 95% interval. The best comes first."""
    check_figure_path(path)
    from wordlab.report.figures.canvas import Canvas, our_settings

    lower = lower_is_better(metric_name)
    ranked = sorted((row for row in rows if row[1] == row[1]), key=lambda row: row[1], reverse=not lower)
    if not ranked:
        raise WordlabError(f"No variant has a score, so there is nothing to draw in {path}.")
    remark = "best first" if len(ranked) <= MOST_ROWS else f"the best {MOST_ROWS} of {len(ranked):,}"
    ranked = ranked[:MOST_ROWS]
    subject = Subject("", metric_name, lower_is_better=lower)
    legend: Legend = [("variant, with its 95% interval", look(0)), ("present setting", GUIDE)]
    largest = max(abs(change) for _, change, *_ in ranked)
    places = 0 if largest >= 1000 else places_for(largest, 3, 2)
    with our_settings():
        canvas = Canvas(subject)
        labels = [label for label, *_ in ranked]
        axes = named_rows(
            canvas, "Variants tried", remark, labels, f"change in {subject.scale}", legend, name_room=LABEL_ROOM
        )
        axes.axvline(0, **GUIDE)
        for y, (_, change, low, high) in enumerate(ranked):
            low, high = (change if end is None or end != end else end for end in (low, high))
            axes.plot([low, change, high], [y] * 3, markevery=[1], **look(0))
            value = "+" * (change > 0) + decimal(change, places).replace("-", "−")
            axes.text(1, y, SPACE + value, transform=axes.get_yaxis_transform(), size=SMALL, va="center_baseline")
        if canvas.needs_viewer_fonts and path.suffix.lower() != ".svg":
            raise WordlabError(f"The figures' font lacks a letter of these labels. Ask for {path.with_suffix('.svg')}.")
        content = canvas.encode(path.suffix.lower())
    with atomic(path) as partial:
        partial.write_bytes(content)
