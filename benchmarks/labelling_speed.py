"""How soon the labelling page gets its next row from a large pool, and in how much memory (Linux)."""

import csv
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import requests

from benchmarks.defaults import sentiment_set
from benchmarks.harness import Settings
from benchmarks.projects import ENVIRONMENT, empty_project, measure, write_parquet
from wordlab.features.encoders.catalogue import E5_SMALL

HEADER = """\
| Texts | Classes | First start, with encoding | Later starts | Next row, median | Next row, slowest | Peak memory |
| --: | --: | --: | --: | --: | --: | --: |"""
TEXTS, ANSWERS = 50_000, 200
SECONDS_TO_READ = 0.1  # far quicker than a person, so a refit is always under way


def run(settings: Settings) -> Iterator[str]:
    truth = _pool(settings.mirror)
    classes = sorted(set(truth.values()))
    ENVIRONMENT.pop("WORDLAB_CACHE_MB", None)  # later starts read the cached vectors
    with empty_project() as root:
        write_parquet(file := root.parent / "pool.parquet", [{"text": list(truth)}])
        measure(root, "wordlab", "add", "pool", str(file), "--classes", ",".join(classes), "--encoder", E5_SMALL.name)
        first_start, _ = measure(root, "wordlab", "label", "pool", "--status")
        command, start = ["wordlab", "label", "pool", "--no-browser", "--port", "0"], time.perf_counter()
        with subprocess.Popen(command, cwd=root, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stdout.readline())[0]
                later_start = time.perf_counter() - start
                waits = list(_answer(address, truth))
                peak = int(Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
            finally:
                server.kill()
    starts = f"{first_start:.0f} s | {later_start:.1f} s"
    rows = f"{1000 * statistics.median(waits):.0f} ms | {1000 * max(waits):.0f} ms"
    yield f"| {len(truth):,} | {len(classes)} | {starts} | {rows} | {peak / 1e6:,.0f} MB |"


def _answer(address: str, truth: dict[str, str]) -> Iterator[float]:
    """The seconds from sending each answer until it is on disk and the next row has arrived."""
    with requests.Session() as page:
        page.trust_env, tab = False, {"tab": "benchmark", "review": False}
        row = page.post(f"{address}api/show", json=tab).json()["row"]
        for _ in range(ANSWERS):
            time.sleep(SECONDS_TO_READ)
            answer, start = tab | {"key": row["key"], "labels": [truth[row["text"]]]}, time.perf_counter()
            row = page.post(f"{address}api/answer", json=answer).json()["row"]
            yield time.perf_counter() - start


def _pool(mirror: str) -> dict[str, str]:
    """CLINC150's queries with their intents, filled up with other short texts. Each text's class, by the text."""
    parts = json.loads((Path(mirror) / "clinc/data_full.json").read_text("utf-8")).values()
    rows = [(text, intent) for part in parts for text, intent in part]
    with (Path(mirror) / "mercari/train.tsv").open(encoding="utf-8", newline="") as file:
        rows += [(row["name"], "listing") for row in csv.DictReader(file, delimiter="\t")]
    rows += [(text[:50], "opinion") for name in ("MPQA", "RT-s") for text, _ in sentiment_set(mirror, name)]
    plain = {" ".join(text.split()): name for text, name in rows if text.isascii() and "&" not in text and text.strip()}
    return dict(islice(plain.items(), TEXTS))
