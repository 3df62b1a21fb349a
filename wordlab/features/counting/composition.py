"""Finds the few texts in which Unicode's normal form (NFC) may join or reorder characters.

Python's own test gives up on most Hindi, Bengali and Tamil, and to normalise a text takes longer than to count it.
So each character has some traits, and two neighbours' traits say whether they may clash. A false alarm only costs time.
"""

import re
import unicodedata
from functools import cache

import numpy as np
import regex

from wordlab.features.counting.utf8 import CODE_POINTS
from wordlab.features.folding import JOINS_BACK, is_shape
from wordlab.features.scripts import IGNORED
from wordlab.runtime.compiled import kernel

# Traits are two halves: how a character starts, and how it ends. Each is a combining class, by which marks are put
# in order, and some flags. A flag that ends one character and starts the next is a clash.
_HALF = 16
_CLASS = 0xFF
_PAIR = 1 << 8  # ends the first, and starts the second, of two that become one character
_ACROSS = 1 << 9  # ends every mark, and starts those that can join a letter across another mark
_ANY = 1 << 10  # ends every character, and starts those that always need a look
_FLAGS = _PAIR | _ACROSS | _ANY
START_OF_TEXT = _ANY << _HALF

_ACCENTS = slice(0x300, 0x370)  # those of the scripts that have case, where folding decides what they join
_WITH_TRAITS = 0x20000  # later planes hold nothing that joins, and of ignored characters only the following
_TAGS_AND_SELECTORS = slice(0xE0000, 0xE1000)


@kernel(inline="always")
def may_clash(before: int, after: int) -> bool:
    """Given the traits of two neighbours."""
    ending = before >> _HALF
    return (ending & after & _FLAGS != 0) | (after & _CLASS < ending & _CLASS)


@cache
def character_traits() -> np.ndarray:
    """For every code point."""
    characters = np.arange(_WITH_TRAITS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    classes = np.zeros(CODE_POINTS, np.int32)
    classes[:_WITH_TRAITS] = np.fromiter(map(unicodedata.combining, characters), np.int32, _WITH_TRAITS)
    starts, ends = np.full(CODE_POINTS, _CLASS, np.int32), classes | _ANY  # a letter may follow any class
    marks = np.flatnonzero(classes)
    starts[marks] = classes[marks]
    ends[marks] |= _ACROSS

    composites = list(filter(unicodedata.decomposition, characters))
    for char in composites:
        parts = unicodedata.decomposition(char).split()
        if len(parts) == 2 and not parts[0].startswith("<") and unicodedata.is_normalized("NFC", char):
            first, second = (int(part, 16) for part in parts)
            ends[first] |= _PAIR
            starts[second] |= _PAIR | _ACROSS if classes[second] else _PAIR
    for char in composites:  # each behaves as its parts do
        apart = unicodedata.normalize("NFKD" if is_shape(char) else "NFD", char)
        ends[ord(char)] |= ends[ord(apart[-1])] | ends[ord(apart[0])] & _PAIR
        if starts[ord(apart[0])] != _CLASS:
            starts[ord(char)] |= _ANY

    for ignored in ([*map(ord, regex.findall(IGNORED, characters, regex.V1))], _TAGS_AND_SELECTORS):
        ends[ignored] = _CLASS | _FLAGS  # once it is gone, anything may meet
    for joining in ([*map(ord, re.findall(JOINS_BACK, characters))], _ACCENTS):
        starts[joining] |= _ANY
    return ends << _HALF | starts
