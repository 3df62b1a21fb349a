"""Where the user's files are, and whether they have changed."""

import hashlib
import os
from pathlib import Path

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import sha256_of
from wordlab.runtime.written import is_litter


def locate(path: str, root: Path) -> Path:
    """A relative path starts at the project, also for a queued experiment, whose copy lacks ignored files."""
    full = root / Path(path).expanduser()
    if not full.exists():
        raise WordlabError(f"There is no file or folder {path}. Put it back, or mend own_corpora in params.yaml.")
    return full


def _is_litter(name: str) -> bool:
    return name[0] == "." or is_litter(name)


def files_under(folder: Path) -> list[str]:
    """Paths relative to `folder`, in one order on every machine, without hidden files and the system's own."""

    def fail(error: OSError) -> None:
        raise error

    names, visited = [], set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        visited.add(Path(parent).resolve())
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name).resolve() not in visited)
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        names += [prefix + name for name in files if not _is_litter(name)]
    return sorted(names)


def digest(path: Path) -> str:
    if not path.is_dir():
        return sha256_of(path)
    total = hashlib.sha256()
    for name in files_under(path):
        total.update(os.fsencode(f"{name}\0{digest(path / name)}"))
    return total.hexdigest()
