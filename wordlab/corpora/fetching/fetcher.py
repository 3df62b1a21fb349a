"""Where a corpus's files come from, and the record of those taken."""

import shutil
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from wordlab.corpora.fetching.errors import Gone, Refused
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import sha256_of
from wordlab.runtime.layout import project_root

if TYPE_CHECKING:
    from wordlab.corpora.fetching.web import HttpClient


@dataclass(frozen=True)
class File:
    """A source's file: its path in a mirror, and its addresses and checksum upstream."""

    path: str
    url: str
    sha256: str | None = None
    other_urls: tuple[str, ...] = ()  # tried in turn. For pinned files: the checksum shows that a copy is the same
    needs_contact: bool = False  # its host asks robots to name their operator
    if_refused: str = ""  # what HTTP 403 means at its host
    stands_for_many: bool = False  # asked for only to check a host, so a cached copy of it proves nothing

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Origin:
    """A sample folder if there is one, else the mirror, else upstream."""

    sample: str | None = None
    mirror: str | None = None

    @property
    def kind(self) -> str:
        return "sample" if self.sample else "mirror" if self.mirror else "upstream"

    @property
    def upstream(self) -> bool:
        return self.kind == "upstream"

    @property
    def folder(self) -> Path | None:
        """None if the files come over HTTP."""
        if self.sample:
            return Path(self.sample)
        if self.mirror and not self.mirror.startswith(("http://", "https://")):
            return project_root() / Path(self.mirror).expanduser()
        return None

    def addresses(self, file: File) -> tuple[str, ...]:
        """The URLs to try. The first also names the file's entry in the cache."""
        return (f"{self.mirror.rstrip('/')}/{file.path}",) if self.mirror else (file.url, *file.other_urls)


@dataclass
class Fetcher:
    """Fills the folder `out` with files from one origin."""

    out: Path
    origin: Origin = Origin()
    manifest: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        self.manifest = {"from": self.origin.kind, "files": {}}

    @cached_property
    def client(self) -> "HttpClient":
        from wordlab.corpora.fetching.web import HttpClient

        return HttpClient()

    def locate(self, file: File) -> Path:
        """A local copy: the folder's own, or the cache's."""
        if self.origin.folder:
            return _in_folder(self.origin.folder, file, self.origin.kind)
        url, *other_urls = self.origin.addresses(file)
        # A mirror may hold a repacked copy, so the checksum binds upstream only.
        sha256 = file.sha256 if self.origin.upstream else None
        try:
            return self.client.download(url, file.name, sha256, other_urls)
        except Refused as error:
            if self.origin.upstream and file.if_refused:
                raise Refused(error.url, f"{error.fault}. {file.if_refused}") from None
            raise

    def take(self, *files: File) -> None:
        """Copy files to `out`, under their own names."""
        for file in files:
            shutil.copyfile(self.locate(file), self.out / file.name)
            self.record(file, self.out / file.name)

    def record(self, file: File, copy: Path) -> None:
        address = {"url": file.url} if self.origin.upstream else {}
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
