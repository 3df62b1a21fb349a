"""The hashes that DVC gives to files and folders. Importing DVC for them would double the time of a prediction."""

import hashlib
import json
from pathlib import Path

from wordlab.runtime.layout import cache_folder
from wordlab.runtime.stat_cache import remembered
from wordlab.runtime.written import names_in


def text_hash(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def content_hash(path: Path) -> str:
    if not path.is_dir():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    hashes = {name: content_hash(path / name) for name in names_in(path)}
    return text_hash(json.dumps([{"md5": md5, "relpath": name} for name, md5 in sorted(hashes.items())])) + ".dir"


def present_hash(root: Path, path: Path | str) -> str | None:
    """The hash of what lies at a path of the project now. A file is read again only after it has changed."""
    if not (full := root.resolve() / path).exists():
        return None
    return remembered(cache_folder(root), f"DVC's hash of {full}", [full], lambda: content_hash(full))
