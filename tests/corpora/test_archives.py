import gzip
import tarfile

import pytest

from tests.support.archives import write_tar, write_zip
from wordlab.corpora import archives, limits
from wordlab.runtime.errors import WordlabError

KINDS = pytest.mark.parametrize(
    ("write", "name"), [(write_tar, "a.tar.gz"), (write_tar, "a.tar.bz2"), (write_zip, "a.zip")]
)


def contents(path, pattern=""):
    return {name.string: content for name, content in archives.members(path, pattern)}


def headers_only(path, *headers):
    path.write_bytes(gzip.compress(b"".join(header.tobuf(tarfile.GNU_FORMAT) for header in headers) + bytes(1024)))
    return path


def header(name, **fields):
    made = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(made, field, value)
    return made


@KINDS
def test_only_matching_members_are_read(tmp_path, write, name):
    files = {"a.txt": b"a" * 512, "b.bin": b"b" * 700, "c.txt": b"", f"{'long/' * 40}d.txt": b"d"}
    assert contents(write(tmp_path / name, files), r"\.txt$") == {k: v for k, v in files.items() if k != "b.bin"}


@KINDS
def test_no_name_reaches_the_disk(workspace, write, name, monkeypatch):
    path = write(workspace / "inner" / name, {"../escaped": b"x", str(workspace / "absolute"): b"y"})
    monkeypatch.chdir(path.parent)
    assert sorted(contents(path).values()) == [b"x", b"y"]
    assert sorted(workspace.rglob("*")) == [path.parent, path]


def test_links_are_not_followed(tmp_path):
    (tmp_path / "private").write_text("private")
    links = [
        header("link", type=kind, linkname=str(tmp_path / "private")) for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE)
    ]
    assert contents(headers_only(tmp_path / "a.tar.gz", *links)) == {}


@KINDS
@pytest.mark.parametrize("pattern", ["", "no such member"])
def test_a_bomb_is_refused(tmp_path, monkeypatch, write, name, pattern):
    monkeypatch.setattr(limits, "SMALL_ARCHIVE_BYTES", 100_000)
    path = write(tmp_path / name, {str(number): bytes(90_000) for number in range(10)})
    with pytest.raises(WordlabError, match="expands past"):
        contents(path, pattern)


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.XHDTYPE])
def test_a_huge_member_or_header_is_refused_before_it_is_read(tmp_path, kind):
    with pytest.raises(WordlabError, match="8,000 MB.*200 MB"):
        contents(headers_only(tmp_path / "a.tar.gz", header("huge", size=8 * 10**9, type=kind)))


@KINDS
@pytest.mark.parametrize("damage", [lambda whole: whole[:-9], lambda whole: b"<html>"], ids=["cut", "page"])
def test_a_damaged_archive_is_an_error_not_a_shorter_corpus(tmp_path, write, name, damage):
    path = write(tmp_path / name, {"a": b"a" * 1000, "b": b"b"})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(WordlabError, match="damaged"):
        contents(path)
