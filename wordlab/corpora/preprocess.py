"""Turns a raw folder into the corpus table."""

import heapq
import shutil
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from wordlab.corpora.clean import cleaner
from wordlab.corpora.sources import READERS
from wordlab.corpora.sources.reader import Row, draw_key
from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.params.cleaning import Cleaning
from wordlab.params.corpora import AnySource
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic_folder, read_json
from wordlab.runtime.layout import SIDE_FILES


def preprocess(source: AnySource, cleaning: Cleaning, raw: Path, folder: Path) -> None:
    if not (raw / "manifest.json").exists():
        raise WordlabError(f"{raw} has not been downloaded yet. Run: dvc repro")
    reader = READERS[source.reader]
    steps = {} if reader.already_clean else cleaning.model_dump(exclude_defaults=True)
    about = CorpusInfo(source=reader.credit, cleaning=steps)

    def rows() -> Iterator[Row]:
        uncleaned = reader.read(raw, source, about)
        if source.limit and not reader.applies_limit:
            uncleaned = _drawn(uncleaned, source.limit, source.seed, about)
        yield from _cleaned(uncleaned, about, raw)
        if read_json(raw / "manifest.json")["from"] == "sample":
            about.origin, about.source = (
                "made",
                f"An invented sample, in the file formats of the {source.reader} source",
            )
            about.notes = ["The texts and their authors are invented. Figures show only that the pipeline runs."]

    with atomic_folder(folder) as out:
        write_corpus(out, rows(), about, [pa.field(name, kind) for name, kind in reader.columns.items()])
        for name in reader.passed_on:
            (out / SIDE_FILES).mkdir(exist_ok=True)
            shutil.copyfile(raw / name, out / SIDE_FILES / name)


def _drawn(rows: Iterator[Row], limit: int, seed: int, about: CorpusInfo) -> Iterator[Row]:
    """A seeded sample in the rows' own order. Only the sample is ever held."""
    total = 0

    def entries() -> Iterator[tuple[bytes, int, Row]]:
        nonlocal total
        for total, row in enumerate(rows, 1):
            yield draw_key(seed, row["id"]), total, row

    kept = sorted(heapq.nsmallest(limit, entries()), key=lambda entry: entry[1])
    if total > limit:
        about.origin = "subset"
        about.notes.append(f"A seeded sample of {limit:,} of {total:,} documents.")
    return (row for _, _, row in kept)


def _cleaned(rows: Iterator[Row], about: CorpusInfo, raw: Path) -> Iterator[Row]:
    clean, count, empty = cleaner(about.cleaning), 0, 0
    for row in rows:
        text = row["text"] = clean(row["text"])
        count += 1
        empty += not text or text.isspace()
        yield row
    if not count:
        raise WordlabError(f"The files in {raw} hold no documents. Check them against docs/sources.md.")
    about.facts["empty_documents"] = empty
