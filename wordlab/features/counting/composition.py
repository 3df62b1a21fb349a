"""Finds the few texts in which Unicode's normal form (NFC) may join or reorder characters.

Python's own test gives up on most Hindi, Bengali and Tamil, and to normalise a text takes longer than to count it.
"""

import re
import unicodedata
from functools import cache

import numpy as np
import regex
from numba import uint64

from wordlab.features.counting.utf8 import CODE_POINTS, read_character
from wordlab.features.folding import JOINS_BACK, is_shape
from wordlab.features.scripts import IGNORED
from wordlab.runtime.compiled import kernel

# A character's traits: its combining class, by which marks are put in order, and three flags.
_CLASS_MASK = 0xFF
_FIRST, _SECOND = 1 << 8, 1 << 9  # of a pair that becomes one character
_ALWAYS = 1 << 10  # the text goes to Python, whatever stands before
_ACCENTS = slice(0x300, 0x370)  # those of the scripts that have case, where folding decides what they join
_WITH_TRAITS = 0x20000  # later planes hold nothing that joins, and of ignored characters only the following
_TAGS_AND_SELECTORS = slice(0xE0000, 0xE1000)


def needs_composing(data: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each text of `utf8.characters_of`, False if its characters can be folded one by one."""
    unsettled = np.zeros(len(offsets) - 1, np.bool_)
    if data.max(initial=0) >= 0x80:
        _find_unsettled(data, offsets, _traits(), unsettled)
    return unsettled


@cache
def _traits() -> np.ndarray:
    early = np.arange(_WITH_TRAITS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    traits = np.zeros(CODE_POINTS, np.uint16)
    traits[:_WITH_TRAITS] = np.fromiter(map(unicodedata.combining, early), np.uint16, _WITH_TRAITS)

    composites = list(filter(unicodedata.decomposition, early))
    for char in composites:
        parts = unicodedata.decomposition(char).split()
        if len(parts) == 2 and not parts[0].startswith("<") and unicodedata.is_normalized("NFC", char):
            traits[int(parts[0], 16)] |= _FIRST
            traits[int(parts[1], 16)] |= _SECOND
    for char in composites:  # each behaves as its parts do
        parts = unicodedata.normalize("NFKD" if is_shape(char) else "NFD", char)
        own = [int(traits[ord(part)]) for part in parts]
        traits[ord(char)] |= own[-1] & _CLASS_MASK | _FIRST * any(each & _FIRST for each in own)
        if own[0] & (_CLASS_MASK | _SECOND):
            traits[ord(char)] |= _ALWAYS

    for ignored in regex.findall(IGNORED, early, regex.V1):  # once it is gone, anything may meet
        traits[ord(ignored)] = _CLASS_MASK | _FIRST
    traits[_TAGS_AND_SELECTORS] = _CLASS_MASK | _FIRST
    traits[[ord(char) for char in re.findall(JOINS_BACK, early)]] = traits[_ACCENTS] = _ALWAYS
    return traits


@kernel
def _find_unsettled(data: np.ndarray, offsets: np.ndarray, traits: np.ndarray, unsettled: np.ndarray) -> None:
    for row in range(len(offsets) - 1):
        at, end = offsets[row], offsets[row + 1]
        class_before, may_join, suspect = 0, False, False
        while at < end:
            code, at = read_character(data, at)
            own = np.int64(traits[uint64(code)])
            own_class = own & _CLASS_MASK
            is_mark = own_class != 0
            out_of_order = is_mark & (own_class < class_before)
            suspect |= out_of_order | (may_join & (own & _SECOND != 0)) | (own & _ALWAYS != 0)
            may_join = (own & _FIRST != 0) | (may_join & is_mark)  # a letter can join a mark across other marks
            class_before = own_class
        unsettled[row] = suspect
