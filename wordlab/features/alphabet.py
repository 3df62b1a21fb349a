"""Lower-casing, accent stripping and token boundaries, as one table look-up for each character."""

import threading
from functools import cache

import numpy as np
from numba import int64, uint64

from wordlab.features.intrinsics import PADDING, kernel, load8, store8
from wordlab.features.strings import Strings, offsets_of_lengths
from wordlab.features.tokenizers import PATTERNS, normalise, settle_sigmas

WHITE_SPACE = 0xFF  # no byte of UTF-8; for `char` tokens it comes before each white space character
_CODE_POINTS = 0x110000
_LONGEST = 64  # bytes that one character can become, with padding; U+FDFA becomes 36
_UNKNOWN, _NO_ROOM, _SIGMA_MET = -1, -2, -3


class Alphabet:
    """Rewrites texts so that spaces alone part their tokens, and a space ends each text.

    Python's own string methods say what a character becomes, the first time it is met. So the result is
    Python's for every version of Unicode, and nobody waits for a table of a million characters.
    """

    def __init__(self, tokens: str, lowercase: bool, strip_accents: str | None) -> None:
        self._pattern = PATTERNS.get(tokens)
        self._case = lowercase, strip_accents
        self._entries = np.zeros(_CODE_POINTS, np.int32)  # start in `_pool` << 8 | size; 0 while unknown
        self._met = np.zeros(_CODE_POINTS, np.bool_)
        self._pool = np.empty(5 * _CODE_POINTS, np.uint8)
        self._used = 1
        self._lock = threading.Lock()
        self._learn(list(range(128)))
        if lowercase:
            self._entries[ord("Σ")] = _SIGMA_MET

    def rewrite(self, texts: Strings | list[str]) -> Strings:
        data, offsets = (texts.data, texts.offsets) if isinstance(texts, Strings) else _code_points(texts)
        room = 3 * int(offsets[-1]) + len(texts) + _LONGEST
        out_offsets = np.zeros(len(texts) + 1, np.int64)
        while True:
            out = np.empty(room, np.uint8)
            size = _rewrite(data, offsets, self._entries, self._pool, self._met, out, out_offsets)
            if size >= 0:
                return Strings(out[: size + PADDING], out_offsets)
            if size == _NO_ROOM:
                room *= 4
            elif size == _SIGMA_MET:
                plain = texts.to_list() if isinstance(texts, Strings) else texts
                return self.rewrite([settle_sigmas(text) if "Σ" in text else text for text in plain])
            else:
                with self._lock:
                    met = np.flatnonzero(self._met)
                    self._learn(met[self._entries[met] == 0].tolist())

    def _learn(self, code_points: list[int]) -> None:
        parts = [b"".join(map(self._spell, normalise(chr(code), *self._case))) for code in code_points]
        sizes = np.array([len(part) for part in parts], np.int64)
        end = self._used + int(sizes.sum())
        # The pool first: other threads are reading, and an entry must not point at unwritten bytes.
        self._pool[self._used : end] = np.frombuffer(b"".join(parts), np.uint8)
        self._entries[code_points] = (self._used + sizes.cumsum() - sizes) << 8 | sizes
        self._used = end

    def _spell(self, char: str) -> bytes:
        plain = char.encode("utf-8", "surrogatepass")
        if self._pattern is None:
            return bytes([WHITE_SPACE]) + plain if char.isspace() else plain
        if self._pattern.fullmatch(char + char):
            return plain
        return b" " + plain + b" " if self._pattern.fullmatch(char) else b" "


alphabet = cache(Alphabet)


def _code_points(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    # Python has to hold its lock to encode, and UTF-32 takes a quarter of UTF-8's time on Korean.
    return np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32), offsets_of_lengths(texts)


@kernel
def _rewrite(
    data: np.ndarray,
    offsets: np.ndarray,
    entries: np.ndarray,
    pool: np.ndarray,
    met: np.ndarray,
    out: np.ndarray,
    out_offsets: np.ndarray,
) -> int:
    """Rewrite UTF-8 bytes or whole code points. Returns the size written, or why it must be called again."""
    size, unknown = 0, False
    for row in range(len(offsets) - 1):
        at, end = offsets[row], offsets[row + 1]
        while at < end:
            if size + _LONGEST > len(out):
                return _NO_ROOM
            code = int64(data[uint64(at)])
            if code < 0x80 or data.itemsize == 4:
                at += 1
            else:
                word = load8(data, at)
                second, third, fourth = (word >> 8) & 0x3F, (word >> 16) & 0x3F, (word >> 24) & 0x3F
                if code < 0xE0:
                    code = (code & 0x1F) << 6 | second
                    at += 2
                elif code < 0xF0:
                    code = (code & 0x0F) << 12 | second << 6 | third
                    at += 3
                else:
                    code = min((code & 0x07) << 18 | second << 12 | third << 6 | fourth, _CODE_POINTS - 1)
                    at += 4
            entry = entries[uint64(code)]
            if entry <= 0:
                if entry < 0:
                    return _SIGMA_MET
                met[uint64(code)] = unknown = True
            store8(out, size, load8(pool, entry >> 8))
            done = 8
            while done < entry & 0xFF:
                store8(out, size + done, load8(pool, (entry >> 8) + done))
                done += 8
            size += entry & 0xFF
        if size + PADDING >= len(out):
            return _NO_ROOM
        out[size] = 32
        size += 1
        out_offsets[row + 1] = size
    return _UNKNOWN if unknown else size
