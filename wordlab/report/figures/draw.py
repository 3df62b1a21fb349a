"""Turn tables into figures. Each is kept by what made it, and matplotlib is loaded only to draw a new one."""

import inspect
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from wordlab.report.figures.catalogue import Drawing, drawings
from wordlab.report.figures.style import SMALL, Subject
from wordlab.report.wording import display_names
from wordlab.runtime import memo, rounding
from wordlab.runtime.helper_processes import Map

LIBRARIES = ("matplotlib", "pillow", "numpy", "pandas")


def draw_figures(
    tables: Mapping[str, pd.DataFrame], subject: Subject, folder: Path, spread: Map = map
) -> dict[str, Path]:
    """Write the figure of each table that has one. Returns their paths, by the table's name.

    `spread` may share the drawing among other processes.
    """
    drawing_of = {name: drawing for name, drawing in drawings().items() if name in tables and len(tables[name])}
    shared = memo.key(subject, display_names(), *map(version, LIBRARIES), *_shared_code())
    keys = {name: memo.key(shared, *_own_code(drawing_of[name]), *_content(tables[name])) for name in drawing_of}
    figures = {name: content for name in drawing_of if (content := memo.get(keys[name]))}
    new = [name for name in drawing_of if name not in figures]
    drawn = spread(partial(draw_figure, subject=subject, suffix=".png"), new, [tables[name] for name in new])
    for name, (_, content) in zip(new, drawn, strict=True):
        figures[name] = content
        memo.put(keys[name], content)
    paths = {}
    for name, content in figures.items():
        paths[name] = folder / (f"{name}.png" if content.startswith(b"\x89PNG") else f"{name}.svg")
        paths[name].write_bytes(content)
    return paths


def draw_figure(name: str, table: pd.DataFrame, subject: Subject, suffix: str) -> tuple[str, bytes]:
    """The ending and the content of one figure's file. It is .svg if a label is in a script that our font lacks."""
    from wordlab.report.figures.canvas import Canvas, our_settings

    with our_settings():
        canvas = Canvas(subject)
        drawings()[name](canvas, table)
        suffix = ".svg" if canvas.needs_viewer_fonts else suffix
        return suffix, canvas.encode(suffix)


def load_matplotlib() -> None:
    """Do what makes a process's first figure slow: the imports, and opening the fonts."""
    from wordlab.report.figures.canvas import Canvas, our_settings

    with our_settings():
        Canvas.text_width("a", SMALL)


def _content(table: pd.DataFrame) -> tuple[object, object]:
    return list(table.dtypes.astype(str).items()), pd.util.hash_pandas_object(table, index=False).to_numpy()


def _shared_code() -> list[bytes]:
    here = Path(__file__).parent
    return [
        path.read_bytes() for path in (*sorted(here.glob("*.py")), here.parent / "wording.py", Path(rounding.__file__))
    ]


def _own_code(drawing: Drawing) -> tuple[str, bytes]:
    """A plug-in's drawing lives in a file of its own."""
    return drawing.__qualname__, Path(inspect.getfile(drawing)).read_bytes()
