"""Collapsed variational inference (CVB0) for LDA.

Each entry of the count matrix holds a belief about its topic. A pass sets it in proportion to
(the term's other counts + prior) x (the document's other counts + prior) / the topic's size.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.simd import WIDTH, add, larger, load, multiply, splat, store, subtract, total
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import prefetch

# Less work than this does not pay for handing a block to a thread.
BLOCK_BELIEFS = 800_000
MAX_SIDE = 16
# The beliefs outgrow the cache, and the processor does not fetch far enough ahead by itself.
FETCH_AHEAD = 1024


@dataclass
class TopicCounts:
    """What LDA learns. Rows are padded with zeros to a whole number of machine vectors."""

    by_term: np.ndarray  # terms x topics: expected counts
    sizes: np.ndarray  # their sum for each topic
    term_prior: float
    document_prior: np.ndarray
    background: np.ndarray  # each term's share of the corpus, times the odds that a word has no topic


def padded(table: np.ndarray) -> np.ndarray:
    wide = np.zeros((*table.shape[:-1], -(-table.shape[-1] // WIDTH) * WIDTH), np.float32)
    wide[..., : table.shape[-1]] = table
    return wide


class Beliefs:
    """The entries of a count matrix, each starting from its document's row of `start`.

    For learning, the matrix is cut into side x side blocks. Blocks on one diagonal share no document and no
    term, so they run at once; the cuts depend on the data alone, so any number of threads gives the same bytes.
    """

    def __init__(self, X: csr_matrix, start: np.ndarray, learn: bool) -> None:
        self.learn = learn
        blocks = max(X.nnz * start.shape[1] // BLOCK_BELIEFS, 1) if learn else 1
        self.side = min(2 ** int(math.log(blocks, 4)), MAX_SIDE)
        lengths = np.diff(X.indptr)
        block = np.repeat(self._bands(lengths) * self.side, lengths)
        block += self._bands(np.bincount(X.indices, minlength=X.shape[1]))[X.indices]
        order = np.argsort(block, kind="stable")
        self.ends = np.concatenate([[0], np.bincount(block, minlength=self.side**2).cumsum()])
        self.documents = np.repeat(np.arange(X.shape[0], dtype=np.uint32), lengths)[order]
        self.terms = X.indices[order].astype(np.uint32)
        self.counts = X.data[order].astype(np.float32)
        self.beliefs = start.take(self.documents, axis=0)
        self.by_document = start * np.asarray(X.sum(axis=1), np.float32)

    def update(self, model: TopicCounts, run_all: Callable[..., None]) -> None:
        """One pass over every entry. When learning, it also moves `model.by_term`. `run_all` is `thread_pool`'s."""
        # A document's counts stand still during a pass, so that no entry waits for the one before it.
        before = self.by_document + model.document_prior
        documents = before, np.einsum("dt->d", before), self.by_document
        self.by_document.fill(0)
        sizes = model.sizes + model.term_prior * len(model.by_term)
        scale = ((model.document_prior > 0) / sizes).astype(np.float32)
        terms = model.by_term, model.background, float(model.term_prior), scale

        def run(block: int) -> None:
            part = slice(self.ends[block], self.ends[block + 1])
            entries = self.documents[part], self.terms[part], self.counts[part], self.beliefs[part]
            arguments: tuple[Any, ...] = *entries, *documents, *terms, self.learn
            _update(*arguments)

        for shift in range(self.side):
            run_all(run, [row * self.side + (row + shift) % self.side for row in range(self.side)])

    def topic_totals(self) -> tuple[np.ndarray, np.ndarray]:
        """For each topic, its words and the documents that use it."""
        return _topic_totals(self.by_document)

    def _bands(self, entries: np.ndarray) -> np.ndarray:
        """Cuts rows or columns into `side` runs that hold about as many entries."""
        return (entries.cumsum() * self.side // (entries.sum() + 1)).astype(np.uint8)


@kernel(error_model="numpy")
def _update(
    documents: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    beliefs: np.ndarray,
    before: np.ndarray,
    lengths: np.ndarray,
    by_document: np.ndarray,
    by_term: np.ndarray,
    background: np.ndarray,
    term_prior: float,
    scale: np.ndarray,
    learn: bool,
) -> None:
    vectors = len(scale) // WIDTH
    zero, prior, odds = splat(0), splat(term_prior), np.empty_like(scale)
    for entry in range(len(documents)):
        document, term, own = documents[entry] * vectors, terms[entry] * vectors, entry * vectors
        count, one, summed = splat(counts[entry]), splat(min(counts[entry], np.float32(1))), zero
        for part in range(vectors):
            prefetch(beliefs, (own + part) * WIDTH + FETCH_AHEAD)
            mine = multiply(one, load(beliefs, own + part))
            in_term = load(by_term, term + part)
            if learn:
                in_term = larger(subtract(in_term, mine), zero)  # rounding can leave it just below 0
            in_document = subtract(load(before, document + part), mine)
            chance = multiply(multiply(add(in_term, prior), in_document), load(scale, part))
            store(odds, part, chance)
            summed = add(summed, chance)
        topicless = background[terms[entry]] * lengths[documents[entry]]
        share = splat(np.float32(1) / max(total(summed) + topicless, np.float32(1e-35)))
        for part in range(vectors):
            belief = multiply(load(odds, part), share)
            if learn:
                change = multiply(count, subtract(belief, load(beliefs, own + part)))
                store(by_term, term + part, add(load(by_term, term + part), change))
            store(by_document, document + part, add(load(by_document, document + part), multiply(count, belief)))
            store(beliefs, own + part, belief)


@kernel
def _topic_totals(by_document: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    words, users = np.zeros(by_document.shape[1]), np.zeros(by_document.shape[1])
    for document in range(len(by_document)):
        for topic in range(len(words)):
            words[topic] += by_document[document, topic]
            users[topic] += min(by_document[document, topic], np.float32(1))
    return words, users
