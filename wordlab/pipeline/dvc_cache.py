"""DVC's cache, which keeps every output under its hash, and each folder as a list of its files' hashes."""

import json
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wordlab.pipeline.lock import Hashes, Lock


@dataclass
class DvcCache:
    """Reads the cache of the project at `root`."""

    root: Path

    def file(self, md5: str | None) -> Path | None:
        """The cached file with this hash, if there is one."""
        if not md5:
            return None
        name = Path("files/md5", md5[:2], md5[2:])
        if (usual := self.root / ".dvc/cache" / name).is_file():
            return usual
        return moved if (moved := self._configured_folder / name).is_file() else None

    def find(self, lock: Lock, stage: str, path: Path) -> Path | None:
        """The cached copy of one file that `stage` read or wrote, alone or inside a folder."""
        return self.file(self.files_under(lock, stage, path).get(path.as_posix()))

    def copy(self, lock: Lock, stage: str, path: Path, target: Path) -> bool:
        """Copy a file or folder that `stage` read or wrote to `target`. False if the cache lacks any of it."""
        files = self.files_under(lock, stage, path)
        for name, md5 in files.items():
            if ".." in Path(name).parts or not (stored := self.file(md5)):
                return False
            (copy := target / Path(name).relative_to(path)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(stored, copy)
        return bool(files)

    def files_under(self, lock: Lock, stage: str, path: Path) -> Hashes:
        """Each file at or below `path` in the stage's record. A folder whose list is not cached stands for itself."""
        files: Hashes = {}
        for name, md5 in lock.recorded(stage, Path()).items():
            if not (path.is_relative_to(name) or Path(name).is_relative_to(path)):
                continue
            if md5.endswith(".dir") and (listing := self.file(md5)):
                files |= {f"{name}/{entry['relpath']}": entry["md5"] for entry in json.loads(listing.read_bytes())}
            else:
                files[name] = md5
        return {name: md5 for name, md5 in files.items() if Path(name).is_relative_to(path)}

    @cached_property
    def _configured_folder(self) -> Path:
        """Asking DVC takes half a second, so the usual place is tried first."""
        import subprocess

        command = [sys.executable, "-m", "dvc", "cache", "dir"]
        answer = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        return self.root / (answer.stdout.strip() if answer.returncode == 0 else ".dvc/cache")
