"""A saved model's encoder for a view of counts: a fixed vocabulary, and the way from its terms back to the text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from wordlab.features.view_kinds import Arrays
from wordlab.features.views import ViewCounter, term_spans
from wordlab.features.weighting import TermWeighter
from wordlab.features.words import blank_punctuation
from wordlab.params.features import View


@dataclass
class TermEncoder:
    view: View
    terms: pa.Array

    @classmethod
    def for_weighters(
        cls, view: View, terms: pa.Array, weighters: Sequence[TermWeighter]
    ) -> tuple[Self, list[TermWeighter]]:
        """Only the terms that a weighter kept: a term of the test rows never reaches a saved model."""
        used = np.zeros(len(terms), bool)
        for weighter in weighters:
            used[weighter.columns] = True
        kept = np.flatnonzero(used)
        narrowed = [replace(each, width=len(kept), columns=np.searchsorted(kept, each.columns)) for each in weighters]
        return cls(view, terms.take(kept)), narrowed

    @property
    def width(self) -> int:
        return len(self.terms)

    def encode(self, texts: list[str]) -> csr_matrix:
        return self._counter.count(texts)

    def attribute(self, text: str, slopes: np.ndarray) -> np.ndarray:
        """Each term's share is split evenly among its occurrences, then among the characters that they cover."""
        counts = self.encode([text])
        terms = self.terms.take(counts.indices).to_pylist()
        shares = dict(zip(terms, counts.data * slopes[counts.indices], strict=True))
        spans = [span for span in term_spans(text, self.view) if span[0] in shares]
        if not spans:
            return np.zeros(len(text))
        terms, starts, ends = map(list, zip(*spans, strict=True))
        occurrences = Counter(terms)
        per_occurrence = np.array([shares[term] / occurrences[term] for term in terms])

        bearing = self._bearing(text)
        bearing_before = np.r_[0, np.cumsum(bearing)]
        per_character = per_occurrence / np.maximum(bearing_before[ends] - bearing_before[starts], 1)
        # Each span raises the running sum at its start and lowers it at its end.
        steps = np.bincount(starts, per_character, len(text) + 1) - np.bincount(ends, per_character, len(text) + 1)
        return np.cumsum(steps)[:-1] * bearing

    def _bearing(self, text: str) -> np.ndarray:
        """True for the characters that can be part of a token."""
        blanked = re.sub(r"\s", " ", text) if self.view.keeps_punctuation else blank_punctuation(text)
        return np.frombuffer(blanked.encode("utf-32-le", "surrogatepass"), np.uint32) != ord(" ")

    def save(self, folder: Path) -> dict[str, np.ndarray]:
        _, offsets, letters = self.terms.buffers()
        ends = np.frombuffer(offsets, np.int64, len(self.terms) + 1)
        return {"offsets": ends, "utf8": np.frombuffer(letters, np.uint8, ends[-1])}

    @classmethod
    def load(cls, view: View, arrays: Arrays) -> Self:
        offsets, letters = arrays["offsets"].astype(np.int64), arrays["utf8"]
        terms = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters))
        terms.validate(full=True)
        return cls(view, terms)

    @cached_property
    def _counter(self) -> ViewCounter:
        return ViewCounter(self.view, self.terms)

    def __getstate__(self) -> dict[str, Any]:
        return {"view": self.view, "terms": self.terms}  # the counter's tables are quick to build again
