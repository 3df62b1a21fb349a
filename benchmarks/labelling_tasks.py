"""Real corpora as labelling tasks: a pool whose labels are hidden until asked for, and rows that judge the result."""

import csv
import hashlib
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks import data
from benchmarks.defaults import Rows, sentiment_set, write_rows
from benchmarks.projects import empty_project, measure
from wordlab.corpora.own.table_columns import TEXT_KEY
from wordlab.corpora.table import MEASURES, CorpusInfo, InMemoryCorpus
from wordlab.features.encoders.catalogue import E5_SMALL
from wordlab.features.view_kinds import Encoded
from wordlab.labelling.pool import Pool
from wordlab.labelling.vectors import pool_of
from wordlab.model.text_model import TextModel
from wordlab.tasks.load import load_params
from wordlab.tasks.study import Study, encode_views
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.selection.search import search
from wordlab.tasks.supervised.train import train

TEST, VALIDATION, POOL = 1000, 750, 2000
CHARACTERS = 300  # of each text, which keeps encoding short


@dataclass
class Task:
    """The first POOL rows are the pool, and the others are held out."""

    name: str
    rows: Rows

    @cached_property
    def classes(self) -> list[str]:
        return sorted({label for _, label in self.rows})

    @cached_property
    def truth(self) -> np.ndarray:
        return np.array([self.classes.index(label) for _, label in self.rows])

    @cached_property
    def params(self) -> SupervisedStudy:
        """The entry that `wordlab add` writes, without its baseline."""
        with empty_project() as root:
            file = write_rows(root.parent / "pool.parquet", self.rows[:POOL])
            measure(root, "wordlab", "add", "mine", file, "--label", "label", "--encoder", E5_SMALL.name)
            return load_params(root / "params.yaml").studies["mine"].model_copy(update={"recipes": {}})

    @cached_property
    def views(self) -> dict[str, Encoded]:
        return dict(encode_views(self.params, self._corpus(), "full"))

    def pool(self, seed: int) -> Pool:
        """The seed changes the texts' digests, and with them which rows are drawn at random."""
        return pool_of(Study(self.name, self.params, self._corpus(seed=seed), self.views))

    def accuracy(self, labelled: np.ndarray) -> float:
        """On the held-out rows, of the model that the pipeline saves when these rows have their labels."""
        study = Study(self.name, self.params, self._corpus(labelled), self.views)
        return train(study, search(study)).headline.score("accuracy")

    def without_test_rows(self, labelled: np.ndarray, measuring: np.ndarray) -> TextModel:
        """The same model as a user would train it, who has only the `measuring` rows to score it on."""
        corpus = self._corpus(labelled, held_out="score")
        table = corpus.table.append_column(MEASURES, pa.array(np.isin(np.arange(len(self.rows)), measuring)))
        study = Study(self.name, self.params, InMemoryCorpus(table, corpus.about), self.views)
        return train(study, search(study)).model

    def _corpus(self, labelled: np.ndarray | tuple = (), seed: int = 0, held_out: str = "test") -> InMemoryCorpus:
        splits = np.full(len(self.rows), "score", object)
        splits[np.array(labelled, int)], splits[POOL:] = "train", held_out
        rows = (
            {
                "id": str(number),
                "text": text,
                "labels": None if split == "score" else [label],
                "split": split,
                TEXT_KEY: hashlib.sha256(f"{seed} {text}".encode()).hexdigest()[:16],
            }
            for number, ((text, label), split) in enumerate(zip(self.rows, splits, strict=True))
        )
        return InMemoryCorpus.from_rows(rows, CorpusInfo(classes=self.classes), [pa.field(TEXT_KEY, pa.string())])


def tasks(mirror: str, part: str = "test") -> Iterator[Task]:
    """The method was chosen on the `validation` part. The `test` part is for reporting only."""
    for name, rows in _corpora(mirror):
        rows = random.Random(0).sample([row for row in rows if row[0].strip()], TEST + VALIDATION + POOL)
        held_out = rows[:TEST] if part == "test" else rows[TEST:-POOL]
        yield Task(name, [(text.strip()[:CHARACTERS], label) for text, label in rows[-POOL:] + held_out])


def _corpora(mirror: str) -> Iterator[tuple[str, Rows]]:
    yield "CLINC150 intents", json.loads((Path(mirror) / "clinc/data_full.json").read_text("utf-8"))["train"]
    for name in ("CR", "MPQA", "Subj", "RT-s"):
        yield name, sentiment_set(mirror, name)
    with (Path(mirror) / "mercari/train.tsv").open(encoding="utf-8", newline="") as file:
        listings = [(row["name"], row["category_name"]) for row in csv.DictReader(file, delimiter="\t")]
    yield "Mercari departments", [(name, category.partition("/")[0]) for name, category in listings if category]
    posts = zip(data.texts(mirror, "newsgroups"), data.corpus(mirror, "newsgroups").rows.to_pylist(), strict=True)
    yield "20 Newsgroups", [(text, row["labels"][0]) for text, row in posts if row["split"] == "train"]
