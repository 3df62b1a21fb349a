"""Opinosis: review sentences about hotels, cars and electronics, one file for each topic."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from wordlab.corpora import archives
from wordlab.corpora.fetching.fetcher import File
from wordlab.corpora.sources.reader import Reader, Row, compare_size, decode
from wordlab.params.corpora import OpinosisSource
from wordlab.runtime.errors import WordlabError

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

ARCHIVE = File(
    "opinosis/OpinosisDataset1.0_0.zip",
    "https://raw.githubusercontent.com/kavgan/opinosis-summarization/7e351ea7cc38402134fded1e157710e12692c978"
    "/OpinosisDataset1.0_0.zip",
    "ed0be6c80fe32e9071ddd7fbb7a272fea7efa39b6b3fa77aa1460c7b81026547",
)


def read(raw: Path, source: OpinosisSource, about: "CorpusInfo") -> Iterator[Row]:
    about.classes = list(source.classes)
    members = archives.members(raw / ARCHIVE.name, r"(?:^|/)topics/(\w[^/]*)\.txt\.data$")
    topics = sorted((name[1], content) for name, content in members)
    compare_size(about, len(topics), 51, "topics")
    for topic, content in topics:
        text = decode(content, "cp1252", topic).replace("\r\n", "\n")
        yield {"id": topic, "text": text, "labels": [_class_of(topic, source.classes)]}


def _class_of(topic: str, classes: dict[str, list[str]]) -> str:
    for label, words in classes.items():
        if set(words) & set(topic.split("_")):
            return label
    raise WordlabError(
        f"No class has a word of the file name {topic!r}. Add one to the source's `classes` in params.yaml."
    )


READER = Reader(
    "Opinosis review topics, collected by Ganesan, Zhai and Han (2010)",
    read,
    files=(ARCHIVE,),
)
