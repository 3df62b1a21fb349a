"""Fills a corpus's raw folder with its source's files and a manifest of them."""

from pathlib import Path

from wordlab.corpora.fetching.supply import Supply
from wordlab.corpora.sources import READERS
from wordlab.params.corpora import AnySource
from wordlab.runtime.files import atomic_folder, write_json


def download(source: AnySource, mirror: str | None, raw: Path) -> None:
    with atomic_folder(raw) as out:
        supply = Supply(out, source.sample, mirror)
        READERS[source.reader].download(source, supply)
        write_json(out / "manifest.json", supply.manifest)
