"""Archives are read in memory, a member at a time, so no member's name ever becomes a path."""

import bz2
import gzip
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from wordlab.corpora import limits
from wordlab.runtime.errors import WordlabError

ZIP_SUFFIXES = (".zip", ".whl", ".xlsx")
TAR_SUFFIXES = (".gz", ".bz2")


def members(path: Path, pattern: str) -> Iterator[tuple[re.Match[str], bytes]]:
    """The match and the content of each regular file in whose name `pattern` is found."""
    read = _zip_members if path.suffix in ZIP_SUFFIXES else _tar_members
    try:
        yield from read(path, re.compile(pattern))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        if isinstance(error, OSError) and error.errno:  # the disk's fault, not the archive's
            raise
        raise WordlabError(f"{path} is damaged or is not an archive ({error}). Get a new copy.") from None


def verify(path: Path) -> None:
    """Read a whole archive, which checks its sizes and checksums."""
    for _ in members(path, ""):
        pass


def _zip_members(path: Path, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], bytes]]:
    with zipfile.ZipFile(path) as archive:
        # zipfile never yields more than a member declares, so the declared sizes can be trusted.
        _check_expansion(sum(member.file_size for member in archive.infolist()), path, path.stat().st_size)
        for member in archive.infolist():
            if not member.is_dir() and (match := pattern.search(member.filename)):
                limits.check_document(member.file_size, f"{member.filename!r} in {path}")
                with archive.open(member) as content:
                    yield match, content.read(member.file_size)


def _tar_members(path: Path, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], bytes]]:
    with _unpacked(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:  # type: ignore[call-overload]
        while member := archive.next():
            archive.members.clear()  # tarfile would keep every header
            if member.isreg() and not member.issparse() and (match := pattern.search(member.name)):
                limits.check_document(member.size, f"{member.name!r} in {path}")
                content = stream.read(member.size)
                if len(content) < member.size:
                    raise EOFError(f"{member.name!r} is cut short")
                yield match, content
        while stream.read(limits.MB):  # the checksum follows the last member
            pass


class _Bounded:
    """An unpacked stream that refuses to go past the limits, whatever the tar headers ask for."""

    def __init__(self, stream: BufferedIOBase, path: Path) -> None:
        self.stream, self.path, self.packed, self.position = stream, path, path.stat().st_size, 0

    def read(self, size: int) -> bytes:
        if size < 0:
            raise tarfile.ReadError("a header gives a negative size")
        limits.check_document(size, f"A header in {self.path}")
        _check_expansion(self.position + size, self.path, self.packed)
        content = self.stream.read(size)
        self.position += len(content)
        return content

    def seek(self, position: int) -> None:
        if position < self.position:
            raise tarfile.ReadError("a header points backwards")
        _check_expansion(position, self.path, self.packed)
        self.position = self.stream.seek(position)

    def tell(self) -> int:
        return self.position


@contextmanager
def _unpacked(path: Path) -> Iterator[_Bounded]:
    with bz2.BZ2File(path) if path.suffix == ".bz2" else gzip.GzipFile(path) as stream:
        yield _Bounded(stream, path)


def _check_expansion(size: int, path: Path, packed: int) -> None:
    if size > (limit := limits.unpacked_limit(packed)):
        raise WordlabError(
            f"{path} expands past {limit // limits.MB:,} MB, the limit for an archive of its size. "
            "Check where it came from."
        )
