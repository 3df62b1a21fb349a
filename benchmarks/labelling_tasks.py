"""Real corpora as labelling tasks: a pool whose labels are hidden until asked for, and rows that judge the result."""

import csv
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks import data
from benchmarks.defaults import Rows, sentiment_set
from wordlab.features.encoders.catalogue import E5_SMALL
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER

VIEW = EncoderView(encoder=E5_SMALL.name, max_tokens=64)
TEST, VALIDATION, POOL = 1000, 750, 2000


@dataclass
class Task:
    name: str
    classes: list[str]
    names: np.ndarray  # the vector of each class's name
    texts: list[str]  # of the pool
    pool: np.ndarray
    pool_labels: np.ndarray
    held_out: np.ndarray
    held_out_labels: np.ndarray


def tasks(mirror: str, part: str = "test") -> Iterator[Task]:
    """The method was chosen on the `validation` part. The `test` part is for reporting only."""
    for name, rows in _corpora(mirror):
        rows = random.Random(0).sample([row for row in rows if row[0].strip()], TEST + VALIDATION + POOL)
        pool, held_out = rows[-POOL:], rows[:TEST] if part == "test" else rows[TEST:-POOL]
        classes = sorted({label for _, label in rows})
        names = encode([label.replace("_", " ").replace(".", " ") for label in classes])
        yield Task(
            name, classes, names, [text for text, _ in pool], *_arrays(pool, classes), *_arrays(held_out, classes)
        )


def encode(texts: list[str]) -> np.ndarray:
    return ENCODER.encode([pa.array(texts)], VIEW).matrix


def _arrays(rows: Rows, classes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    return encode([text for text, _ in rows]), np.array([classes.index(label) for _, label in rows])


def _corpora(mirror: str) -> Iterator[tuple[str, Rows]]:
    yield "CLINC150 intents", json.loads((Path(mirror) / "clinc/data_full.json").read_text("utf-8"))["train"]
    for name in ("CR", "MPQA", "Subj", "RT-s"):
        yield name, sentiment_set(mirror, name)
    with (Path(mirror) / "mercari/train.tsv").open(encoding="utf-8", newline="") as file:
        listings = [(row["name"], row["category_name"]) for row in csv.DictReader(file, delimiter="\t")]
    yield "Mercari departments", [(name, category.partition("/")[0]) for name, category in listings if category]
    posts = zip(data.texts(mirror, "newsgroups"), data.corpus(mirror, "newsgroups").rows.to_pylist(), strict=True)
    yield "20 Newsgroups", [(text, row["labels"][0]) for text, row in posts if row["split"] == "train"]
