"""Scratch projects for the benchmarks that time stages and commands as a user meets them."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
}
STAGES = ("vectorize", "search", "train", "evaluate")
# A forked child starts with its parent's peak, so a small process in between does the measuring.
_MEASURE = (
    "import os, subprocess, sys; child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); "
    "_, status, usage = os.wait4(child.pid, 0); print(usage.ru_maxrss); sys.exit(bool(status))"
)


def measure(root: Path, *command: str) -> tuple[float, float]:
    """A command's seconds and its peak resident memory in GB (Linux)."""
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *command], cwd=root, env=ENVIRONMENT)
    return time.perf_counter() - start, int(peak) * 1024 / 1e9


def stage(root: Path, verb: str, name: str) -> tuple[float, float]:
    return measure(root, "python", "-m", f"wordlab.stages.{verb}", name)


@contextmanager
def empty_project() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="wordlab-benchmark-") as folder:
        measure(Path(folder), "wordlab", "init", "project", "--empty")
        yield Path(folder) / "project"


def write_parquet(path: Path, batches: Iterable[dict[str, list[str]]]) -> None:
    tables = map(pa.table, batches)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
