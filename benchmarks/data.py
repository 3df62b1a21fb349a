"""The real corpora, read and cleaned by the pipeline's own code with the settings in params.yaml."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from wordlab.corpora.download import download
from wordlab.corpora.preprocess import preprocess
from wordlab.corpora.table import StoredCorpus
from wordlab.tasks.load import load_params


@cache
def corpus(mirror: str, name: str) -> StoredCorpus:
    """The full profile's table, in a folder that lasts until the program ends."""
    folder = Path(tempfile.mkdtemp(prefix="wordlab-benchmark-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    entry = load_params().corpora[name]
    source = entry.source.of("full")
    download(source, mirror, folder / "raw")
    preprocess(source, entry.clean, folder / "raw", folder / name)
    return StoredCorpus(folder / name)


def texts(mirror: str, name: str) -> list[str]:
    return [text for batch in corpus(mirror, name).batches() for text in batch.to_pylist()]


def describe(part: list[str], total: int) -> str:
    """The Size cell of a row: how much of a corpus of `total` texts was used."""
    count = f"all {total:,}" if len(part) == total else f"{len(part):,} of {total:,}"
    return f"{count} texts, {sum(len(text.encode()) for text in part) / 1e6:,.0f} MB"
