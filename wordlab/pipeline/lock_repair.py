"""Mending dvc.lock. DVC rewrites it in place, so a kill can leave it cut short."""

import json
import re
from collections.abc import Collection
from pathlib import Path

from wordlab.pipeline import git
from wordlab.pipeline.lock import DamagedLock, Lock
from wordlab.runtime.files import atomic

HEADING = "schema: '2.0'\nstages:\n"
# The lines of one stage's record, as DVC lays them out.
_RECORD = re.compile(r"^  ([^\s#][^\n]*):\n(?:(?:    [^\n]*)?\n)+", re.MULTILINE)


def repair_lock(root: Path) -> list[str]:
    """Keep the records that are whole, and take the rest from the last commit. Returns what was done.

    A record that is out of date does no harm: DVC checks each against the files, and reruns the stage if they differ.
    """
    done = _clear_broken_run_lock(root)
    file = root / "dvc.lock"
    if not file.exists() or _is_whole(text := file.read_text("utf-8", "replace")):
        return done
    records = _whole_records(text)
    if records:
        records.popitem()  # it may have been cut at the end of a line
    _write(file, _whole_records(git.committed_text(root, "dvc.lock")) | records)
    return [*done, "dvc.lock: was damaged, and is mended. Some stages may run again."]


def drop_records(root: Path, stages: Collection[str]) -> None:
    """Forget these stages' runs. DVC itself keeps the record of a stage that is no longer in the pipeline."""
    if (file := root / "dvc.lock").exists():
        records = {match[1]: match[0] for match in _RECORD.finditer(file.read_text("utf-8"))}
        _write(file, {stage: record for stage, record in records.items() if stage not in stages})


def _is_whole(text: str) -> bool:
    try:
        stages = Lock.parse(text.encode()).stages
    except DamagedLock:
        return False
    return text.endswith("\n") and (bool(stages) or text.endswith("stages: {}\n"))


def _whole_records(text: str) -> dict[str, str]:
    return {match[1]: match[0] for match in _RECORD.finditer(text) if _is_whole(HEADING + match[0])}


def _write(file: Path, records: dict[str, str]) -> None:
    if not records:
        file.unlink()
        return
    with atomic(file) as partial:
        partial.write_text(HEADING + "".join(records.values()), "utf-8", newline="\n")


def _clear_broken_run_lock(root: Path) -> list[str]:
    """DVC notes in this file which paths a run is using, and rewrites it in place too."""
    file = root / ".dvc/tmp/rwlock"
    try:
        json.loads(file.read_bytes())
    except FileNotFoundError:
        pass
    except ValueError:
        file.unlink()
        return [".dvc/tmp/rwlock: was damaged, and is removed."]
    return []
