"""Each download fault, against a server on loopback."""

import gzip
import hashlib
import os
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support.archives import write_tar
from tests.support.server import answer, cut, hang_up, stall
from wordlab import __version__
from wordlab.corpora import limits
from wordlab.corpora.fetching import web
from wordlab.corpora.fetching.errors import Gone
from wordlab.corpora.fetching.web import HttpClient
from wordlab.runtime.errors import WordlabError

CONTENT = random.Random(0).randbytes(50_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def fetch(server):
    server.files["/file"] = CONTENT

    def run(*faults, sha256=None, name="file.txt"):
        server.faults["/file"].extend(faults)
        return HttpClient().download(f"{server.url}/file", name, sha256).read_bytes()

    return run


def cached(name="file.txt"):
    return list(Path(".cache").rglob(name))


def start_download(server):
    call = f"HttpClient().download('{server.url}/file', 'file.txt')"
    code = f"from wordlab.corpora.fetching.web import HttpClient; {call}"
    root = str(Path(web.__file__).parents[3])
    return subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": root})


def test_a_cached_file_is_not_asked_for_again(server, fetch):
    assert fetch() == fetch() == CONTENT
    assert len(server.requests) == 1


@pytest.mark.parametrize("sha256", [None, SHA256])
def test_a_decayed_cache_entry_is_fetched_again(fetch, sha256):
    fetch(sha256=sha256)
    cached()[0].write_bytes(CONTENT[:10])
    assert fetch(sha256=sha256) == CONTENT


@pytest.mark.parametrize("tags", [True, False])
def test_cut_connections_resume_and_no_byte_is_sent_twice(server, fetch, tags):
    server.tags = tags
    assert fetch(*[cut(1_000)] * 10) == CONTENT  # more cuts than retries
    assert server.sent == len(CONTENT)


def test_a_server_without_ranges_sends_the_file_anew(server, fetch):
    server.ranges = False
    assert fetch(cut(1_000)) == CONTENT


@pytest.mark.parametrize(
    ("tags", "new"), [(True, CONTENT[::-1]), (False, CONTENT[::-1] + b"longer")], ids=["tag", "length"]
)
def test_a_file_that_changed_between_attempts_is_not_spliced(server, fetch, tags, new):
    def cut_and_change(handler):
        handler.send_file(1_000)
        server.files["/file"] = new

    server.tags = tags
    assert fetch(cut_and_change) == new


@pytest.mark.parametrize("code", [206, 416])
def test_the_wrong_part_is_not_appended(fetch, code):
    assert fetch(cut(1_000), answer(code, CONTENT[500:], Content_Range="bytes 500-49999/50000")) == CONTENT


def test_a_reply_compressed_against_our_wish_is_unpacked(fetch):
    assert fetch(answer(200, gzip.compress(CONTENT), Content_Encoding="gzip")) == CONTENT


@pytest.mark.parametrize("pinned", [True, False])
@pytest.mark.parametrize("on_the_way", [bytes, gzip.compress], ids=["mislabelled", "compressed again"])
def test_a_tar_gz_served_as_gzip_encoded_arrives_as_it_is(server, fetch, pinned, on_the_way):
    archive = write_tar(Path("a.tar.gz"), {"a": CONTENT}).read_bytes()
    sha256 = hashlib.sha256(archive).hexdigest() if pinned else None
    sent = on_the_way(archive)
    replies = [answer(200, body, Content_Encoding="gzip") for body in (sent[:5], sent[:-100], sent)]
    assert fetch(*replies, sha256=sha256, name="a.tar.gz") == archive


REFUSALS = {"403": [answer(403)], "202": [answer(202, b"")], "404": [], "another file": [answer(200, b"other")] * 2}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_the_next_address_is_tried_and_the_file_is_cached_once(server, refusal):
    server.faults["/first"].extend(REFUSALS[refusal])
    server.files["/second"] = CONTENT
    for _ in range(2):
        copy = HttpClient().download(f"{server.url}/first", "file", SHA256, [f"{server.url}/second", f"{server.url}/3"])
        assert copy.read_bytes() == CONTENT
    assert len(server.asked("/second")) == 1 and not server.asked("/3")


def test_when_every_address_fails_each_is_named_with_its_fault(server):
    server.faults["/first"].append(answer(403))
    server.faults["/second"].append(answer(202, b""))
    with pytest.raises(WordlabError, match="(?s)/first: .*403.*/second: .*202.*`mirror`"):
        HttpClient().download(f"{server.url}/first", "file", SHA256, [f"{server.url}/second"])


@pytest.mark.parametrize("after", [None, 1_000])
def test_a_stall_times_out_and_is_retried(server, fetch, monkeypatch, after):
    monkeypatch.setattr(web, "RETRY_POLICY", web.RetryPolicy(backoff=0, timeout=0.3))
    assert fetch(stall(after)) == CONTENT
    assert server.sent == len(CONTENT)


PASSING = {
    "hang-up": hang_up,
    "429": answer(429),
    "500": answer(500),
    "503": answer(503),
    "page": answer(200),
    "part of a page": answer(200, b"<h1>Too many requests</h1>"),
    "login page": answer(200, b'\n<meta http-equiv="refresh" content="0; url=/login">'),
    "empty": answer(200, b""),
    "nothing": cut(0),
}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried(fetch, fault):
    assert fetch(*[PASSING[fault]] * 3) == CONTENT


@pytest.mark.slow
@pytest.mark.parametrize("fault", PASSING)
def test_a_lasting_fault_names_the_url_and_the_mirror_and_caches_nothing(server, fetch, fault):
    with pytest.raises(WordlabError, match=f"{server.url}/file.*`mirror`") as raised:
        fetch(*[PASSING[fault]] * 4)
    assert not isinstance(raised.value, Gone) and not cached()
    assert fetch() == CONTENT


def test_retry_after_is_waited_out(fetch, waits):
    assert fetch(answer(429, Retry_After=39)) == CONTENT
    assert waits == [39]


def test_a_retry_keeps_the_pause(server, waits):
    server.files["/file"] = CONTENT
    server.faults["/file"].extend([answer(429), answer(503)])
    web.HttpClient(pause=2).get(f"{server.url}/file").close()
    assert waits == [2, 2]


@pytest.mark.parametrize("opening", [b"<<THIS ELECTRONIC VERSION OF", b"<me@example.org> typed this"])
def test_a_text_may_begin_with_an_angle_bracket(fetch, opening):
    assert fetch(answer(200, opening)) == opening


def test_a_refusal_is_not_retried(server, fetch):
    with pytest.raises(WordlabError, match="403") as raised:
        fetch(answer(403))
    assert len(server.requests) == 1 and "block" not in str(raised.value)


@pytest.mark.parametrize("code", [404, 410])
def test_a_missing_file_is_gone(server, fetch, code):
    with pytest.raises(Gone, match=str(code)):
        fetch(answer(code))
    assert len(server.requests) == 1


def test_a_garbled_transfer_is_repeated(fetch):
    assert fetch(answer(200, CONTENT[::-1]), sha256=SHA256) == CONTENT


def test_a_wrong_checksum_is_given_up_at_the_second_sight(server, fetch):
    with pytest.raises(WordlabError, match=f"{SHA256}, not the pinned 0000"):
        fetch(sha256="0" * 64)
    assert len(server.requests) == 2 and not cached("*file.txt")


def test_an_archive_cut_short_without_a_stated_length_is_not_cached(server, fetch):
    whole = server.files["/file"] = write_tar(Path("a.tar.bz2"), {"a": CONTENT}).read_bytes()
    assert fetch(answer(200, whole[:-100], Content_Length=None), name="a.tar.bz2") == whole


@pytest.mark.parametrize("length", [len(CONTENT), None])
def test_a_download_past_the_limit_is_refused(fetch, monkeypatch, length):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 10_000)
    with pytest.raises(WordlabError, match="limit for one download"):
        fetch(answer(200, CONTENT, Content_Length=length))
    assert not cached("*file.txt")


