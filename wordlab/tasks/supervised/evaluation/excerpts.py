"""A text cut to a readable length, with each word's push towards a wrong answer."""

import numpy as np

from wordlab.model.text_model import TextModel
from wordlab.runtime.rounding import places_for

EXCERPT = 1200  # characters
EXCERPTS_TRIED = 20

Shading = list[list[float]]  # the start, end and push of each word


def excerpt(text: str, start: int = 0, length: int = EXCERPT) -> str:
    end = start + length
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def shaded(model: TextModel, cells: dict[str, str], label: str | None, sign: int) -> tuple[str, Shading]:
    """A row's text, and how each word pushed towards `label`, or away from it if `sign` is -1."""
    text = cells["text"]
    if len(text) > EXCERPT:
        text = excerpt(text) if label is None else _most_pushing(model, cells, label, sign)
    words = model.explain(cells | {"text": text}, label).words
    places = places_for(max((abs(push) for *_, push in words), default=0), 4)
    return text, [[start, end, round(sign * push, places)] for _, start, end, push in words if end and push]


def _most_pushing(model: TextModel, cells: dict[str, str], label: str, sign: int) -> str:
    text = cells["text"]
    tried = min(-(-len(text) // EXCERPT), EXCERPTS_TRIED)
    excerpts = [excerpt(text, int(start)) for start in np.linspace(0, len(text) - EXCERPT, tried)]
    probabilities = model.predict_proba({name: [cell] * tried for name, cell in cells.items()} | {"text": excerpts})
    return excerpts[int((sign * probabilities[:, model.classes.index(label)]).argmax())]
