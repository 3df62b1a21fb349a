"""Labels in figures: what the bundled font can draw, how wide it is, and how to shorten it."""

import unicodedata
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags

from wordlab.report.figures.style import POINTS_PER_INCH


@cache
def _font() -> FT2Font:
    # Only the font that ships with matplotlib, so a figure's bytes do not depend on the machine's fonts.
    font = FT2Font(str(Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf"))
    font.set_size(1, POINTS_PER_INCH * 100)
    return font


@cache
def _drawable(character: str) -> bool:
    right_to_left = unicodedata.bidirectional(character) in {"R", "AL"}
    return not right_to_left and _font().get_char_index(ord(character)) != 0


@cache
def _advance(character: str) -> float:
    """Width as a share of the font size. Korean and Chinese characters are square."""
    if not _drawable(character):
        return 1.0
    return _font().load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100


def drawable(text: str) -> bool:
    return all(map(_drawable, text))


def text_width(text: str, size: float) -> float:
    """In inches. Adding up advances is many times quicker than having matplotlib lay the text out."""
    return sum(map(_advance, text)) * size / POINTS_PER_INCH


def shorten(value: object, size: float, room: float) -> str:
    """One printable line at most `room` inches wide. Long labels lose their middle: ends tell them apart."""
    text = "".join(c if c.isprintable() else " " for c in str(value))
    if len(text) > 200:
        text = text[:100] + text[-100:]
    shown, keep = text, len(text)
    while keep > 2 and text_width(shown, size) > room:
        keep -= 1
        shown = f"{text[: keep - keep // 2]}…{text[len(text) - keep // 2 :]}"
    return shown
