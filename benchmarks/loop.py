"""The experiment loop, as a user meets it, beside release 0.3.0. Run it in a git checkout, after `make`.

Each release is cloned, built and run by the same DVC and libraries. DVC starts its stages through a shell of ours,
which notes how long each took. The earlier release's first run takes minutes, so its clone is kept in the cache folder.
"""

import csv
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import ENVIRONMENT
from wordlab.runtime.layout import cache_folder

HEADER = """\
| Work | Now | Of that, DVC's own | 0.3.0 | Ratio |
| --- | --: | --: | --: | --: |"""
PAST_RELEASES = ("0.3.0", "Ratio")
RELEASE = "71fbedb"  # 0.3.0
OWN_ROWS = 500
WORDLAB = ("python", "-c", "from wordlab.cli.main import main; main()")
TIMING_SHELL = r"""#!/usr/bin/env bash
start=$EPOCHREALTIME
sh "$@"
status=$?
echo "stage from $start to $EPOCHREALTIME" >&2
exit $status
"""


@dataclass
class Seconds:
    total: float
    stages: float

    @classmethod
    def of(cls, total: float, log: str) -> "Seconds":
        spans = re.findall(r"stage from (\S+) to (\S+)", log.replace(",", "."))  # bash writes the locale's decimals
        return cls(total, sum(float(end) - float(start) for start, end in spans))


class Release:
    """One revision of wordlab, with a clone, an installation and a cache of its own in `folder`."""

    def __init__(self, folder: Path, revision: str) -> None:
        self.checkout, site, shell = folder / "checkout", folder / "site", folder / "timing-shell"
        self.environment = ENVIRONMENT | {"PYTHONPATH": str(site), "WORDLAB_CACHE": str(folder / "cache")}
        self.environment.pop("WORDLAB_CACHE_MB", None)
        self.environment["SHELL"] = str(shell)
        for who, what in product(("AUTHOR", "COMMITTER"), ("NAME", "EMAIL")):
            self.environment[f"GIT_{who}_{what}"] = "benchmark"
        if shell.exists():  # it is written last
            return
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run(["git", "clone", "--quiet", ".", self.checkout], check=True)
        self.time(self.checkout, "git", "checkout", "--quiet", "-B", "timed", revision)
        # Installed, so that it has its own entry points and not the environment's.
        install = "python -m pip install --quiet --no-deps --no-build-isolation --target".split()  # noqa: SIM905
        self.time(self.checkout, *install, str(site), ".")
        # The quick profile's two wheels, so that the network is not timed.
        shutil.copytree(cache_folder() / "downloads", folder / "cache/downloads")
        shell.write_text(TIMING_SHELL)
        shell.chmod(0o755)

    def time(self, where: Path, *command: str) -> Seconds:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=where, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return Seconds.of(time.perf_counter() - start, done.stderr)

    def run_and_commit(self, where: Path) -> Seconds:
        seconds = self.time(where, "dvc", "repro")
        self.time(where, "git", "add", "--all")
        self.time(where, "git", "commit", "--quiet", "--allow-empty", "--message", "A run")
        return seconds

    def own_project(self, project: Path, table: Path) -> Path:
        self.time(table.parent, *WORDLAB, "init", str(project), "--empty")
        self.time(project, *WORDLAB, "add", "own", str(table), "--label", "label", "--no-encoder")
        self.run_and_commit(project)
        return project


def run(settings: Settings) -> Iterator[str]:
    """With `--whole`, also a cold run of the whole quick profile, and the experiment in today's checkout."""
    with tempfile.TemporaryDirectory(prefix="wordlab-benchmark-") as name:
        folder = Path(name)
        now = Release(folder / "now", "HEAD")
        old = Release(folder / "old" if settings.whole else cache_folder().absolute() / f"release-{RELEASE}", RELEASE)

        def race(work: str, study: str, ours: Path, theirs: Path) -> str:
            times = []
            for _ in range(settings.rounds):
                # A new value each round, or DVC would restore the run from its cache.
                command = "dvc", "exp", "run", "-S", f"studies.{study}.model.C={random.uniform(0.1, 0.11)}"
                times.append((now.time(ours, *command), old.time(theirs, *command)))
            return _row(work, *zip(*times, strict=True))

        old_first_run = old.run_and_commit(old.checkout)
        if settings.whole:
            yield _row("A cold quick `dvc repro`", [now.run_and_commit(now.checkout)], [old_first_run])
            yield race("A new `C` for IMDB, among all the studies", "imdb", now.checkout, old.checkout)
        now.time(folder, *WORDLAB, "init", "imdb", "--studies", "imdb")
        now.run_and_commit(folder / "imdb")
        yield race("A new `C` for IMDB, in a project of that study alone", "imdb", folder / "imdb", old.checkout)

        _write_own_rows(table := folder / "own.csv", settings.mirror)
        projects = now.own_project(folder / "own-now", table), old.own_project(folder / "own-old", table)
        yield race(f"A new `C` for {OWN_ROWS} texts of your own", "own", *projects)


def _write_own_rows(path: Path, mirror: str) -> None:
    """Sentences of customer reviews."""
    corpus = data.corpus(mirror, "sentiment")
    reviews = np.flatnonzero(pc.equal(corpus.rows["set"], "CR"))
    rows = np.random.default_rng(0).permutation(reviews)[:OWN_ROWS]
    labels = (labels[0] for labels in corpus.rows["labels"].take(rows).to_pylist())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(corpus.texts(rows), labels, strict=True)])


def _row(work: str, ours: Sequence[Seconds], theirs: Sequence[Seconds]) -> str:
    now, old = (statistics.median(each.total for each in runs) for runs in (ours, theirs))
    dvc = statistics.median(each.total - each.stages for each in ours)
    return f"| {work} | {now:.1f} s | {dvc:.1f} s | {old:.1f} s | {old / now:.1f}x |"
