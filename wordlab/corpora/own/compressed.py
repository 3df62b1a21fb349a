"""Opens a file that may be compressed, and refuses one that expands without bound."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from wordlab.corpora.limits import MB, unpacked_limit
from wordlab.runtime.errors import WordlabError

BLOCK_BYTES = 1 << 18


def _open_zstandard(path: Path) -> Any:
    import pyarrow as pa

    return io.BufferedReader(pa.input_stream(path, compression="zstd"))


DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}


def check_expansion(size: int, archive: Path) -> None:
    if size > (limit := unpacked_limit(archive.stat().st_size)):
        raise WordlabError(
            f"{archive.name} expands past {limit // MB:,} MB, the limit for its size. Give it as a plain file."
        )


def blocks_of(stream: IO[bytes], archive: Path | None = None) -> Iterator[bytes]:
    size = 0
    while block := stream.read(BLOCK_BYTES):
        size += len(block)
        if archive:
            check_expansion(size, archive)
        yield block


@contextmanager
def open_blocks(path: Path) -> Iterator[tuple[Iterator[bytes], str]]:
    """The file's content, decompressed, and the suffix that names the form of that content."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive, archive.open(_only_member(archive, path)) as stream:
                yield blocks_of(stream, path), Path(stream.name).suffix.lower()
        elif suffix in DECOMPRESSORS:
            with DECOMPRESSORS[suffix](path) as stream:
                yield blocks_of(stream, path), Path(path.stem).suffix.lower()
        else:
            with path.open("rb") as stream:
                yield blocks_of(stream), suffix
    except (EOFError, OSError, NotImplementedError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        if getattr(error, "errno", None):  # from the system, not from a decompressor
            raise
        raise WordlabError(f"{path.name} is damaged, or not a {suffix} file ({error}). Save it again.") from None


def _only_member(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    members = [each for each in archive.infolist() if not each.is_dir() and Path(each.filename).name[:1] != "."]
    if len(members) != 1 or members[0].flag_bits & 1:
        raise WordlabError(f"{path.name} must hold one table and have no password. Unpack it, and give the result.")
    check_expansion(members[0].file_size, path)
    return members[0]
