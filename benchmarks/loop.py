"""The experiment loop, as a user meets it, beside release 0.2.0. Run it in a git checkout, after `make`.

Each release is cloned and run by the same DVC and libraries; a cold run starts with no compiled code and no kept fit.
DVC starts its stages through a shell of ours, which notes how long each took and has Python time its imports.
"""

import csv
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import ENVIRONMENT
from wordlab.runtime.layout import cache_folder

HEADER = """\
| Work | Now | 0.2.0 | Ratio | Now: DVC's own | Now: imports | Now: the rest | Ratio if the rest took no time |
| --- | --: | --: | --: | --: | --: | --: | --: |"""
RELEASE = "cc8b989"  # 0.2.0
OWN_ROWS = 500
EIGHT_VARIANTS = {"min_df": (2, 3, 4, 5), "contrast_alpha": (0.5, 2)}  # keys that both releases' entries have
WORDLAB = ("python", "-c", "from wordlab.cli.main import main; main()")
TIMING_SHELL = r"""#!/usr/bin/env bash
start=$EPOCHREALTIME
PYTHONPROFILEIMPORTTIME=1 sh "$@"
status=$?
echo "stage from $start to $EPOCHREALTIME" >&2
exit $status
"""


@dataclass
class Seconds:
    total: float
    stages: float
    imports: float  # within the stages

    @classmethod
    def of(cls, total: float, log: str) -> "Seconds":
        spans = re.findall(r"stage from (\S+) to (\S+)", log.replace(",", "."))  # bash writes the locale's decimals
        stages = sum(float(end) - float(start) for start, end in spans)
        return cls(total, stages, sum(map(int, re.findall(r"import time: +(\d+) \|", log))) / 1e6)


class Release:
    def __init__(self, folder: Path, revision: str) -> None:
        self.checkout, self.project = folder / "checkout", folder / "project"
        subprocess.run(["git", "clone", "--quiet", ".", self.checkout], check=True)
        self.environment = ENVIRONMENT | {"PYTHONPATH": str(self.checkout), "WORDLAB_CACHE": str(folder / "cache")}
        self.environment.pop("WORDLAB_CACHE_MB", None)
        (shell := folder / "timing-shell").write_text(TIMING_SHELL)
        shell.chmod(0o755)
        self.environment["SHELL"] = str(shell)
        for who, what in product(("AUTHOR", "COMMITTER"), ("NAME", "EMAIL")):
            self.environment[f"GIT_{who}_{what}"] = "benchmark"
        self.time(self.checkout, "git", "checkout", "--quiet", "-B", "timed", revision)
        # The quick profile's two wheels, so that the network is not timed.
        shutil.copytree(cache_folder() / "downloads", folder / "cache/downloads")

    def time(self, where: Path, *command: str) -> Seconds:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=where, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return Seconds.of(time.perf_counter() - start, done.stderr)

    def commit(self, where: Path) -> None:
        self.time(where, "git", "add", "--all")
        self.time(where, "git", "commit", "--quiet", "--allow-empty", "--message", "A run")

    def start_project(self, table: Path, *options: str) -> None:
        self.time(self.checkout, *WORDLAB, "init", str(self.project), "--empty")
        self.time(self.project, *WORDLAB, "add", "own", str(table), "--label", "label", *options)
        self.time(self.project, "dvc", "repro")
        self.commit(self.project)

    def experiment(self, where: Path, *settings: str) -> Seconds:
        return self.time(where, "dvc", "exp", "run", *(word for each in settings for word in ("-S", f"studies.{each}")))


def run(settings: Settings) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="wordlab-benchmark-") as name:
        folder = Path(name)
        now, old = releases = Release(folder / "now", "HEAD"), Release(folder / "old", RELEASE)
        yield _row("A cold quick `dvc repro`", *([each.time(each.checkout, "dvc", "repro")] for each in releases))
        for each in releases:
            each.commit(each.checkout)
        # A new value each round, or DVC would restore the run from its cache.
        rounds = range(1, settings.rounds + 1)
        times = [[each.experiment(each.checkout, f"imdb.model.C=0.{n}") for each in releases] for n in rounds]
        yield _row("The README's experiment", *zip(*times, strict=True))

        _write_own_rows(folder / "own.csv", settings.mirror)
        now.start_project(folder / "own.csv", "--no-encoder")
        old.start_project(folder / "own.csv")
        times = [[each.experiment(each.project, f"own.model.min_df={5 + n}") for each in releases] for n in rounds]
        yield _row(f"One tweak on {OWN_ROWS} own rows", *zip(*times, strict=True))

        pairs = [f"{key}={','.join(map(str, values))}" for key, values in EIGHT_VARIANTS.items()]
        combinations = product(*([f"own.model.{key}={v}" for v in values] for key, values in EIGHT_VARIANTS.items()))
        tried = now.time(now.project, *WORDLAB, "try", "own", *pairs)
        one_by_one = sum(old.experiment(old.project, *combination).total for combination in combinations)
        work = "Eight variants on those rows: `wordlab try`, against eight `dvc exp run`"
        yield f"| {work} | {_race(tried.total, one_by_one)} | | | | |"


def _write_own_rows(path: Path, mirror: str) -> None:
    """Sentences of customer reviews."""
    corpus = data.corpus(mirror, "sentiment")
    reviews = np.flatnonzero(pc.equal(corpus.rows["set"], "CR"))
    rows = np.random.default_rng(0).permutation(reviews)[:OWN_ROWS]
    labels = (labels[0] for labels in corpus.rows["labels"].take(rows).to_pylist())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(corpus.texts(rows), labels, strict=True)])


def _row(work: str, ours: Sequence[Seconds], theirs: Sequence[Seconds]) -> str:
    now, old = (Seconds(*map(statistics.median, zip(*map(astuple, runs), strict=True))) for runs in (ours, theirs))
    dvc, rest = now.total - now.stages, now.stages - now.imports
    parts = f"{dvc:.1f} s | {now.imports:.1f} s | {rest:.1f} s | {old.total / (dvc + now.imports):.1f}x"
    return f"| {work} | {_race(now.total, old.total)} | {parts} |"


def _race(now: float, old: float) -> str:
    return f"{now:.1f} s | {old:.1f} s | {old / now:.1f}x"
