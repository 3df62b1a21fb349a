"""Cut a text into pieces, each with how strongly it pushed a prediction."""

import json
import math
from itertools import pairwise
from typing import NamedTuple

LEVELS = 4
FAINTEST = 0.05


class Piece(NamedTuple):
    text: str
    weight: float
    level: int  # from -LEVELS to LEVELS; 0 is left unshaded


def shade(text: str, shading: str | None) -> list[Piece]:
    """`shading` is JSON, [[start, end, weight], ...]. Where spans overlap, their weights add up."""
    steps = dict.fromkeys([0, len(text)], 0.0)
    for start, end, weight in json.loads(shading or "[]"):
        for edge, step in ((start, weight), (end, -weight)):
            edge = min(max(edge, 0), len(text))
            steps[edge] = steps.get(edge, 0.0) + step
    stretches, weight = [], 0.0
    for start, end in pairwise(sorted(steps)):
        weight += steps[start]
        stretches.append((text[start:end], round(weight, 9)))
    strongest = max((abs(weight) for _, weight in stretches), default=0.0) or 1.0
    return [Piece(part, weight, _level(weight / strongest)) for part, weight in stretches]


def _level(share: float) -> int:
    return 0 if abs(share) < FAINTEST else int(math.copysign(math.ceil(abs(share) * LEVELS), share))
