"""Files in DVC's cache, by their hashes. Opening the cache imports DVC, so the usual run never does."""

import json
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any


@dataclass
class DvcCache:
    root: Path

    @cached_property
    def _store(self) -> Any:
        from dvc.repo import Repo

        with Repo(str(self.root), uninitialized=True) as repo:
            return repo.cache.local

    def file(self, md5: str | None) -> Path | None:
        return path if md5 and (path := Path(self._store.oid_to_path(md5))).is_file() else None

    def copy_folder(self, md5: str | None, target: Path, part: str = "") -> bool:
        """The whole folder, or the file or subfolder `part`. False if the cache lacks any of it."""
        if not (listing := self.file(md5)):
            return False
        for entry in json.loads(listing.read_bytes()):
            if not (name := Path(entry["relpath"])).is_relative_to(part):
                continue
            if name.is_absolute() or ".." in name.parts or not (stored := self.file(entry["md5"])):
                return False
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(stored, target / name)
        return True
