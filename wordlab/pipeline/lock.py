"""dvc.lock, in which DVC records what each stage read and wrote when it last ran."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import yaml

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import WORKING_FILES

# Every value is read as a string: a hash that happens to look like a number is still a hash.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# Before format 3, the working files lay directly in these folders.
_FORMER_OUTPUT = re.compile(r"data/(counts|search|predictions)/[^/]+")

Hashes = dict[str, str]  # DVC's hash of each file or folder, by its path from the project's root


class DamagedLock(WordlabError):
    """dvc.lock cannot be read."""


@dataclass
class StageRecord:
    """One stage's last run."""

    deps: Hashes
    outs: Hashes

    @classmethod
    def parse(cls, record: Any) -> Self:
        if not record["cmd"] or not all(record.get("params", {}).values()):
            raise KeyError("the record is cut short")
        deps, outs = _hashes(record.get("deps", [])), _hashes(record.get("outs", []))
        return cls(_at_todays_paths(deps), _at_todays_paths(outs)) if "stages." in record["cmd"] else cls(deps, outs)


@dataclass
class Lock:
    """The record of a run, of this release or an earlier one."""

    stages: dict[str, StageRecord] = field(default_factory=dict)
    content: bytes = field(default=b"", repr=False)

    @classmethod
    def of(cls, root: Path) -> Self:
        """The workspace's record, which is empty before the first run."""
        file = root / "dvc.lock"
        return cls.parse(file.read_bytes()) if file.exists() else cls()

    @classmethod
    def parse(cls, content: bytes) -> Self:
        try:
            records = (yaml.load(content, _LOADER) or {}).get("stages") or {}
            return cls({name: StageRecord.parse(record) for name, record in records.items()}, content)
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise DamagedLock(
                "dvc.lock is damaged, as when a run is killed while DVC writes it. Run: wordlab upgrade"
            ) from None

    def recorded(self, stage: str, path: Path) -> Hashes:
        """What `stage` read or wrote at `path`, or below it."""
        record = self.stages.get(stage)
        entries = record.deps | record.outs if record else {}
        return {name: md5 for name, md5 in entries.items() if Path(name).is_relative_to(path)}

    def writers_of(self, output: Path) -> list[str]:
        return [stage for stage, record in self.stages.items() if output.as_posix() in record.outs]

    def params(self, stage: str) -> dict[str, Any]:
        """The values of params.yaml that DVC recorded for a stage, by their dotted keys."""
        return self._typed_records.get(stage, {}).get("params", {}).get("params.yaml", {})

    @cached_property
    def _typed_records(self) -> dict[str, Any]:
        """Numbers are read as DVC reads them. That takes several times as long, so it is done only when asked."""
        from ruamel.yaml import YAML

        return (YAML(typ="safe").load(self.content) or {}).get("stages") or {}


def _hashes(entries: Any) -> Hashes:
    if not isinstance(entries, list):
        raise TypeError("expected a list of paths")
    return {entry["path"]: entry.get("md5", "") for entry in entries}


def _at_todays_paths(hashes: Hashes) -> Hashes:
    """Lets a run that an earlier release committed be compared with today's."""
    return {f"{path}/{WORKING_FILES}" if _FORMER_OUTPUT.fullmatch(path) else path: md5 for path, md5 in hashes.items()}
