"""The lines of `search.grid`, and the candidates that each stands for."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from wordlab.model.candidate import Candidate
from wordlab.params.messages import ParamError, Place, validate_nested

Line = dict[str, list[Any]]

# `C: [0.3x, 2x]` is so many times the value under `model`, which therefore still moves every candidate.
_SCALABLE = ("C", "alpha")
_MULTIPLE = re.compile(r"(\d+\.?\d*(?:e-?\d+)?|\.\d+)x")


def _factor(key: str, value: Any) -> float | None:
    match = _MULTIPLE.fullmatch(value) if key in _SCALABLE and isinstance(value, str) else None
    return float(match[1]) if match else None


def follows_model(line: Line, key: str) -> bool:
    """Whether the value of `key` under `model` reaches any of the line's candidates."""
    return key not in line or any(_factor(key, value) is not None for value in line[key])


def line_candidates(line: Line, model: dict[str, Any], place: Place) -> Iterator[Candidate]:
    """`model` with each combination of the line's values laid over it."""
    for key in (key for key, values in line.items() if not values):
        raise ParamError((*place, key), "The list is empty. Give at least one value, or remove the key.")
    for values in product(*line.values()):
        settings = dict(zip(line, values, strict=True))
        for key, value in settings.items():
            if (factor := _factor(key, value)) is not None:
                settings[key] = float(f"{factor * model[key]:.12g}")  # 0.1 times 0.3 is 0.03, as people would write it
        yield validate_nested(Candidate, model | settings, place)
