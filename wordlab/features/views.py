"""Counting a view of a corpus, as training, search and prediction all do it."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from wordlab.features.analyzer import Analyzer
from wordlab.features.counting import TermCounter, count_terms, text_shards
from wordlab.features.counts import Counts
from wordlab.features.pruning import keep_columns
from wordlab.features.spans import locate_terms
from wordlab.features.strings import Strings
from wordlab.params.features import View

_SCORING_SHARD = 128_000  # with no vocabularies to merge, small shards cost nothing and share out better


def count_view(batches: Iterable[pa.Array], view: View) -> Counts:
    """Count a stream of texts, holding only a few at a time. A null is an empty text."""

    def frequent(df: np.ndarray, totals: np.ndarray, documents: int) -> np.ndarray:
        return keep_columns(df, totals, view.min_df, documents, None)

    shards = (shard for batch in batches for shard in text_shards(_excerpts(batch, view)))
    matrix, terms = count_terms(shards, Analyzer.of_view(view), frequent if view.min_df > 1 else None)
    return Counts(matrix, terms.to_arrow())


class ViewCounter:
    """Counts new texts against a fixed vocabulary; column `i` is `terms[i]`."""

    def __init__(self, view: View, terms: pa.Array) -> None:
        self._view = view
        self._counter = TermCounter(Analyzer.of_view(view), Strings.from_arrow(terms))

    def count(self, texts: pa.Array | list[str]) -> csr_matrix:
        return self._counter.count(text_shards(_excerpts(texts, self._view), _SCORING_SHARD))


def term_spans(text: str, view: View) -> list[tuple[str, int, int]]:
    """Every n-gram of the text, with its start and end in the text as given."""
    part = _excerpt(view)
    offset, spans = part.indices(len(text))[0], locate_terms(text[part], Analyzer.of_view(view))
    return [(term, start + offset, end + offset) for term, start, end in spans] if offset else spans


def _excerpt(view: View) -> slice:
    return slice(min(view.excerpt, 0), view.excerpt if view.excerpt > 0 else None)


def _excerpts(texts: pa.Array | list[str], view: View) -> pa.Array | list[str]:
    if not view.excerpt:
        return texts
    part = _excerpt(view)
    return [(text or "")[part] for text in (texts if isinstance(texts, list) else texts.to_pylist())]
