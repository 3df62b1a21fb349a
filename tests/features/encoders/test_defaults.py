import os
import socket
import subprocess
import sys

import pytest

from wordlab.features.encoders import catalogue, defaults
from wordlab.features.encoders.defaults import default_encoder, named_encoder, with_layers
from wordlab.features.encoders.hub import HubError
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER

SHORT, LONG = "a sentence of a dozen words or so, as in a support log", "a long review " * 500


@pytest.mark.parametrize(
    ("languages", "rows", "text", "model", "max_tokens"),
    [
        (["english"], 800, SHORT, catalogue.E5_LARGE, 512),
        (["english"], 5_000, SHORT, catalogue.E5_BASE, 512),
        (["english"], 20_000, SHORT, catalogue.E5_SMALL, 512),
        (["english"], 2_000, LONG, catalogue.E5_SMALL, 256),
        (["german"], 800, SHORT, catalogue.MULTILINGUAL_MPNET, 512),
        (["german"], 20_000, SHORT, catalogue.MULTILINGUAL, 512),
        (["english", "chinese"], 800, SHORT, catalogue.MULTILINGUAL_MPNET, 512),
        ([], 800, "iPhone 7 32GB", catalogue.E5_LARGE, 512),
        ([], 800, "Größe 42", catalogue.MULTILINGUAL_MPNET, 512),
    ],
)
def test_the_default_suits_the_language_and_the_size(monkeypatch, languages, rows, text, model, max_tokens):
    monkeypatch.setattr(defaults, "_fetch", lambda view: (view.encoder, view.max_tokens))
    assert default_encoder(languages, rows, [text], supervised=True) == (model.name, max_tokens)


def test_without_the_hub_the_best_model_on_this_machine_is_taken(monkeypatch):
    def fetch(view):
        if not defaults.is_downloaded(view):
            raise HubError("No network.")
        return view.encoder, []

    monkeypatch.setattr(defaults, "is_downloaded", lambda view: view.encoder == catalogue.E5_SMALL.name)
    monkeypatch.setattr(defaults, "_fetch", fetch)
    chosen, said = default_encoder(["english"], 800, [SHORT], supervised=True)
    assert chosen == catalogue.E5_SMALL.name and "No network. A smaller one" in said[0]


def test_only_a_small_file_gets_a_choice_of_layers():
    entry = {"encoder": catalogue.E5_BASE.name}
    assert with_layers(entry, 800)["layers"] == (10, 12)
    assert with_layers(entry, 8_000) == entry


def test_a_large_corpus_gets_none_and_is_told_how_to_have_one():
    settings, said = default_encoder(["english"], 50_000, [LONG], supervised=True)
    assert settings is None
    assert "about 11 minutes" in said[0]
    assert "--encoder sentence-transformers/all-MiniLM-L6-v2" in said[0]


def test_a_named_folder_is_taken_at_any_size_and_pinned(folder):
    settings, _ = named_encoder(str(folder), 10**7, [LONG])
    assert ENCODER.encoder(EncoderView(**settings)).settings.checksum == settings["checksum"]


@pytest.mark.slow
def test_without_the_hub_the_default_is_left_out_and_a_named_model_is_an_error(tmp_path):
    program = """
from wordlab.features.encoders.defaults import default_encoder, named_encoder
from wordlab.runtime.errors import plain_errors
print(default_encoder(["english"], 10, ["text"], True))
with plain_errors():
    named_encoder("intfloat/e5-small-v2", 10, ["text"])
"""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        hub = {"HF_ENDPOINT": endpoint, "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"}
        run = subprocess.run([sys.executable, "-c", program], env=os.environ | hub, capture_output=True, text=True)
    assert run.stdout.startswith("(None, ")
    assert "The entry is written without an encoder" in run.stdout
    assert "error: The encoder intfloat/e5-small-v2 could not be downloaded" in run.stderr
