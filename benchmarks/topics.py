"""From texts and their vectors to named topics: the study that `wordlab add` writes, beside BERTopic.

Both sides get the same vectors, keep their defaults and see no label. BERTopic leaves some texts without a topic, so
it is scored twice: as it is, with those as one more group, and after its own `reduce_outliers` has placed them.
"""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from bertopic import BERTopic
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks import data
from benchmarks.harness import Peer, Settings, race
from wordlab.corpora.table import CorpusInfo, InMemoryCorpus
from wordlab.features.encoders.catalogue import MINILM
from wordlab.features.view_kinds import kind_of
from wordlab.tasks.registry import TASKS
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.params.topics import TopicsStudy

NAMING_CELLS = 1
STUDY = {
    "task": "topics",
    "corpus": "texts",
    "views": {
        "words": {"tokens": "unicode", "language": "english", "stop_words": "english", "min_df": 2},
        "meaning": {"encoder": MINILM.name, "max_tokens": 256},
    },
    "model": {"view": "meaning", "method": "graph", "seeds": 1},  # one fit, as BERTopic makes
}


def run(settings: Settings) -> Iterator[str]:
    params = TopicsStudy.model_validate(STUDY)
    for name, read in settings.chosen(
        {"clinc": ("CLINC150's test queries", _clinc), "news": ("eight newsgroups", _news)}
    ):
        texts, labels = read(settings.mirror)
        view = params.views["meaning"]
        vectors = kind_of(view).encode([pa.array(texts)], view)
        theirs = partial(_bertopic, texts, vectors.matrix)
        peer = Peer("BERTopic", theirs, partial(_scores, texts, labels, vectors.matrix))
        size = f"{len(texts):,} texts, {len(set(labels))} classes"
        yield from race(name, size, partial(_ours, params, texts, vectors), [peer], settings.rounds)


def _clinc(mirror: str) -> tuple[list[str], list[str]]:
    rows = json.loads((Path(mirror) / "clinc/data_full.json").read_text("utf-8"))["test"]
    return [text for text, _ in rows], [label for _, label in rows]


def _news(mirror: str) -> tuple[list[str], list[str]]:
    """The corpus of the study `topics`, without the posts that are empty once stripped."""
    labels = data.corpus(mirror, "topics").rows["labels"].to_pylist()
    rows = [(text, label[0]) for text, label in zip(data.texts(mirror, "topics"), labels, strict=True) if text.strip()]
    return [text for text, _ in rows], [label for _, label in rows]


def _ours(params: TopicsStudy, texts: list[str], vectors: Any) -> dict[str, np.ndarray]:
    """Counts the words, searches, and trains a model that can place new texts."""
    rows = ({"id": str(number), "text": text} for number, text in enumerate(texts))
    corpus, words = InMemoryCorpus.from_rows(rows, CorpusInfo()), params.views["words"]
    study = Study(
        "texts", params, corpus, {"words": kind_of(words).encode(corpus.batches(), words), "meaning": vectors}
    )
    task = TASKS["topics"]
    fit = task.train(study, task.search(study)).groupings["ours", 0]
    placed = fit.shares != 0
    return {"topics": np.where(placed, fit.assigned, -1), "themes": np.where(placed, fit.themes[fit.assigned], -1)}


def _bertopic(texts: list[str], vectors: np.ndarray) -> tuple[BERTopic, list[int]]:
    model = BERTopic()
    return model, model.fit_transform(texts, vectors)[0]


def _scores(texts: list[str], labels: list[str], vectors: np.ndarray, ours: dict[str, np.ndarray], theirs: Any) -> str:
    model, topics = theirs
    placed = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors) if -1 in topics else topics
    found = {f"our {level}": groups for level, groups in ours.items()} | {"theirs": topics, "outliers placed": placed}
    return "; ".join(
        f"{name}: {len(set(groups) - {-1})}, ARI {adjusted_rand_score(labels, groups):.3f}, "
        f"NMI {normalized_mutual_info_score(labels, groups):.3f}"
        for name, groups in found.items()
    )
