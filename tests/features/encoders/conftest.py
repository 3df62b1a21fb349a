import pytest

from tests.support.encoders import tiny_encoder
from wordlab.features.encoders.runner import Runner


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "cache"))
    return tiny_encoder(tmp_path / "tiny")


@pytest.fixture
def no_cache(monkeypatch):
    """Every vector is computed, not looked up."""
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")


@pytest.fixture
def encoded(monkeypatch):
    """Every text that goes through a model."""
    texts, encode = [], Runner.encode
    monkeypatch.setattr(Runner, "encode", lambda self, task: texts.extend(task) or encode(self, task))
    return texts