def test_an_unreachable_host_is_named_without_its_password(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}/file"
        with pytest.raises(WordlabError, match=f"Cannot download http://{place}.*`mirror`") as raised:
            HttpClient().download(f"http://me:secret@{place}", "file.txt")
    assert "secret" not in str(raised.value)


def test_requests_keep_their_distance_and_name_the_operator(server, waits):
    server.files |= {"/a": b"a", "/b": b"b"}
    client = HttpClient("me@example.org", pause=100)
    for name in "aba":
        client.download(f"{server.url}/{name}", name)
    assert waits == [pytest.approx(100, abs=20)]
    assert server.requests[0].headers["User-Agent"].startswith(f"wordlab/{__version__} (me@example.org) requests/")


@pytest.mark.slow
def test_a_killed_download_leaves_no_entry_and_resumes(server, fetch):
    server.faults["/file"].append(stall(20_000))
    with start_download(server) as process:
        while process.poll() is None and [path.stat().st_size for path in cached("partial.file.txt")] != [20_000]:
            time.sleep(0.01)
        process.kill()
    assert not cached()
    assert fetch() == CONTENT
    assert server.sent == len(CONTENT)


@pytest.mark.slow
def test_two_processes_share_one_download(server, fetch):
    def slowly(handler):
        server.stalled.set()
        time.sleep(0.3)
        handler.send_file()

    server.faults["/file"].append(slowly)
    with start_download(server) as process:
        assert server.stalled.wait(60)
        assert fetch() == CONTENT
    assert process.returncode == 0 and len(server.requests) == 1


def test_a_queued_experiment_uses_the_projects_cache(server, fetch, workspace, monkeypatch):
    fetch()
    (workspace / "copy").mkdir()
    monkeypatch.chdir(workspace / "copy")
    monkeypatch.setenv("DVC_ROOT", str(workspace))
    assert fetch() == CONTENT and len(server.requests) == 1
