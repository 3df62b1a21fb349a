"""From a file's bytes to its text, a block at a time."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from wordlab.corpora.limits import DOCUMENT_BYTES, MB, unpacked_limit
from wordlab.runtime.errors import WordlabError

BLOCK_BYTES = 1 << 18
# The encoding is detected on this much at most, from the first block that is not plain ASCII.
DETECTION_BYTES = 1 << 24
ENOUGH_INFORMATIVE_BYTES = 10_000
FEWEST_INFORMATIVE_BYTES = 64
ASK_FOR_ENCODING = "Name its encoding (--encoding, or encoding: in params.yaml), such as cp1252, cp1251 or gbk."


def too_long(place: str) -> WordlabError:
    return WordlabError(f"{place} is longer than the limit of {DOCUMENT_BYTES // MB} MB for one document. Split it.")


def check_expansion(size: int, archive: Path) -> None:
    if size > (limit := unpacked_limit(archive.stat().st_size)):
        raise WordlabError(
            f"{archive.name} expands past {limit // MB:,} MB, the limit for its size. Give it as a plain file."
        )


def _only_member(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not Path(member.filename).name.startswith(".")
    ]
    if len(members) != 1 or members[0].flag_bits & 1:
        raise WordlabError(f"{path.name} must hold one table and have no password. Unpack it, and give the result.")
    check_expansion(members[0].file_size, path)
    return members[0]


def _open_zstandard(path: Path) -> Any:
    import pyarrow as pa

    return io.BufferedReader(pa.input_stream(path, compression="zstd"))


_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}


@contextmanager
def open_bytes(path: Path) -> Iterator[tuple[IO[bytes], str]]:
    """The file's content, decompressed, and the suffix that names that content's format."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".zip":
            with zipfile.ZipFile(path) as archive, archive.open(_only_member(archive, path)) as stream:
                yield stream, Path(stream.name).suffix.lower()
        elif suffix in _DECOMPRESSORS:
            with _DECOMPRESSORS[suffix](path) as stream:
                yield stream, Path(path.stem).suffix.lower()
        else:
            with path.open("rb") as stream:
                yield stream, suffix
    except (EOFError, OSError, NotImplementedError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        if getattr(error, "errno", None):  # from the system, not from a decompressor
            raise
        raise WordlabError(f"{path.name} is damaged, or not a {suffix} file ({error}). Save it again.") from None


def _sample(block: bytes, stream: IO[bytes]) -> bytes:
    """The block, and as much after it as it takes to hold many bytes that are not ASCII."""
    blocks, size, informative = [], 0, 0
    while block:
        blocks.append(block)
        size += len(block)
        informative += len(block) - len(block.decode("ascii", errors="ignore"))
        block = stream.read(BLOCK_BYTES) if informative < ENOUGH_INFORMATIVE_BYTES and size < DETECTION_BYTES else b""
    return b"".join(blocks)


def _detect(sample: bytes, name: str) -> str:
    import chardet

    # Plain ASCII lines are alike in every code page, and many of them would outvote the few that tell.
    informative = [] if b"\0" in sample else [line for line in sample.splitlines(keepends=True) if not line.isascii()]
    data = b"".join(informative) if sum(map(len, informative)) >= FEWEST_INFORMATIVE_BYTES else sample
    detected = chardet.detect(data, prefer_superset=True, exclude_encodings=["iso8859-15"], max_bytes=len(data))
    if detected["encoding"] is None:
        raise WordlabError(f"{name} does not seem to be text. If it is: {ASK_FOR_ENCODING}")
    encoding = codecs.lookup(detected["encoding"]).name
    # Some code page fits any bytes, so a UTF-8 file with one damaged line would be garbled without a word.
    if not encoding.startswith("utf") and 2 * sum(map(_is_utf8, informative)) > len(informative):
        return "utf-8"
    return encoding.removesuffix("-sig")


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses unknown names, and codecs such as hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, UnicodeError):
        raise WordlabError(f"'{encoding}' is not an encoding. Use a name such as utf-8, cp1252 or gbk.") from None


def decode(
    stream: IO[bytes], encoding: str | None, name: str, used: set[str], archive: Path | None = None
) -> Iterator[str]:
    """Blocks of text with plain line ends. ASCII needs no decision, so the first other block makes it."""
    decoder = _decoder(encoding or "ascii")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    size, line, read_ahead = 0, 1, io.BytesIO()
    while True:
        block = read_ahead.read(BLOCK_BYTES) or stream.read(BLOCK_BYTES)
        if encoding is None and (not block.isascii() or (size == 0 and b"\0" in block)):
            sample = _sample(block, stream)
            read_ahead = io.BytesIO(sample[len(block) :])
            encoding = _detect(sample, name)
            decoder = _decoder(encoding)
        try:
            text = line_ends.decode(decoder.decode(block, not block), not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            remedy = f"If the other lines are, mend that one. If not: {ASK_FOR_ENCODING}"
            raise WordlabError(f"{name}, line {line} is not valid {encoding}. {remedy}") from None
        yield text if size else text.lstrip("\ufeff")
        if not block:
            used.add(codecs.lookup(encoding or "utf-8").name)
            return
        size, line = size + len(block), line + text.count("\n")
        if archive:
            check_expansion(size, archive)


def whole(blocks: Iterable[str], name: str) -> str:
    parts, size = [], 0
    for block in blocks:
        parts.append(block)
        size += len(block)
        if size > DOCUMENT_BYTES:
            raise too_long(name)
    return "".join(parts)


def read_document(stream: IO[bytes], encoding: str | None, name: str, used: set[str]) -> str:
    return whole(decode(stream, encoding, name, used), name).strip()


def lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their ends. Only a line feed ends one: str.splitlines would also cut at form feeds."""

    def groups() -> Iterator[Iterable[str]]:
        pending: list[str] = []
        size = 0
        for block in blocks:
            finished, end, rest = block.rpartition("\n")
            if end:
                yield (f"{line}\n" for line in "".join([*pending, finished]).split("\n"))
                pending, size = [], 0
            pending.append(rest)
            size += len(rest)
            if size > DOCUMENT_BYTES:
                raise too_long(f"A line of {name}")
        if size:
            yield ["".join(pending)]

    return chain.from_iterable(groups())
