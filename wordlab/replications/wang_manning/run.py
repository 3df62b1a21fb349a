"""Runs Wang and Manning's table: three classifiers, with and without bigrams, on each data set."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_matrix, hstack
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

from wordlab.corpora.table import Corpus, StoredCorpus
from wordlab.features.views import count_view
from wordlab.params.base import Profile
from wordlab.params.features import View
from wordlab.replications.wang_manning.classifiers import Split, accuracies
from wordlab.replications.wang_manning.params import BaselineSet, BaselinesParams
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import corpus_folder
from wordlab.runtime.progress import track
from wordlab.runtime.workers import processes

GRAMS = ("uni", "bi")


@dataclass
class _DataSet:
    """One column of the table: its texts, their classes, and the splits on which they are scored."""

    corpus: Corpus
    rows: np.ndarray  # a flag for each row of the corpus
    tokenised: bool
    positive: np.ndarray
    splits: list[Split]
    protocol: str
    origin: str

    def batches(self) -> Iterator[pa.Array]:
        start = 0
        for batch in self.corpus.batches():
            chosen = batch.filter(self.rows[start : start + len(batch)])
            start += len(batch)
            if len(chosen):
                yield chosen

    def describe(self) -> dict[str, Any]:
        digest = sha256(self.positive.tobytes())
        for batch in self.batches():
            digest.update("".join(f"{text}\0" for text in batch.to_pylist()).encode())
        return {
            "source": self.corpus.about.source,
            "origin": self.origin,
            "rows": len(self.positive),
            "tested": len(np.unique(np.concatenate([test for _, test in self.splits]))),
            "protocol": self.protocol,
            "digest": digest.hexdigest()[:16],
        }


def run_baselines(params: BaselinesParams, profile: Profile, root: Path = Path()) -> dict[str, Any]:
    """Fit every method on every split of each set. Returns a description of each set, and the accuracies."""
    listed = {name: _data_set(name, entry, params, profile, root) for name, entry in params.sets.items()}
    sets = {name: data for name, data in listed.items() if data is not None}
    if not sets:
        raise WordlabError("baselines.sets names no set that the corpora hold. List at least one, such as RT-s.")
    tasks = ((counts, data.positive, data.splits) for data in sets.values() for counts in _count(data))
    # Processes, because liblinear shuffles with one global generator that threads would share.
    results = track(processes(accuracies, tasks, params), "Fitting the baselines", len(GRAMS) * len(sets))
    scores: dict[str, dict[str, list[float]]] = {}
    for (name, gram), splits in zip([(name, gram) for name in sets for gram in GRAMS], results, strict=True):
        for method in splits[0]:
            scores.setdefault(f"{method}-{gram}", {})[name] = [split[method] for split in splits]
    methods = list(dict.fromkeys(method.partition("-")[0] for method in scores))
    return {
        "sets": {name: data.describe() for name, data in sets.items()},
        "absent": [name for name in listed if name not in sets],
        "scores": {f"{method}-{gram}": scores[f"{method}-{gram}"] for method in methods for gram in GRAMS},
    }


def bigram_text(texts: pa.Array, tokenised: bool) -> pa.Array:
    """The text that bigrams are taken from: between two markers, and letters only unless it came tokenised."""
    if not tokenised:
        texts = pc.replace_substring_regex(texts, r"[^A-Za-z\s]+", "")
    start, end, space = (pa.scalar(part, texts.type) for part in ("<s>", "</s>", " "))
    return pc.binary_join_element_wise(start, texts, end, space)


def _count(data: _DataSet) -> Iterator[csr_matrix]:
    unigrams = count_view(data.batches(), View(tokens="spaces")).matrix
    yield unigrams
    texts = (bigram_text(batch, data.tokenised) for batch in data.batches())
    yield hstack([unigrams, count_view(texts, View(tokens="spaces", ngrams=(2, 2))).matrix], "csr")


def _data_set(name: str, entry: BaselineSet, params: BaselinesParams, profile: Profile, root: Path) -> _DataSet | None:
    corpus = StoredCorpus(corpus_folder(entry.corpus, root))
    table, origin = corpus.rows, corpus.about.origin
    rows = np.asarray(pc.list_value_length(table["labels"]).fill_null(0)) == 1
    if "set" in table.column_names:
        rows &= np.asarray(pc.equal(table["set"], name).fill_null(False))
    if not rows.any():
        return None
    if profile == "quick" and entry.quick_rows and rows.sum() > entry.quick_rows:
        sample = np.random.default_rng(params.seed).choice(np.flatnonzero(rows), entry.quick_rows, False)
        rows = np.isin(np.arange(len(rows)), sample)
        origin = "made" if origin == "made" else "subset"
    table = table.filter(rows)
    classes, codes, sizes = np.unique(
        pc.list_flatten(table["labels"]).to_pylist(), return_inverse=True, return_counts=True
    )
    test = np.asarray(pc.equal(table["split"], "test").fill_null(False))
    needed = 2 if entry.halves or test.any() else params.folds
    if len(classes) != 2 or sizes.min() < needed:
        raise WordlabError(
            f"baselines.sets.{name} needs two classes of at least {needed} texts each, but its class sizes "
            f"are {sizes.tolist()}. Lower baselines.folds, or remove the set."
        )
    if entry.halves:
        halves = StratifiedShuffleSplit(params.halves, test_size=0.5, random_state=params.seed)
        splits, protocol = list(halves.split(codes, codes)), f"{params.halves} random halves"
    elif test.any():
        splits, protocol = [(np.flatnonzero(~test), np.flatnonzero(test))], "given split"
    else:
        folds = StratifiedKFold(params.folds, shuffle=True, random_state=params.seed)
        splits, protocol = list(folds.split(codes, codes)), f"{params.folds} folds"
    return _DataSet(corpus, rows, entry.tokenised, codes == 1, splits, protocol, origin)
