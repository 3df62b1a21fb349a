"""Each text's set of words, for finding copies. It reads no view, so a study's tokeniser never moves its folds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_matrix

from wordlab.runtime.workers import threads

# In a longer text, a date or a label such as "Ref" is too small a part to matter.
SHORT_TEXT = 1000

# Arrow reads these patterns, in linear time. A "#" in front marks what is left as a one-off token.
_MONTH = (
    r"(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?"
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
_LABEL = r"ref|reference|id|no|nr|number|ticket|case|order|code|rt|via|cc|sent|posted|on|at"
_REWRITES = [
    (r"(?:https?://|www\.)([!-~]+)", r" @\1 "),
    (r"(?i)\b(\d\d?)\.? (?:de )?\pL+\.?,? (?:de )?((?:19|20)\d\d)\b", r"#\1 #\2"),  # a date in any language
    (rf"(?i)\b(?:{_MONTH})\.? (\d+)(?:st|nd|rd|th)?\b|\b(\d\d?)(?:st|nd|rd|th)? (?:of )?(?:{_MONTH})\b", r"#\1\2"),
    (r"(?i)(\d[\d:.]*)(?: ?(?:[ap]m|utc|gmt)\b|[年月日号时時点分년월일])", r" #\1 "),
    (r"\b(?i:ref|reference|id|code)\b[:.#]* ?([A-Z]{4,})\b", r"#\1"),
    (rf"(?i)\b(?:(?:{_LABEL}|{_WEEKDAY})\b[:.,]? ?)+([#@]|[a-z-]*\d[\d:./-]\d)", r" \1"),
    (r"[^\P{P}#@:./_'’-]+", " "),
]
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_EDGE_PUNCTUATION = r"^[^\P{P}#@]+|\pP+$"
# A handle, an address, a link, or a number that is marked or has three digits.
_ONE_OFF = r"@.|://|^#\p{Nd}+$|^\PL*(?:\p{Nd}\PL*){3}$"
# Letters with digits may be a word, such as "mp3". Only their rarity makes them a one-off.
_CODE = r"^#|\pL.*\p{Nd}|\p{Nd}.*\pL"


@dataclass
class WordSets:
    matrix: csr_matrix  # texts by words, in the words' sorted order
    one_off: np.ndarray  # for each word, whether its form shows it to be a one-off token
    code: np.ndarray  # whether it is one if it is also rare
    words: pa.Array

    @classmethod
    def of(cls, batches: Iterable[pa.Array]) -> Self:
        parts = list(threads(lambda texts: _words(_prepared(texts.fill_null(""))), batches))
        words = pc.unique(pa.chunked_array([local_words for _, local_words in parts]))
        words = words.take(pc.sort_indices(words))
        renumbered = pc.index_in(pa.concat_arrays([local_words for _, local_words in parts]), words).to_numpy()
        starts = np.cumsum([0, *(len(local_words) for _, local_words in parts)])
        columns = np.concatenate(
            [renumbered[start + part.indices] for (part, _), start in zip(parts, starts, strict=False)]
        )
        ends = np.cumsum(np.concatenate([[0], *(np.diff(part.indptr) for part, _ in parts)]))
        matrix = csr_matrix((np.ones(len(columns), bool), columns, ends), (len(ends) - 1, len(words)))
        matrix.sum_duplicates()
        if len(words) and not words[0].as_py():  # what is left of bare punctuation
            matrix, words = matrix[:, 1:], words[1:]
        return cls(matrix, _matches(words, _ONE_OFF), _matches(words, _CODE), words)

    def take(self, rows: np.ndarray) -> "WordSets":
        """What `of` would give for these texts alone."""
        matrix = self.matrix[rows]
        used = np.flatnonzero(matrix.getnnz(axis=0))
        return WordSets(matrix[:, used], self.one_off[used], self.code[used], self.words.take(used))


def _matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def _prepared(texts: pa.Array) -> pa.Array:
    """The texts, rewritten so that white space alone divides their words."""
    for dash in ("--", "—"):
        texts = pc.replace_substring(texts, dash, " ")
    is_short = pc.less(pc.utf8_length(texts), SHORT_TEXT)
    short = original = texts.filter(is_short)
    for pattern, replacement in _REWRITES:
        short = pc.replace_substring_regex(short, pattern, replacement)
    # A text of punctuation alone, such as ":-(", stands as one word.
    wordless = pc.match_substring_regex(original, r"^\s*\pP[\pP\s]*$")
    as_one_word = pc.replace_substring_regex(original.filter(wordless), r"\s*(\pP)\s*", r"x\1x")
    texts = pc.replace_with_mask(texts, is_short, pc.replace_with_mask(short, wordless, as_one_word))

    is_unspaced = pc.match_substring_regex(texts, _UNSPACED_RUN.pattern)
    paired = [_UNSPACED_RUN.sub(_character_pairs, text) for text in texts.filter(is_unspaced).to_pylist()]
    return pc.replace_with_mask(texts, is_unspaced, pa.array(paired, texts.type))


def _character_pairs(match: re.Match[str]) -> str:
    """In a script without spaces, neighbouring characters stand for words."""
    run = match[0]
    return f" {' '.join(map(str.__add__, run, run[1:])) or run} "


def _words(texts: pa.Array) -> tuple[csr_matrix, pa.Array]:
    """Texts by words, and the words. Case and punctuation go last, so two columns may hold one word."""
    pieces = pc.utf8_split_whitespace(texts)
    encoded = pc.dictionary_encode(pieces.flatten())
    columns = encoded.indices.to_numpy(zero_copy_only=False, writable=True)
    layout = (np.ones(len(columns), bool), columns, np.array(pieces.offsets))
    matrix = csr_matrix(layout, (len(texts), len(encoded.dictionary)))
    matrix.sum_duplicates()
    return matrix, pc.replace_substring_regex(pc.utf8_lower(encoded.dictionary), _EDGE_PUNCTUATION, "")
