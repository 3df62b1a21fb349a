"""What a corpus looks like: its lengths, its label shares, and a digest that tells it from any other."""

import math
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordlab.corpora.table import Corpus
from wordlab.features.strings import arrow_buffers
from wordlab.features.words import count_words, has_unspaced
from wordlab.runtime.workers import threads
from wordlab.tasks.outcome import Outcome

LENGTH_BINS = 24
_USUAL_SHARE = 0.99
# A corpus with a few stray characters of a script that has no spaces is measured by its spaces, as published ones are.
LEAST_UNSPACED_SHARE = 0.02
# A letter of such a script takes three bytes. Texts that cannot be a tenth such letters are not looked at.
_LEAST_BYTES_A_CHARACTER = 1.2


def profile(corpus: Corpus) -> Outcome:
    """Describes the training rows where the corpus has a split. The digests cover every row.

    `rows_digest` leaves out the texts, so that runs which only clean them differently can be compared.
    """
    digest = _Digest()
    lengths = _lengths(map(digest.add, corpus.batches()))
    rows = corpus.rows
    for column in rows.itercolumns():
        digest.add(_as_text(column.combine_chunks()))
    rows_digest = _Digest()
    for name in ("id", "labels", "target", "split", "group"):
        rows_digest.add(_as_text(rows[name].combine_chunks()))

    splits = rows["split"].to_pandas()
    has_split = bool((splits == "test").any())
    described = (~splits.isin(["test", "score"])).to_numpy()
    rows, lengths = rows.filter(described), lengths[described]
    figures: dict[str, Any] = {
        "rows": "train" if has_split else "all",
        "documents": len(rows),
        "empty": int((lengths == 0).sum()),
        "words": _spread(lengths) | {"max": int(lengths.max(initial=0))},
    }
    tables = {"lengths": _length_table(lengths)}
    if len(labels := _label_table(rows["labels"], corpus.about.classes)):
        tables["labels"] = labels
        figures["labels"] = dict(zip(labels["label"], labels["share"], strict=True))
        figures["no_label"] = 1 - len(pc.unique(pc.list_parent_indices(rows["labels"]))) / len(rows)
    if len(targets := rows["target"].drop_null()):
        figures["target"] = _spread(targets.to_numpy())
    return Outcome({}, {"digest": digest.hex(), "rows_digest": rows_digest.hex(), "profile": figures}, tables)


class _Digest:
    """Hashes lengths and contents apart, so that the result does not depend on how rows are batched."""

    def __init__(self) -> None:
        self.lengths, self.contents = sha256(), sha256()

    def add(self, texts: pa.Array) -> pa.Array:
        offsets, contents = _buffers(texts)
        self.lengths.update(np.diff(offsets).astype("<i8").data)
        self.contents.update(contents.data)
        return texts

    def hex(self) -> str:
        return sha256(self.lengths.digest() + self.contents.digest()).hexdigest()[:16]


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        column = pc.binary_join(column, "\0")
    return column.cast(pa.large_string()).fill_null("")


def _buffers(texts: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """Where each text starts, and the UTF-8 bytes of them all."""
    contents, offsets = arrow_buffers(texts)
    return offsets - offsets[0], contents[offsets[0] : offsets[-1]]


def _lengths(batches: Iterable[pa.LargeStringArray]) -> np.ndarray:
    """The words of each text: what stands between spaces or, in a script without them, each letter."""
    measured: np.ndarray = np.concatenate([np.zeros((2, 0), int), *threads(_both_lengths, batches)], axis=1)
    by_spaces, by_words = measured[0], measured[1]
    unspaced = by_words > 0
    if unspaced.sum() < LEAST_UNSPACED_SHARE * len(unspaced):
        return by_spaces
    return np.where(unspaced, by_words, by_spaces)


def _both_lengths(texts: pa.LargeStringArray) -> np.ndarray:
    """Each text's length by spaces, and by the words of `word_spans` if it has unspaced ones (else 0)."""
    by_spaces, by_words = _between_spaces(texts), np.zeros(len(texts), int)
    bytes_, characters = pc.binary_length(texts).to_numpy(), pc.utf8_length(texts).to_numpy()
    rows = np.flatnonzero(bytes_ > _LEAST_BYTES_A_CHARACTER * characters)
    by_words[rows] = [count_words(text) if has_unspaced(text) else 0 for text in texts.take(rows).to_pylist()]
    return np.stack([by_spaces, by_words])


def _between_spaces(texts: pa.LargeStringArray) -> np.ndarray:
    """`len(text.split(" "))`, but 0 for an empty text."""
    offsets, contents = _buffers(texts)
    spaces = np.diff(np.searchsorted(np.flatnonzero(contents == ord(" ")), offsets))
    return spaces + (np.diff(offsets) > 0)


def _spread(values: np.ndarray) -> dict[str, float]:
    series = pd.Series(values, dtype=float)
    return {"mean": float(series.mean()), "std": float(series.std())}


def _length_table(lengths: np.ndarray) -> pd.DataFrame:
    """Bins of one width, then one for the long tail. Each holds `low` <= words < `high`."""
    longest = int(lengths.max(initial=0))
    shortest = int(lengths.min(initial=longest))
    usual = int(np.quantile(lengths, _USUAL_SHARE, method="higher")) if len(lengths) else 0
    width = math.ceil((usual + 1 - shortest) / LENGTH_BINS)
    edges = np.arange(shortest, usual + width + 1, width)
    if edges[-1] <= longest:
        edges = np.append(edges, longest + 1)
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "count": np.histogram(lengths, edges)[0]})


def _label_table(labels: pa.ChunkedArray, order: list[str]) -> pd.DataFrame:
    counts = {each["values"]: each["counts"] for each in pc.list_flatten(labels).value_counts().to_pylist()}
    names = [name for name in dict.fromkeys([*order, *sorted(counts)]) if name in counts]
    table = pd.DataFrame({"label": names, "count": [counts[name] for name in names]})
    return table.assign(share=table["count"] / len(labels))
