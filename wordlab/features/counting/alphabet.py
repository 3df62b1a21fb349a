"""Case, accents and token boundaries, as one table look-up for each character."""

import threading
from functools import cache

import numpy as np
from numba import int64, uint64

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.composition import START_OF_TEXT, character_traits, may_clash
from wordlab.features.counting.utf8 import (
    APOSTROPHE_TAG,
    CODE_POINTS,
    MARK_TAG,
    SPACE,
    UNSPACED_TAG,
    WHITE_SPACE_TAG,
    characters_of,
    read_character,
)
from wordlab.features.folding import UnicodeNormalizer
from wordlab.features.normalizer import Normalizer
from wordlab.features.strings import Strings
from wordlab.features.tokenizers.rules import Role, TokenRule
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING, load8, store8

_LONGEST = 64  # bytes that one character can become, with padding; U+FDFA becomes 36
# An entry of the table is where a character's bytes start in the pool, then how many they are. It is 0 while unknown.
_SIZE_BITS = 8
_SIZE_MASK = (1 << _SIZE_BITS) - 1
_UNKNOWN, _NO_ROOM, _SIGMA_MET = -1, -2, -3
_TAGS = {Role.WHITE_SPACE: WHITE_SPACE_TAG, Role.MARK: MARK_TAG, Role.UNSPACED: UNSPACED_TAG}


class Alphabet:
    """Rewrites texts so that spaces part their tokens, a space ends each text, and tags show what is left to decide.

    The plain Python rules say what a character becomes, the first time it is met. So the result is
    Python's for every version of Unicode, and nobody waits for a table of a million characters.
    """

    def __init__(self, rule: TokenRule, normalizer: Normalizer) -> None:
        self._rule, self._normalizer = rule, normalizer
        self._composes = isinstance(normalizer, UnicodeNormalizer)
        self._entries = np.zeros(CODE_POINTS, np.int32)
        self._met = np.zeros(CODE_POINTS, np.bool_)
        self._pool = np.empty(7 * CODE_POINTS, np.uint8)  # a sign of four bytes gets two spaces
        self._used = 1
        self._lock = threading.Lock()
        self._learn(list(range(128)))
        if normalizer.lowercase and not self._composes:
            self._entries[ord("Σ")] = _SIGMA_MET

    def rewrite(self, texts: Strings | list[str]) -> Strings:
        rewritten, unsettled = self._look_up(texts)
        if not len(unsettled):
            return rewritten
        # Python sees to the texts in which neighbours matter, and these take the place of the first try.
        if isinstance(texts, Strings):
            chosen = Spans.of(texts, unsettled).gather().to_list()
        else:
            chosen = [texts[row] for row in unsettled]
        settled, _ = self._look_up([self._normalizer.settle(text) for text in chosen])
        rows = np.arange(len(texts))
        rows[unsettled] = len(texts) + np.arange(len(unsettled))
        return Spans.of(Strings.joined([rewritten, settled]), rows).gather()

    def _look_up(self, texts: Strings | list[str]) -> tuple[Strings, np.ndarray]:
        """The texts rewritten a character at a time, and the numbers of those for which that may not be right."""
        data, offsets = characters_of(texts)
        traits = character_traits() if self._composes and data.max(initial=0) >= 0x80 else None
        room = 3 * int(offsets[-1]) + len(texts) + _LONGEST
        out_offsets, unsettled = np.zeros(len(texts) + 1, np.int64), np.zeros(len(texts), np.bool_)
        while True:
            out = np.empty(room, np.uint8)
            size = _rewrite(data, offsets, self._entries, self._pool, self._met, traits, out, out_offsets, unsettled)
            if size >= 0:
                return Strings(out[: size + PADDING], out_offsets), np.flatnonzero(unsettled)
            if size == _NO_ROOM:
                room *= 4
            elif size == _SIGMA_MET:
                plain = texts.to_list() if isinstance(texts, Strings) else texts
                return self._look_up([self._normalizer.settle(text) for text in plain])
            else:
                with self._lock:
                    # Other threads go on marking characters, and NumPy can crash if they do so while it lists them.
                    met = np.flatnonzero(self._met.copy())
                    self._learn(met[self._entries[met] == 0].tolist())

    def _learn(self, code_points: list[int]) -> None:
        parts = [b"".join(map(self._spell, self._normalizer.each_character(chr(code)))) for code in code_points]
        sizes = np.array([len(part) for part in parts], np.int64)
        starts, end = self._used + sizes.cumsum() - sizes, self._used + int(sizes.sum())
        # The pool first: other threads are reading, and an entry must not point at unwritten bytes.
        self._pool[self._used : end] = np.frombuffer(b"".join(parts), np.uint8)
        self._entries[code_points] = starts << _SIZE_BITS | sizes
        self._used = end

    def _spell(self, char: str) -> bytes:
        plain = char.encode("utf-8", "surrogatepass")
        match self._rule.role(char):
            case Role.LETTER:
                return plain
            case Role.BREAK:
                return b" "
            case Role.ALONE:
                return b" " + plain + b" "
            case Role.APOSTROPHE:
                return bytes([APOSTROPHE_TAG])
            case role:
                return bytes([_TAGS[role]]) + plain


alphabet = cache(Alphabet)


@kernel(_nrt=False)  # it allocates nothing, and numba would count references to `data` at every character
def _rewrite(
    data: np.ndarray,
    offsets: np.ndarray,
    entries: np.ndarray,
    pool: np.ndarray,
    met: np.ndarray,
    traits: np.ndarray | None,
    out: np.ndarray,
    out_offsets: np.ndarray,
    unsettled: np.ndarray,
) -> int:
    """Returns the size written, or why it must be called again. numba compiles it apart for `traits` of None."""
    size, unknown = 0, False
    for row in range(len(offsets) - 1):
        at, end = offsets[row], offsets[row + 1]
        before, clash = START_OF_TEXT, False
        while at < end:
            if size + _LONGEST > len(out):
                return _NO_ROOM
            code, at = read_character(data, at)
            if traits is not None:
                own = int64(traits[uint64(code)])
                clash |= may_clash(before, own)
                before = own
            entry = entries[uint64(code)]
            if entry <= 0:
                if entry < 0:
                    return _SIGMA_MET
                met[uint64(code)] = unknown = True
            start, length = entry >> _SIZE_BITS, entry & _SIZE_MASK
            store8(out, size, load8(pool, start))  # too many bytes do no harm: the next character's go over them
            done = 8
            while done < length:
                store8(out, size + done, load8(pool, start + done))
                done += 8
            size += length
        if size + PADDING >= len(out):
            return _NO_ROOM
        out[size] = SPACE
        size += 1
        out_offsets[row + 1], unsettled[row] = size, clash
    return _UNKNOWN if unknown else size
