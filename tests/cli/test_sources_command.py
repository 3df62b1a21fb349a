"""`wordlab sources`, with a loopback server in the place of every upstream site."""

from dataclasses import replace
from pathlib import Path

import pytest
from requests.adapters import HTTPAdapter

from tests.support.server import Server, answer, hang_up
from wordlab.cli.sources import sources
from wordlab.corpora.fetching.fetcher import File, Origin
from wordlab.corpora.fetching.web import HttpClient
from wordlab.corpora.sources import READERS, files_asked_for
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params

PARAMS = """
corpora:
  books:
    clean: {}
    source:
      quick: {reader: gutenberg, sample: nowhere}
      full: {reader: gutenberg, catalogue: "URL/catalogue", host: "URL", wikipedia: "URL/api"}
  posts:
    clean: {}
    source: {quick: {reader: newsgroups, sample: nowhere}, full: {reader: newsgroups}}
"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    with Server() as running:
        send = HTTPAdapter.send

        def to_this_server_only(adapter, request, **options):
            assert request.url.startswith(f"{running.url}/")  # before anything is sent
            return send(adapter, request, **options)

        monkeypatch.setattr(HTTPAdapter, "send", to_this_server_only)
        posts = File("newsgroups/posts.txt", f"{running.url}/first", other_urls=(f"{running.url}/second",))
        monkeypatch.setitem(READERS, "newsgroups", replace(READERS["newsgroups"], files=(posts,)))
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("WORDLAB_CONTACT", "me@example.org")
        Path("params.yaml").write_text(PARAMS.replace("URL", running.url))
        running.ranges = False
        running.files = dict.fromkeys(["/catalogue", "/api", "/cache/epub/11/pg11.txt", "/first", "/second"], b"text")
        yield running


def test_listing_asks_nothing(server, capsys):
    sources()
    assert f"newsgroups/posts.txt\n  {server.url}/first\n  {server.url}/second\n" in capsys.readouterr().out
    assert not server.requests


def test_each_address_is_asked_once_for_its_first_bytes_and_only_some_learn_the_contact(server, capsys):
    sources(check=True)
    assert sorted(request.path for request in server.requests) == sorted(server.files)
    assert {request.headers["Range"] for request in server.requests} == {"bytes=0-1023"}
    anonymous = {request.path for request in server.requests if "me@" not in request.headers["User-Agent"]}
    assert anonymous == {"/first", "/second"}
    assert capsys.readouterr().out.endswith("All 4 files can be had.\n") and not Path("cache").exists()


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        (answer(403), "403"),
        (answer(202, b""), "202"),
        (answer(429, Retry_After=600), "429"),
        (answer(200), "web page"),
        (answer(200, b""), "empty"),
        (hang_up, "no answer"),
    ],
)
def test_a_fault_is_shown_at_once_and_fails_only_a_file_with_no_other_address(server, capsys, fault, shown):
    server.faults["/first"].append(fault)
    server.faults["/catalogue"].append(fault)
    with pytest.raises(WordlabError, match="1 of 4 files cannot be had: gutenberg/.*rdf-files"):
        sources(check=True)
    failed = [line for line in capsys.readouterr().out.splitlines() if "FAILED" in line]
    assert len(failed) == 2 and all(shown in line for line in failed)


def test_a_cached_file_needs_no_address(server, capsys):
    HttpClient().download(f"{server.url}/first", "posts.txt")
    server.files.clear()
    sources(["posts"], check=True)
    assert "in the download cache" in capsys.readouterr().out


def test_without_a_contact_the_sites_that_want_one_are_not_asked(server, monkeypatch, capsys):
    monkeypatch.delenv("WORDLAB_CONTACT")
    with pytest.raises(WordlabError, match="3 of 4"):
        sources(check=True)
    assert {request.path for request in server.requests} == {"/first", "/second"}
    assert "Set WORDLAB_CONTACT" in capsys.readouterr().out


def test_a_mirror_is_checked_in_place_of_upstream(server):
    server.files["/mirror/newsgroups/posts.txt"] = b"text"
    sources(["posts"], check=True, mirror=f"{server.url}/mirror")
    with pytest.raises(WordlabError, match="posts.txt"):
        sources(["posts"], check=True, mirror="folder")
    Path("folder/newsgroups").mkdir(parents=True)
    Path("folder/newsgroups/posts.txt").touch()
    sources(["posts"], check=True, mirror="folder")
    assert [request.path for request in server.requests] == ["/mirror/newsgroups/posts.txt"]


def test_an_unknown_corpus_is_named(server):
    with pytest.raises(WordlabError, match="Did you mean 'books'"):
        sources(["book"])


def test_every_corpus_of_the_full_profile_has_files_to_check():
    for corpus in load_params(Path(__file__).parents[2] / "params.yaml").corpora.values():
        assert files_asked_for([corpus.source.full], Origin())
