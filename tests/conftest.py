import os
import tempfile
from pathlib import Path

import pytest

# `wordlab add` would download an encoder, or find one on this machine. So tests and the commands that they start see
# no hub and an empty cache of models, unless they ask for `real_hub`.
_HF_HOME = Path(os.environ.get("HF_HOME", "~/.cache/huggingface")).expanduser()
_MODELS = os.environ.setdefault("WORDLAB_TEST_MODELS", os.environ.get("HF_HUB_CACHE", str(_HF_HOME / "hub")))
_NO_MODELS = tempfile.TemporaryDirectory()
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=_NO_MODELS.name, HF_HUB_DISABLE_TELEMETRY="1")


@pytest.fixture
def real_hub(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", _MODELS)


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    """No test reads or fills the checkout's own cache by accident."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
