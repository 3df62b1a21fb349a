"""Where a cold `dvc repro` of the quick profile spends its time, and what a rerun costs. Run it in a git checkout."""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.harness import Settings
from benchmarks.projects import ENVIRONMENT
from wordlab.runtime.layout import cache_folder

HEADER = "| Run | Seconds | Share of the cold run |\n| --- | --: | --: |"
_TOP_LEVEL_IMPORT = re.compile(r"^import time:\s+\d+ \|\s+(\d+) \| \S", re.MULTILINE)


def run(settings: Settings) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="wordlab-benchmark-") as folder:
        root = Path(folder) / "clone"
        subprocess.run(["git", "clone", "--quiet", ".", root], check=True)
        # The two wheels come from this checkout's cache, so that the network is not timed.
        environment = ENVIRONMENT | {"WORDLAB_CACHE": str(cache_folder().resolve())}

        def timed(*command: str, **more: str) -> tuple[float, str]:
            start = time.perf_counter()
            done = subprocess.run(command, cwd=root, env=environment | more, capture_output=True, text=True, check=True)
            return time.perf_counter() - start, done.stdout + done.stderr

        cold, _ = timed("dvc", "repro")
        shutil.rmtree(root / ".dvc/cache")
        warm, log = timed("dvc", "repro", "--force")
        commands = [line[2:].split() for line in log.splitlines() if line.startswith("> python")]
        alone = [timed(*command, PYTHONPROFILEIMPORTTIME="1") for command in commands]
        stages = sum(seconds for seconds, _ in alone)
        imports = sum(int(micro) for _, output in alone for micro in _TOP_LEVEL_IMPORT.findall(output)) / 1e6
        rows = {
            f"cold, {len(commands)} stages": cold,
            "of which compiling (cold less a forced second run)": cold - warm,
            "of which DVC (that run less its stages run directly)": warm - stages,
            "of which imports": imports,
            "of which work": stages - imports,
            "nothing changed": timed("dvc", "repro")[0],
        }
        values = YAML().load(root / "params.yaml")
        for study in ("newsgroups", "imdb", "toxic"):
            values["studies"][study]["model"]["C"] *= 2
            YAML().dump(values, root / "params.yaml")
            rows[f"after doubling `studies.{study}.model.C`"] = timed("dvc", "repro")[0]
        yield from (f"| {name} | {seconds:.0f} | {seconds / cold:.0%} |" for name, seconds in rows.items())
