"""A tokeniser as a table that formulas can look up. Found by trying our own, so the two cannot drift apart."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from wordlab.features.views import count_view
from wordlab.params.features import Tokens, View

BREAK, JOIN, ALONE = 0, 1, 2  # what a character does between two words
LAST_LETTER = 0x3FFFF  # Unicode's later planes hold no letter, digit or space
SURROGATES = slice(0xD800, 0xE000)
EMOJI = 0x1F600


@dataclass
class SheetAlphabet:
    starts: list[int]  # each run of code points that behave alike
    roles: list[int]
    shortest: int  # the length of the shortest token kept
    emoji_role: int


@cache
def alphabet_of(tokens: Tokens) -> SheetAlphabet:
    points = np.delete(np.arange(LAST_LETTER + 1), SURROGATES)
    pieces = _token_counts([f"aaaa{chr(point)}aaaa" for point in points.tolist()], tokens)
    roles = np.select([pieces == 1, pieces == 2], [JOIN, BREAK], ALONE)
    changes = np.diff(roles, prepend=-1) != 0
    shortest = 1 + int(np.argmax(_token_counts(["a" * size for size in range(1, 5)], tokens)))
    emoji_role = int(roles[np.searchsorted(points, EMOJI)])
    return SheetAlphabet(points[changes].tolist(), roles[changes].tolist(), shortest, emoji_role)


def _token_counts(texts: list[str], tokens: Tokens) -> np.ndarray:
    counts = count_view([pa.array(texts, pa.large_string())], View(tokens=tokens, lowercase=False))
    return np.asarray(counts.matrix.sum(axis=1)).ravel()
