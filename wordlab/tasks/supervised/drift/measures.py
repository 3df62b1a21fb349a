"""What is measured on training rows and on new rows alike."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from wordlab.metrics.target_kinds import TargetKind
from wordlab.tasks.supervised.splits.word_sets import WordSets

OPENING = 10_000  # the characters of a text that are read; more would cost time and show nothing new


@dataclass
class Words:
    """Without numbers, dates, links and codes, which are new every month."""

    matrix: csr_matrix  # texts by words
    hashes: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        sets = WordSets.of([pa.array([text[:OPENING] for text in texts], pa.large_string())])
        plain = np.flatnonzero(~sets.one_off & ~sets.code)
        hashes = np.array(list(map(_word_hash, sets.words.take(plain).to_pylist())), np.uint32)
        return cls(sets.matrix[:, plain].astype(np.int32), hashes)

    def share_of(self, chosen: np.ndarray) -> np.ndarray:
        """For each text, the share of its words that are `chosen`."""
        return (self.matrix @ chosen.astype(np.int32)) / np.maximum(np.diff(self.matrix.indptr), 1)


def _word_hash(word: str) -> int:
    """The same for a word in capitals, where German's ß is SS and Turkish's dotless i is I."""
    return zlib.crc32(word.upper().casefold().replace("\N{COMBINING DOT ABOVE}", "").encode())


def text_hashes(texts: Sequence[str]) -> np.ndarray:
    digests = [blake2b(text[:OPENING].encode(), digest_size=8).digest() for text in texts]
    return np.frombuffer(b"".join(digests), "<u8")


def first_of_each(numbers: np.ndarray) -> np.ndarray:
    """The first row with each number, in the rows' order."""
    return np.sort(np.unique(numbers, return_index=True)[1])


def repeated_share(copies: np.ndarray) -> float:
    """The share of the rows that one repeated text fills. Several such texts add up by the root of their squares.

    It is the root of the chance that two rows drawn at random are copies, so it does not grow with the file.
    """
    sizes, rows = np.bincount(copies).astype(np.float64), len(copies)
    return float(np.sqrt((sizes * (sizes - 1)).sum() / max(rows * (rows - 1), 1)))


def class_counts(target: TargetKind, y: np.ndarray, classes: int) -> np.ndarray:
    """The rows of each class, and last those of none."""
    has_class = target.indicator(y, classes)
    return np.r_[has_class.sum(axis=0), np.count_nonzero(~has_class.any(axis=1))]
