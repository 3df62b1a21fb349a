"""Small samples of large real corpora, each taken through the real search and training. Other rows give the truth."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import data

Row = dict[str, Any]
SHORT = 300  # characters; the cost of a draw is what limits their number
TRUTH_ROWS = 5000
INTENTS = 20
PASSAGES = 40  # of each author

CLASSIFY = {"grid": [{"kind": "svm", "C": [0.3, 2]}, {"kind": "multinomial_nb", "alpha": [0.03, 0.3]}]}
LABELS = {"grid": [{"kind": "logistic", "C": 4}, {"kind": "nb_logistic", "ratio": "documents", "C": 1}]}
REGRESS = {"grid": [{"kind": "ridge", "alpha": 3}]}


def _table(mirror: str, name: str) -> list[Row]:
    rows = data.corpus(mirror, name).rows.to_pylist()
    return [row | {"text": text} for row, text in zip(rows, data.texts(mirror, name), strict=True)]


@cache
def _sentiment(mirror: str) -> dict[str, list[Row]]:
    sets = defaultdict(list)
    for row in _table(mirror, "sentiment"):
        sets[row["set"]].append({"text": row["text"], "labels": row["labels"]})
    return sets


def snippets(mirror: str) -> list[Row]:
    return _sentiment(mirror)["RT-s"]


def subjectivity(mirror: str) -> list[Row]:
    return _sentiment(mirror)["Subj"]


@cache
def intents(mirror: str) -> list[Row]:
    parts = json.loads(Path(mirror, "clinc/data_full.json").read_bytes())
    queries = [query for part in ("train", "val", "test") for query in parts[part]]
    kept = sorted({intent for _, intent in queries})[::7][:INTENTS]
    return [{"text": text, "labels": [intent]} for text, intent in queries if intent in kept]


@cache
def few_intents(mirror: str) -> list[Row]:
    kept = sorted({row["labels"][0] for row in intents(mirror)})[:5]
    return [row for row in intents(mirror) if row["labels"][0] in kept]


@cache
def comments(mirror: str) -> list[Row]:
    return [{"text": row["text"][:SHORT], "labels": row["labels"]} for row in _table(mirror, "toxic")]


@cache
def toxic_or_not(mirror: str) -> list[Row]:
    return [row | {"labels": ["toxic" if "toxic" in row["labels"] else "clean"]} for row in comments(mirror)]


@cache
def prices(mirror: str) -> list[Row]:
    with Path(mirror, "mercari/train.tsv").open(encoding="utf-8", newline="") as file:
        listings = list(csv.DictReader(file, delimiter="\t"))
    return [{"text": f"{row['name']} {row['category_name']}", "target": float(row["price"])} for row in listings]


@cache
def passages(mirror: str) -> list[Row]:
    """Evenly spaced passages of one book by each author, labelled with the author's nationality."""
    books = {row["group"]: row for row in _table(mirror, "books") if row["labels"] and row["split"] != "score"}
    return [
        {"text": book["text"][start : start + SHORT], "labels": book["labels"], "group": author}
        for author, book in books.items()
        for start in np.linspace(0, len(book["text"]), PASSAGES + 2, dtype=int)[1:-1]
    ]


def _sent_again(row: Row, random: np.random.Generator) -> Row:
    number, hour, minute = random.integers([10**5, 0, 10], [10**6, 24, 60])
    return row | {"text": f"{row['text']} Ref {number} {hour}:{minute}"}


def resent(rows: list[Row], random: np.random.Generator) -> list[Row]:
    """Each text one to five times, with a reference number and a time."""
    return [_sent_again(row, random) for row in rows for _ in range(random.integers(1, 6))][: len(rows)]


def one_fills_a_fifth(rows: list[Row], random: np.random.Generator) -> list[Row]:
    return [rows[0] if place % 5 == 0 else row for place, row in enumerate(rows)]


def a_fifth_for_testing(rows: list[Row], random: np.random.Generator) -> list[Row]:
    return [row | {"split": "train" if place % 5 else "test"} for place, row in enumerate(rows)]


@dataclass(frozen=True)
class Setting:
    name: str
    pool: Callable[[str], list[Row]]
    rows: int
    search: dict[str, Any] = field(default_factory=lambda: CLASSIFY)
    groups: int = 0
    alter: Callable[[list[Row], np.random.Generator], list[Row]] = lambda rows, random: rows

    @property
    def has_copies(self) -> bool:
        return self.alter in (resent, one_fills_a_fifth)

    def sample(self, mirror: str, seed: int) -> tuple[list[Row], list[Row]]:
        """The rows that a user would have, and others (of other groups) that give the truth."""
        pool, random = self.pool(mirror), np.random.default_rng([seed, *f"{self.name}{self.rows}".encode()])
        order = random.permutation(len(pool)).tolist()
        if self.groups:
            authors = set(random.choice(sorted({row["group"] for row in pool}), self.groups, replace=False))
            own, others = ([n for n in order if (pool[n]["group"] in authors) == side] for side in (True, False))
        else:
            own, others = order, order[self.rows :]
        # A few very high prices decide an RMSE, so its truth takes every other row.
        others = others if self.search is REGRESS else others[:TRUTH_ROWS]
        return self.alter([pool[n] for n in own[: self.rows]], random), [pool[n] for n in others]


WEAK_SIGNAL = Setting("Two classes", snippets, 200)
SENT_AGAIN = Setting("Texts sent again", subjectivity, 200, alter=resent)
A_FIFTH = Setting("One text fills a fifth", subjectivity, 200, alter=one_fills_a_fifth)
SETTINGS = [
    Setting("Two classes", subjectivity, 40),
    WEAK_SIGNAL,
    Setting("Two classes", subjectivity, 1000),
    Setting("Two classes, 40 of the rows for testing", subjectivity, 200, alter=a_fifth_for_testing),
    Setting("Two classes, one rare", toxic_or_not, 200, CLASSIFY | {"metric": "average_precision"}),
    Setting("5 classes", few_intents, 40),
    Setting("20 classes", intents, 200),
    Setting("6 labels", comments, 200, LABELS),
    Setting("Skewed target", prices, 40, REGRESS),
    Setting("Skewed target", prices, 200, REGRESS),
    Setting("Skewed target", prices, 1000, REGRESS),
    Setting("20 groups", passages, 200, groups=20),
    SENT_AGAIN,
    A_FIFTH,
]
# Run again with other folds and nothing else changed.
RESEEDED = [WEAK_SIGNAL, SENT_AGAIN, A_FIFTH]
# Run again with a model that loses about 0.03 of accuracy.
LOSS, WEAKER = Setting("Two classes", subjectivity, 2000), {"max_features": 650}
