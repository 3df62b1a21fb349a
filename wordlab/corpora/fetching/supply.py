"""Where a corpus's files come from, and the record of those taken."""

import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from wordlab.corpora.fetching.cache import sha256_of
from wordlab.corpora.fetching.errors import Gone
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import project_root

if TYPE_CHECKING:
    from wordlab.corpora.fetching.web import Web


@dataclass(frozen=True)
class File:
    """A source's file: its path in a mirror, and its address and checksum upstream."""

    path: str
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass
class Supply:
    """Fills the folder `out` from a sample folder if there is one, else the mirror, else upstream."""

    out: Path
    sample: str | None = None
    mirror: str | None = None
    manifest: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        origin = "sample" if self.sample else "mirror" if self.mirror else "upstream"
        self.manifest = {"from": origin, "files": {}}

    @property
    def upstream(self) -> bool:
        return not (self.sample or self.mirror)

    @cached_property
    def web(self) -> "Web":
        from wordlab.corpora.fetching.web import Web

        return Web()

    def locate(self, file: File) -> Path:
        """A local copy: the folder's own, or the cache's."""
        if self.sample:
            return _in_folder(Path(self.sample), file, "sample")
        if not self.mirror:
            return self.web.download(file.url, file.name, file.sha256)
        if self.mirror.startswith(("http://", "https://")):
            return self.web.download(f"{self.mirror.rstrip('/')}/{file.path}", file.name)
        return _in_folder(project_root() / Path(self.mirror).expanduser(), file, "mirror")

    def take(self, *files: File) -> None:
        """Copy files to `out`, under their own names."""
        for file in files:
            shutil.copyfile(self.locate(file), self.out / file.name)
            self.record(file, self.out / file.name)

    def record(self, file: File, copy: Path) -> None:
        address = {"url": file.url} if self.upstream else {}
        self.manifest["files"][file.name] = {
            **address,
            "bytes": copy.stat().st_size,
            "sha256": sha256_of(copy),
        }


def _in_folder(folder: Path, file: File, setting: str) -> Path:
    if not folder.is_dir():
        raise WordlabError(f"The {setting} {folder} is not a folder. Correct `{setting}` in params.yaml.")
    if not (folder / file.path).is_file():
        raise Gone(f"The {setting} {folder} has no {file.path}. Put a copy of {file.url} there (see docs/sources.md).")
    return folder / file.path
