import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from pydantic import TypeAdapter

from tests.support.server import Server
from wordlab.corpora.download import download
from wordlab.corpora.fetching import web
from wordlab.corpora.preprocess import preprocess
from wordlab.corpora.table import StoredCorpus
from wordlab.params.cleaning import Cleaning
from wordlab.params.corpora import AnySource

SAMPLES = Path(__file__).parents[2] / "data/samples"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty project folder with a download cache of its own."""
    monkeypatch.chdir(tmp_path)
    for name in ("DVC_ROOT", "WORDLAB_CONTACT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / ".cache"))
    return tmp_path


@pytest.fixture
def server(workspace, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(web, "RETRY_POLICY", web.RetryPolicy(retries=3, backoff=0, timeout=10, lag=0))
    with Server() as running:
        yield running


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the code asked to sleep, in place of sleeping them."""
    asked = []
    monkeypatch.setattr("time.sleep", lambda seconds: asked.append(seconds) if seconds else None)
    return asked


@pytest.fixture
def mirror(workspace):
    """The invented samples, merged into one mirror folder that a test may edit."""
    for name in ("books", "toxic", "tweets", "nsmc", "opinions"):
        shutil.copytree(SAMPLES / name, workspace / "mirror", dirs_exist_ok=True)
    return workspace / "mirror"


@pytest.fixture
def build(workspace):
    """Download and preprocess a source, by default from the folder `mirror`. Returns its rows and its CorpusInfo."""

    def run(reader, clean=(), mirror="mirror", **settings):
        assert mirror or {"catalogue", "host", "wikipedia"} <= settings.keys(), "this would reach upstream"
        source = TypeAdapter(AnySource).validate_python({"reader": reader, **settings})
        download(source, mirror, Path("raw"))
        preprocess(source, Cleaning(**dict.fromkeys(clean, True)), Path("raw"), Path("corpus"))
        return pq.read_table("corpus/table.parquet").to_pylist(), StoredCorpus(Path("corpus")).about

    return run
