"""The Naver sentiment movie corpus: Korean film reviews."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wordlab.corpora.fetching.fetcher import File
from wordlab.corpora.sources.reader import POLARITY, Reader, Row, compare_size, csv_rows, look_up
from wordlab.params.corpora import SourceParams

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

_REPOSITORY = "https://raw.githubusercontent.com/e9t/nsmc/cc0670e872d4ac27bfe36c87456783004b39ef6c"
FILES = {
    split: File(f"nsmc/ratings_{split}.txt", f"{_REPOSITORY}/ratings_{split}.txt", sha256)
    for split, sha256 in {
        "train": "e03b7d14e9e41be8d464a28057cd25d7396c53e67aa7fd5f7e552c59b0ee2940",
        "test": "8ac9f64052f11dbf6ae0acb5e038f03d90a76f0eda7820cfb3a92d02edfcebda",
    }.items()
}


def read(raw: Path, source: SourceParams, about: "CorpusInfo") -> Iterator[Row]:
    about.classes = list(POLARITY.values())
    count = 0
    for split, file in FILES.items():
        path = raw / file.name
        for id_, text, label in csv_rows(path, ["id", "document", "label"], delimiter="\t", quoting=csv.QUOTE_NONE):
            count += 1
            # The files were written with CSV quoting twice over.
            yield {
                "id": id_,
                "text": _unquote(_unquote(text)),
                "labels": [look_up(label, POLARITY, path)],
                "split": split,
            }
    compare_size(about, count, 200_000, "reviews")


def _unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


READER = Reader(
    "Naver film reviews, collected by Lucy Park (CC0)",
    read,
    files=tuple(FILES.values()),
)
