"""Made documents on known themes, and a project of them whose stages run in this process."""

from pathlib import Path

import numpy as np
from ruamel.yaml import YAML
from scipy.sparse import csr_matrix

from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import corpus_folder
from wordlab.tasks.unsupervised.params.clusters import ClustersStudy
from wordlab.tasks.unsupervised.params.topics import TopicsStudy

THEME_TERMS = 12


def themed_counts(documents, themes=3, length=20, seed=0):
    """Counts and each row's theme. Theme t owns the t-th run of THEME_TERMS columns; all share one more run."""
    chance, y_true = np.random.default_rng(seed), np.arange(documents) % themes
    own = y_true[:, None] * THEME_TERMS + chance.integers(THEME_TERMS, size=(documents, length))
    shared = themes * THEME_TERMS + chance.integers(THEME_TERMS, size=(documents, length // 2))
    columns = np.hstack([own, shared])
    rows = np.repeat(np.arange(documents), columns.shape[1])
    shape = documents, (themes + 1) * THEME_TERMS
    return csr_matrix((np.ones(columns.size), (rows, columns.ravel())), shape), y_true


def themed_texts(documents, themes=3):
    """The same as text. A word names its run of columns: t0w5 belongs to theme 0."""
    counts, y_true = themed_counts(documents, themes)
    tokens = (np.repeat(row.indices, row.data.astype(int)) for row in counts)
    texts = [" ".join(f"t{term // THEME_TERMS}w{term % THEME_TERMS}" for term in terms) for terms in tokens]
    return texts, [f"theme{theme}" for theme in y_true]


def counted(root: Path, task, texts, labels=None, **sections):
    """A study named `made`, with its corpus, counts and params.yaml under `root`."""
    entry = {"task": task, "corpus": "made", "views": {"words": {}}} | sections
    study = StoredStudy("made", (TopicsStudy if task == "topics" else ClustersStudy)(**entry), root)
    with atomic_folder(corpus_folder("made", root)) as folder:
        rows = [{"id": f"d{n}", "group": f"g{n % 2}", "text": text} for n, text in enumerate(texts)]
        for row, label in zip(rows, labels or [], strict=False):
            row["labels"] = [label]
        write_corpus(folder, rows, CorpusInfo(origin="made", cleaning={"html_breaks": True}))
    study.vectorize("quick")
    YAML().dump({"own_corpora": {"made": {"path": "made.csv"}}, "studies": {"made": entry}}, root / "params.yaml")
    return study


def trained(root: Path, task, texts, labels=None, **sections):
    study = counted(root, task, texts, labels, **sections)
    study.search()
    study.train()
    return study
