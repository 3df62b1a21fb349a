"""Reading a user's file, beside releases 0.2.0 and 0.3.0 and beside pandas. Run it in a git checkout.

Times are CPU seconds, each in a new process. "Look over" is what `wordlab add` does with a file, and "store" is the
stage `read`. Both include the libraries that they load on the way, but not the start of wordlab itself.
"""

import csv
import io
import json
import os
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import ENVIRONMENT, write_parquet

HEADER = """\
| Work | File | Now | 0.2.0 | 0.3.0 | pandas, parsing alone |
| --- | --- | --: | --: | --: | --: |"""
PAST_RELEASES = ("0.2.0", "0.3.0")
RELEASES = ("cc8b989", "71fbedb")
COLUMNS = ["id", "text", "label", "price", "day"]
FILES = (
    (".csv", 200),
    (".csv", 300_000),
    (".xlsx", 200),
    (".xlsx", 30_000),
    (".jsonl", 100_000),
    (".parquet", 300_000),
)
_WORDLAB = """
import sys, time
from pathlib import Path
import pyarrow.parquet as pq
from wordlab.corpora.own import corpus
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import plain_errors
work, file = sys.argv[1:]
spec, start = OwnCorpus(path=file, label=["label"]), time.process_time()
with plain_errors():  # as in the commands and the stages
    corpus.survey(spec, Path()) if work == "look over" else corpus.build(spec, Path(), Path())
print(time.process_time() - start, work == "store" and pq.read_metadata("table.parquet").num_rows)
"""
_PANDAS = """
import sys, time
start = time.process_time()
from functools import partial
import pandas as pd
file = sys.argv[2]
readers = {"csv": pd.read_csv, "xlsx": partial(pd.read_excel, engine="calamine"), "parquet": pd.read_parquet}
rows = len(readers.get(file.rpartition(".")[2], partial(pd.read_json, lines=True))(file))
print(time.process_time() - start, rows)
"""


def run(settings: Settings) -> Iterator[str]:
    texts, draw = _short_texts(settings), random.Random(0)
    with tempfile.TemporaryDirectory(prefix="wordlab-benchmark-") as name:
        folder = Path(name)
        versions = [Path.cwd(), *(_unpacked(release, folder) for release in RELEASES)]
        for suffix, size in FILES:
            file = _saved(folder / f"{size}{suffix}", [_row(number, texts, draw) for number in range(size)])
            shown = f"{suffix}, {size:,} rows, {file.stat().st_size / 1e6:.2g} MB"
            for work in ("look over", "store") if suffix in (".csv", ".xlsx") and size > 200 else ("look over",):
                contenders = [(_WORDLAB, version) for version in versions] + [(_PANDAS, folder)] * (work != "store")
                rounds = [[_seconds(*each, work, file, size) for each in contenders] for _ in range(settings.rounds)]
                cells = [f"{statistics.median(times):.2f} s" for times in zip(*rounds, strict=True)]
                yield f"| {work} | {shown} | {' | '.join([*cells, ''][:4])} |"


def _row(number: int, texts: list[str], draw: random.Random) -> list[object]:
    day = f"2024-03-{number % 28 + 1:02}"
    return [f"T{number}", draw.choice(texts), draw.choice("abc"), draw.randrange(9999) / 100, day]


def _short_texts(settings: Settings) -> list[str]:
    """The first sentence of each film review."""
    sentences = (text.partition(". ")[0][:300] for text in data.texts(settings.mirror, "imdb"))
    return [sentence for sentence in sentences if " " in sentence.strip() and "&" not in sentence]


def _unpacked(release: str, folder: Path) -> Path:
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "archive", release, "wordlab"]))) as archive:
        archive.extractall(folder / release, filter="data")
    return folder / release


def _saved(path: Path, rows: list[list[object]]) -> Path:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *rows])
    elif path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([COLUMNS, *rows]):
                sheet.write_row(number, 0, row)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in rows))
    else:
        write_parquet(path, [dict(zip(COLUMNS, map(list, zip(*rows, strict=True)), strict=True))])
    return path


def _seconds(program: str, version: Path, work: str, file: Path, rows: int) -> float:
    environment = ENVIRONMENT | {"PYTHONPATH": os.fspath(version)}
    command = [sys.executable, "-c", program, work, file.name]
    seconds, found = subprocess.check_output(command, cwd=file.parent, env=environment, text=True).split()
    if found not in ("False", str(rows)):
        raise AssertionError(f"{version.name} read {found} of the {rows} rows of {file.name}.")
    return float(seconds)
