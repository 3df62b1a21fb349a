"""From texts to a count matrix: `wordlab.Vectorizer` beside CountVectorizer and the faster ways.

We and Polars are given an Arrow array, as the stages pass one. scikit-learn is given the list that it needs.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

from benchmarks import data
from benchmarks.harness import Peer, Settings, race
from wordlab.features.vectorizer import Vectorizer
from wordlab.runtime.workers import thread_count

FEATURES: dict[str, dict[str, Any]] = {
    "words": {"analyzer": "word", "ngram_range": (1, 1)},
    "word 1-2-grams": {"analyzer": "word", "ngram_range": (1, 2)},
    "character 2-5-grams": {"analyzer": "char", "ngram_range": (2, 5)},
}
# Every n-th text, for each kind of feature above, so that CountVectorizer takes a few seconds.
STRIDES = {"books": (5, 12, 32), "toxic": (1, 1, 8), "nsmc": (1, 1, 6)}
NAMING_CELLS = 3


def run(settings: Settings) -> Iterator[str]:
    for corpus, strides in settings.chosen({name: (name, own) for name, own in STRIDES.items()}):
        everything = data.texts(settings.mirror, corpus)
        for (features, options), stride in zip(FEATURES.items(), strides, strict=True):
            texts = everything if settings.whole else everything[::stride]
            array = pa.array(texts, pa.large_string())
            peers = [
                Peer("CountVectorizer", partial(_fit, CountVectorizer, texts, options), _same_matrix),
                Peer("Polars", partial(_polars, array, **options), _same_as_polars),
                Peer("HashingVectorizer, parallel", partial(_hashing, texts, options), _same_totals, False),
            ]
            if settings.whole:  # Polars holds every occurrence of every n-gram: 800 million for the books
                peers = [replace(peers[0], slow=True)]
            ours = partial(_fit, Vectorizer, array, options)
            size = data.describe(texts, len(everything))
            yield from race(f"{corpus}: {features}", size, ours, peers, settings.rounds)


def _fit(kind: type, texts: list[str] | pa.Array, options: dict[str, Any]) -> tuple[csr_matrix, Any]:
    vectorizer = kind(**options)
    return vectorizer.fit_transform(texts), vectorizer


def _hashing(texts: list[str], options: dict[str, Any]) -> csr_matrix:
    hasher = HashingVectorizer(**options, norm=None, alternate_sign=False, dtype=np.float32)
    step = -(-len(texts) // (4 * thread_count()))
    tasks = (delayed(hasher.transform)(texts[first : first + step]) for first in range(0, len(texts), step))
    return vstack(Parallel(thread_count())(tasks), "csr")


def _polars(texts: pa.Array, analyzer: str, ngram_range: tuple[int, int]) -> tuple[csr_matrix, pl.Series]:
    """Its columns are left in no order, which spares it the sort that the others do."""
    text, term = pl.col("text"), pl.col("term")
    frame = pl.LazyFrame({"text": pl.Series(texts)}).with_row_index("row").with_columns(text.str.to_lowercase())
    if analyzer == "word":
        units, joint = text.str.extract_all(r"[\p{L}\p{N}_]{2,}"), " "  # Rust's \w differs from Python's
    else:
        units, joint = text.str.replace_all(r"[\s\x1c-\x1f]{2,}", " ").str.split(""), ""
    frame = frame.select("row", term=units).explode("term").drop_nulls().collect().lazy()
    ngrams = [
        frame.select("row", term=pl.concat_str([term.shift(-k) for k in range(n)], separator=joint)).filter(
            pl.col("row") == pl.col("row").shift(1 - n)
        )
        if n > 1
        else frame
        for n in range(ngram_range[0], ngram_range[1] + 1)
    ]
    counts = pl.concat(ngrams).group_by("row", "term").len().collect()
    terms = counts.select(term.unique()).with_row_index("column")
    cells = counts.join(terms, on="term")
    places = cells["row"].to_numpy(), cells["column"].to_numpy()
    return csr_matrix((cells["len"].to_numpy(), places), shape=(len(texts), len(terms))), terms["term"]


def _same_matrix(ours: tuple[csr_matrix, Any], theirs: tuple[csr_matrix, Any]) -> str:
    return _equal(ours, theirs[0], theirs[1].get_feature_names_out().tolist())


def _same_as_polars(ours: tuple[csr_matrix, Any], theirs: tuple[csr_matrix, pl.Series]) -> str:
    matrix, terms = theirs
    order = terms.arg_sort()
    return _equal(ours, matrix[:, order.to_numpy()], terms.gather(order).to_list())


def _equal(ours: tuple[csr_matrix, Any], matrix: csr_matrix, terms: list[str]) -> str:
    assert ours[1].get_feature_names_out().tolist() == terms, "the terms differ"
    assert (ours[0] != matrix.sorted_indices()).nnz == 0, "the counts differ"
    return "same terms and counts"


def _same_totals(ours: tuple[csr_matrix, Any], hashed: csr_matrix) -> str:
    assert np.array_equal(ours[0].sum(axis=1), hashed.astype(np.int64).sum(axis=1)), "the row totals differ"
    return "same row totals"
