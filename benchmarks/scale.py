"""Time and memory of every stage on corpora too large to hold, and on a tenth of each.

The real texts are repeated under new ids, each time with other words. Copies of a text keep its group, so that
they stay in one fold. The scores of these runs mean nothing.
"""

import re
import shutil
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import STAGES, empty_project, measure, stage, write_parquet
from wordlab.features.encoders.catalogue import MINILM

BOOK_BYTES = 2_500_000_000
SHORT_TEXTS = 1_500_000
TOPIC_TEXTS = 500_000
ENCODED_TEXTS = 20_000
LABELLED = ("--label", "label", "--group", "review")
NAMING_CELLS = 2
HEADER = """\
| Corpus | Size | preprocess | vectorize | search | train | evaluate | All five | Over a tenth | predict |
| --- | --- | --: | --: | --: | --: | --: | --: | --: | --: |"""
Steps = tuple[str, list[tuple[float, float]]]


def run(settings: Settings) -> Iterator[str]:
    parts = {
        "books": ("books", books),
        "short": ("short texts", short_texts),
        "topics": ("topics of short texts", partial(short_texts, rows=TOPIC_TEXTS, options=("--no-encoder",))),
        "encoder": (
            "topics by an encoder",
            partial(short_texts, rows=ENCODED_TEXTS, options=("--encoder", MINILM.name)),
        ),
    }
    for name, steps in settings.chosen(parts):
        yield from _rows(name, steps, settings.mirror)


def _rows(name: str, steps: Callable[[Path, str, float], Steps], mirror: str) -> Iterator[str]:
    totals = []
    for share in (0.1, 1.0):
        with empty_project() as root:
            size, (*stages, predict) = steps(root, mirror, share)
        totals.append(sum(seconds for seconds, _ in stages))
        measured = [*stages, (totals[-1], max(peak for _, peak in stages)), predict]
        *cells, last = (f"{seconds:.0f} s, {peak:.1f} GB" for seconds, peak in measured)
        growth = f"{totals[-1] / totals[0]:.1f}x" if share == 1 else ""
        yield f"| {' | '.join([name, size, *cells, growth, last])} |"


def varied(text: str, copy: int) -> str:
    """Each copy spells one common pair of letters its own way, which makes new words of about a tenth of them."""
    pair = "ar or it al le se ve st nt ea".split()[copy % 10]  # noqa: SIM905
    return text.replace(pair, pair + chr(ord("a") + copy // 10 % 26) + "q") if copy else text


def books(root: Path, mirror: str, share: float) -> Steps:
    """The books study of params.yaml on single words, through the Gutenberg reader, from a mirror made here."""
    real, made = Path(mirror) / "gutenberg", root.parent / "mirror/gutenberg"
    (made / "cache/epub/feeds").mkdir(parents=True)
    shutil.copy(real / "authors.csv", made)
    with tarfile.open(real / "cache/epub/feeds/rdf-files.tar.bz2") as archive:
        records = {Path(each.name).stem[2:]: archive.extractfile(each).read() for each in archive if each.isfile()}
    ids = np.random.default_rng(0).permutation(data.corpus(mirror, "books").rows["id"].to_pylist())
    count = size = 0
    with tarfile.open(made / "cache/epub/feeds/rdf-files.tar.bz2", "w:bz2", compresslevel=1) as archive:
        while size < BOOK_BYTES * share:
            copy, old, new = count // len(ids), ids[count % len(ids)], count + 1
            text = (real / f"cache/epub/{old}/pg{old}.txt").read_text("utf-8")
            ends = len(text) // 10  # left alone, or the licence markers would be respelled
            (made / f"cache/epub/{new}").mkdir()
            content = (text[:ends] + varied(text[ends:-ends], copy) + text[-ends:]).encode()
            size += (made / f"cache/epub/{new}/pg{new}.txt").write_bytes(content)
            record = re.sub(rb'about="ebooks/\d+"', b'about="ebooks/%d"' % new, records[old])
            header = tarfile.TarInfo(f"cache/epub/{new}/pg{new}.rdf")
            header.size, count = len(record), count + 1
            archive.addfile(header, BytesIO(record))

    shipped = YAML(typ="safe").load(Path("params.yaml"))
    shipped["corpora"]["books"]["source"]["full"] |= {"limit": None, "per_author": None}  # all of them, not a sample
    study = shipped["studies"]["books"]
    study["views"] = {"words": study["views"]["words"]}
    grid = [{"tf": ["log", "binary"], "contrast": 1, "C": ["1x", "10x"]}]
    study["search"] |= {"compare_random": False, "grid": grid}
    values = {"profile": "full", "mirror": str(made.parent), "corpora": {"books": shipped["corpora"]["books"]}}
    YAML().dump(values | {"studies": {"books": study}}, root / "params.yaml")
    stage(root, "download", "books")
    steps = [stage(root, verb, "books") for verb in ("preprocess", *STAGES)]
    steps.append(measure(root, "wordlab", "predict", "data/models/books", str(made / "cache/epub")))
    return f"{count:,} books, {size / 1e9:.2f} GB", steps


def short_texts(
    root: Path, mirror: str, share: float, rows: int = SHORT_TEXTS, options: tuple[str, ...] = LABELLED
) -> Steps:
    """Sentences of film reviews, with the entry that `wordlab add` writes for the larger size."""
    labels = data.corpus(mirror, "imdb").rows["labels"].to_pylist()
    sentences = [
        (sentence, label[0], str(number))
        for number, (review, label) in enumerate(zip(data.texts(mirror, "imdb"), labels, strict=True))
        for sentence in review.split(". ")
        if len(sentence) > 20
    ]
    order = np.random.default_rng(0).permutation(len(sentences))

    def batches(count: int) -> Iterator[dict[str, list[str]]]:
        for start in range(0, count, 50_000):
            numbers = range(start, min(start + 50_000, count))
            copies = [(sentences[order[n % len(order)]], n // len(order)) for n in numbers]
            texts = [varied(row[0], copy) for row, copy in copies]
            yield {"text": texts, "label": [row[1] for row, _ in copies], "review": [row[2] for row, _ in copies]}

    write_parquet(file := root.parent / "texts.parquet", batches(rows))
    measure(root, "wordlab", "add", "short", str(file), "--text", "text", *options)
    write_parquet(file, batches(count := round(rows * share)))
    steps = [stage(root, verb, "short") for verb in ("read", *STAGES)]
    return f"{count:,} sentences", [*steps, measure(root, "wordlab", "predict", "data/models/short", str(file))]
