"""Jigsaw's toxic comments, in Kaggle's three files."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wordlab.corpora.fetching.fetcher import File
from wordlab.corpora.sources.reader import Reader, Row, compare_size, csv_rows, look_up
from wordlab.params.corpora import SourceParams

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

_COPY = (
    "https://huggingface.co/datasets/thesofakillers/jigsaw-toxic-comment-classification-challenge"
    "/resolve/50f3c926ec8c07b440cb17b55d8cd80e8484497e"
)
FILES = [
    File(f"toxic/{name}", f"{_COPY}/{name}", sha256)
    for name, sha256 in {
        "train.csv": "bd4084611bd27c939ba98e5e63bc3e5a2c1a4e99477dcba46c829e4c986c429d",
        "test.csv": "c2513ce4abb98c4d1d216e3ca0d4377d57589a0989aa8c06a840509a16c786e8",
        "test_labels.csv": "2a56dcbeba5c05f965a636f56cb5ae972bad60c3b952c239b49be18d7ab70f49",
    }.items()
]
LABELS = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]
UNSCORED = "-1"


def read(raw: Path, source: SourceParams, about: "CorpusInfo") -> Iterator[Row]:
    about.multilabel, about.offensive, about.classes = True, True, LABELS
    counts = Counter[str]()
    for id_, text, *flags in csv_rows(raw / "train.csv", ["id", "comment_text", *LABELS]):
        counts["train"] += 1
        yield {"id": id_, "text": text, "labels": _labels(flags, raw / "train.csv"), "split": "train"}
    answers = {
        id_: None if UNSCORED in flags else _labels(flags, raw / "test_labels.csv")
        for id_, *flags in csv_rows(raw / "test_labels.csv", ["id", *LABELS])
    }
    for id_, text in csv_rows(raw / "test.csv", ["id", "comment_text"]):
        if (labels := answers.get(id_)) is None:
            counts["unscored" if id_ in answers else "not_in_test_labels"] += 1
        else:
            counts["test"] += 1
            yield {"id": id_, "text": text, "labels": labels, "split": "test"}
    about.facts["dropped"] = {rule: counts[rule] for rule in ("unscored", "not_in_test_labels")}
    compare_size(about, counts["train"], 159_571, "training comments")
    compare_size(about, counts["test"], 63_978, "scored test comments")


def _labels(flags: list[str], path: Path) -> list[str]:
    if flags.count("0") == len(LABELS):
        return []
    return [label for label, flag in zip(LABELS, flags, strict=True) if look_up(flag, {"0": 0, "1": 1}, path)]


READER = Reader(
    "Wikipedia talk-page comments, labelled by Jigsaw's raters (CC0; text CC BY-SA 3.0)",
    read,
    files=tuple(FILES),
)
