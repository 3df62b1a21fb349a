import os
import socket
import subprocess
import sys

import pytest

from wordlab.features.encoders import catalogue, defaults
from wordlab.features.encoders.defaults import default_encoder
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER

SHORT, LONG = "a sentence of a dozen words or so, as in a support log", "a long review " * 500


@pytest.mark.parametrize(
    ("languages", "rows", "text", "model", "max_tokens"),
    [
        (["en"], 800, SHORT, catalogue.E5_BASE, 512),
        (["en"], 20_000, SHORT, catalogue.E5_SMALL, 512),
        (["en"], 2_000, LONG, catalogue.E5_SMALL, 256),
        (["de"], 800, SHORT, catalogue.MULTILINGUAL, 512),
        (["en", "zh"], 800, SHORT, catalogue.MULTILINGUAL, 512),
        ([], 800, SHORT, catalogue.MULTILINGUAL, 512),
    ],
)
def test_the_default_suits_the_language_and_the_size(monkeypatch, languages, rows, text, model, max_tokens):
    monkeypatch.setattr(defaults, "_fetch", lambda view, say: (view.encoder, view.max_tokens))
    assert default_encoder(languages, rows, [text]) == (model.name, max_tokens)


def test_a_large_corpus_gets_none_and_is_told_how_to_have_one():
    said = []
    assert default_encoder(["en"], 50_000, [LONG], say=said.append) is None
    assert "about 21 minutes" in said[0]
    assert "--encoder intfloat/e5-small-v2" in said[0]


def test_a_named_folder_is_taken_at_any_size_and_pinned(folder):
    settings = default_encoder(["en"], 10**7, [LONG], str(folder), say=[].append)
    assert ENCODER.encoder(EncoderView(**settings)).settings.checksum == settings["checksum"]


def test_without_the_hub_the_default_is_left_out_and_a_named_model_is_an_error(tmp_path):
    program = """
from wordlab.features.encoders.defaults import default_encoder
from wordlab.runtime.errors import plain_errors
print(default_encoder(["en"], 10, ["text"]))
with plain_errors():
    default_encoder(["en"], 10, ["text"], "intfloat/e5-small-v2")
"""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        hub = {"HF_ENDPOINT": endpoint, "HF_HUB_CACHE": str(tmp_path), "no_proxy": "127.0.0.1"}
        run = subprocess.run([sys.executable, "-c", program], env=os.environ | hub, capture_output=True, text=True)
    assert run.stdout == "None\n"
    assert "The entry is written without an encoder" in run.stderr
    assert "error: The encoder intfloat/e5-small-v2 could not be downloaded" in run.stderr
