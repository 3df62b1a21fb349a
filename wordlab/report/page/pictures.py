"""A study's figures, as they are embedded in the page."""

import base64
import struct
from pathlib import Path
from typing import NamedTuple

from wordlab.report.figures.style import DPI, POINTS_PER_INCH
from wordlab.report.results import Results

# Figures are drawn at 10 points, so at this scale their text is about the size of the page's.
PIXELS_PER_INCH = 100


class Picture(NamedTuple):
    """An image as a data URI, with its size on the page in pixels."""

    uri: str
    width: int
    height: int


def picture(study: Results, name: str) -> Picture | None:
    """The study's figure of this name, if it has one."""
    files = (study.paths.results / f"{name}{suffix}" for suffix in (".png", ".svg"))
    return next((read_picture(file) for file in files if file.exists()), None)


def read_picture(file: Path) -> Picture:
    content = file.read_bytes()
    if file.suffix == ".png":
        return _embed("png", content, [pixels / DPI for pixels in struct.unpack(">II", content[16:24])])
    points = content.split(b'viewBox="0 0 ', 1)[1].split(b'"', 1)[0].split()
    return _embed("svg+xml", content, [float(side) / POINTS_PER_INCH for side in points])


def _embed(kind: str, content: bytes, inches: list[float]) -> Picture:
    width, height = (round(side * PIXELS_PER_INCH) for side in inches)
    return Picture(f"data:image/{kind};base64,{base64.b64encode(content).decode()}", width, height)
