"""Fills a corpus's raw folder with its source's files and a manifest of them."""

from pathlib import Path

from wordlab.corpora.fetching.fetcher import Fetcher, Origin
from wordlab.corpora.sources import READERS
from wordlab.params.corpora import AnySource
from wordlab.runtime.files import atomic_folder, write_json


def download(source: AnySource, mirror: str | None, raw: Path) -> None:
    with atomic_folder(raw) as out:
        fetcher = Fetcher(out, Origin(source.sample, mirror))
        reader = READERS[source.reader]
        fetcher.take(*reader.files)
        if reader.download:
            reader.download(source, fetcher)
        write_json(out / "manifest.json", fetcher.manifest)
