"""Makes a model's reference from its training rows and their out-of-fold answers."""

from itertools import compress

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.corpora.table import Corpus
from wordlab.metrics.intervals import Bootstrap
from wordlab.metrics.predictions import Predictions
from wordlab.model.drift_reference import Reference
from wordlab.model.rule import confidence
from wordlab.runtime import memo
from wordlab.runtime.rounding import rounded
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.drift.measures import (
    OPENING,
    Words,
    class_counts,
    first_of_each,
    repeated_share,
    text_hashes,
)

QUANTILES = 500
RESAMPLES = 200
# The words are taken from a sample of a larger corpus.
MAX_TEXTS = 50_000


def make_reference(
    corpus: Corpus, out_of_fold: Predictions, evidence: Evidence, measuring: np.ndarray, metric: str
) -> Reference:
    """The texts and words are those of all training rows. Answers and scores are those of the `measuring` rows."""
    rows = out_of_fold.rows, evidence.units, evidence.copies
    out_of_fold, evidence = out_of_fold.only(measuring), evidence.only(measuring)
    target, distinct = out_of_fold.target, first_of_each(evidence.copies)
    once = evidence.only(distinct)
    if target.numeric:
        sureness, mixes = np.zeros(0, np.float32), [_quantiles(y, np.float64) for y in (once.y_pred, once.y_true)]
    else:
        sureness = _quantiles(confidence(target, once.y_pred, once.probabilities))
        counts = [class_counts(target, y, len(out_of_fold.classes)) for y in (once.y_pred, once.y_true)]
        mixes = [each / each.sum() for each in counts]

    of_texts = memo.kept_arrays(__name__, (corpus.digest, *rows), lambda: _measure_texts(corpus, *rows))
    metrics = _cross_validated(out_of_fold, evidence.units, metric)
    units = len(np.unique(evidence.units))
    predicted, actual = mixes
    means = [] if target.numeric else rounded(once.probabilities.mean(axis=0))
    texts, words, unseen = of_texts["texts"], of_texts["words"], of_texts["unseen"]
    repeats = rounded(repeated_share(evidence.copies))
    return Reference(units, metrics, texts, words, unseen, sureness, predicted, actual, means, repeats)


def _measure_texts(corpus: Corpus, rows: np.ndarray, units: np.ndarray, copies: np.ndarray) -> dict[str, np.ndarray]:
    """The parts of the reference that no model bears on."""
    sample = np.sort(np.random.default_rng(0).permutation(len(rows))[:MAX_TEXTS])
    texts, words = _read(corpus, rows, rows[sample])
    unseen = words.share_of(_in_one_unit(words.matrix, units[sample]))[first_of_each(copies[sample])]
    return {"texts": texts, "words": np.unique(words.hashes), "unseen": _quantiles(unseen)}


def _read(corpus: Corpus, rows: np.ndarray, sample: np.ndarray) -> tuple[np.ndarray, Words]:
    """The sorted hashes of the texts of `rows`, and the words of those of `sample`. Both lists rise."""
    hashes, sampled, start = [], [], 0
    for batch in corpus.batches():
        inside = rows[(rows >= start) & (rows < start + len(batch))]
        texts = batch.take(inside - start).fill_null("").to_pylist()
        hashes.append(text_hashes(texts))
        sampled += [text[:OPENING] for text in compress(texts, np.isin(inside, sample))]
        start += len(batch)
    return np.unique(np.concatenate(hashes)), Words.of(sampled)


def _in_one_unit(matrix: csr_matrix, units: np.ndarray) -> np.ndarray:
    """The words that would be unseen if their text, with its copies and its group, were new."""
    members = csr_matrix((np.ones(len(units), np.int32), (units, np.arange(len(units)))))
    return (members @ matrix).getnnz(axis=0) == 1


def _quantiles(values: np.ndarray, dtype: type = np.float32) -> np.ndarray:
    count = min(len(values), QUANTILES)
    return np.sort(values)[((np.arange(count) + 0.5) * len(values) / count).astype(np.intp)].astype(dtype)


def _cross_validated(out_of_fold: Predictions, units: np.ndarray, metric: str) -> dict[str, dict[str, float]]:
    return rounded(Bootstrap(out_of_fold, units, RESAMPLES, seed=0).reported("ours", metric))
