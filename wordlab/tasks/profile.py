"""What a corpus looks like: its lengths, its label shares, and a digest that tells it from any other."""

from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordlab.corpora.table import Corpus
from wordlab.runtime.workers import threads
from wordlab.tasks.outcome import Outcome

LENGTH_BINS = 24


def profile(corpus: Corpus) -> Outcome:
    """Describes the training rows where the corpus has a split. The digest covers every row."""
    digest = _Digest()
    lengths = np.concatenate([np.zeros(0, int), *threads(_words, map(digest.add, corpus.batches()))])
    rows = corpus.rows
    for column in rows.itercolumns():
        digest.add(_as_text(column.combine_chunks()))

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
    return Outcome({}, {"digest": digest.hex(), "profile": figures}, tables)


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
    _, starts, contents = texts.buffers()
    offsets = np.frombuffer(starts, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return offsets - offsets[0], np.frombuffer(contents or b"", np.uint8)[offsets[0] : offsets[-1]]


def _words(texts: pa.LargeStringArray) -> np.ndarray:
    """`len(text.split(" "))`, but 0 for an empty text."""
    offsets, contents = _buffers(texts)
    spaces = np.diff(np.searchsorted(np.flatnonzero(contents == ord(" ")), offsets))
    return spaces + (np.diff(offsets) > 0)


def _spread(values: np.ndarray) -> dict[str, float]:
    series = pd.Series(values, dtype=float)
    return {"mean": float(series.mean()), "std": float(series.std())}


def _length_table(lengths: np.ndarray) -> pd.DataFrame:
    """Bins grow geometrically, as lengths have a long tail. Each holds `low` <= words < `high`."""
    longest = int(lengths.max(initial=0))
    shortest = int(lengths.min(initial=longest))
    inner = np.geomspace(max(shortest, 1), longest + 1, LENGTH_BINS + 1).round().astype(int)
    edges = np.unique([shortest, *inner])
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "count": np.histogram(lengths, edges)[0]})


def _label_table(labels: pa.ChunkedArray, order: list[str]) -> pd.DataFrame:
    counts = {found["values"]: found["counts"] for found in pc.list_flatten(labels).value_counts().to_pylist()}
    names = [name for name in dict.fromkeys([*order, *sorted(counts)]) if name in counts]
    table = pd.DataFrame({"label": names, "count": [counts[name] for name in names]})
    return table.assign(share=table["count"] / len(labels))
