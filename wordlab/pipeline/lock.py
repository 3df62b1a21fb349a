"""dvc.lock: what each stage read and wrote when it last ran, and whether the workspace still holds that."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import cache_folder
from wordlab.runtime.stat_cache import remembered
from wordlab.runtime.written import names_in

# Every value is read as a string: a hash that happens to look like a number is still a hash.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
DAMAGED = "dvc.lock is damaged, as when a run is killed while DVC writes it. Run: wordlab upgrade"


def text_hash(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def content_hash(path: Path) -> str:
    """The hash that DVC gives a file or a folder. Importing DVC for it would double the time of a prediction."""
    if not path.is_dir():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    hashes = {name: content_hash(path / name) for name in names_in(path)}
    return text_hash(json.dumps([{"md5": md5, "relpath": name} for name, md5 in sorted(hashes.items())])) + ".dir"


@dataclass
class StageRecord:
    """One stage's last run: the hash of each dependency and output, by its path."""

    deps: dict[str, str]
    outs: dict[str, str]


@dataclass
class Lock:
    root: Path

    @cached_property
    def stages(self) -> dict[str, StageRecord]:
        def hashes(entries: list[dict[str, Any]]) -> dict[str, str]:
            return {entry["path"]: entry.get("md5", "") for entry in entries}

        try:
            stages = (yaml.load((self.root / "dvc.lock").read_bytes(), LOADER) or {}).get("stages") or {}
            return {
                name: StageRecord(hashes(run.get("deps", [])), hashes(run.get("outs", [])))
                for name, run in stages.items()
            }
        except FileNotFoundError:
            return {}
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise WordlabError(DAMAGED) from None

    def recorded(self, stage: str, path: Path) -> str | None:
        """The hash with which `stage` last read or wrote `path`."""
        record = self.stages.get(stage)
        return (record.deps | record.outs).get(path.as_posix()) if record else None

    def holds(self, output: Path) -> bool:
        """Whether `output` is just as a stage last wrote it."""
        hashes = [record.outs[output.as_posix()] for record in self.stages.values() if output.as_posix() in record.outs]
        return bool(hashes) and self.present(output) in hashes

    def present(self, path: Path) -> str | None:
        """The hash of what lies at `path` now."""
        if not (full := self.root.resolve() / path).exists():
            return None
        return remembered(cache_folder(self.root), f"DVC's hash of {full}", [full], lambda: content_hash(full))
