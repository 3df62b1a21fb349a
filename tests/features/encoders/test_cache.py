import shutil
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from tests.support.encoders import cached_vectors, tiny_encoder
from wordlab.features.encoders import cache, checkpoint
from wordlab.features.encoders.encoder import PretrainedEncoder
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import cache_folder

KILLED_AFTER_ONE_TASK = """
import os, sys, pyarrow
from wordlab.features.encoders import cache, params, view
put = cache.VectorCache.put
cache.VectorCache.put = lambda *arguments: (put(*arguments), os._exit(9))
texts = pyarrow.array([f"the film was good {n}" for n in range(1000)])
view.ENCODER.encode([texts], params.EncoderView(encoder=sys.argv[1]))
"""


@pytest.fixture
def encoded(monkeypatch):
    """Every text that goes through a model."""
    texts, encode = [], PretrainedEncoder.encode_task
    monkeypatch.setattr(PretrainedEncoder, "encode_task", lambda self, task: texts.extend(task) or encode(self, task))
    return texts


def test_each_distinct_text_is_encoded_once(folder, encoded):
    view = EncoderView(encoder=str(folder))
    cached_vectors(["good", "bad", "good"], view)
    vectors = cached_vectors(["film", "bad", "good"], view.model_copy(update={"column": "title"}))
    assert sorted(encoded) == ["bad", "film", "good"]
    assert np.array_equal(vectors, ENCODER.encoder(view).encode(["film", "bad", "good"]))


def test_other_settings_do_not_share_vectors(folder, encoded):
    for settings in ({}, {"prefix": "query: "}, {"precision": "float32"}, {"max_tokens": 16}, {"pooling": "cls"}):
        cached_vectors(["good"], EncoderView(encoder=str(folder), **settings))
    assert len(encoded) == 5


def test_weights_are_quantised_once_and_saved_alike(folder, tmp_path, monkeypatch):
    view = EncoderView(encoder=str(folder), prefix="once: ")
    first = ENCODER.encoder(view).save(tmp_path / "first")
    monkeypatch.setattr(checkpoint, "_quantise_rows", None)
    assert np.array_equal(ENCODER.encoder(view).save(tmp_path / "second")["digest"], first["digest"])


def test_a_killed_run_is_resumed(folder, encoded):
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_TASK, folder], check=False).returncode == 9
    view, texts = EncoderView(encoder=str(folder)), [f"the film was good {n}" for n in range(1000)]
    vectors = cached_vectors(texts, view)
    assert 0 < len(encoded) < 1000
    assert np.array_equal(vectors, ENCODER.encoder(view).encode(texts))


def test_the_oldest_vectors_make_room(folder, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE_MB", "1")
    with cache.open_cache(ENCODER.encoder(EncoderView(encoder=str(folder))).settings) as vectors:
        for lot in range(50):
            vectors.put([f"{lot} {row}" for row in range(50)], np.ones((50, 384)))
        assert vectors.get("0 0") is None
        assert vectors.get("49 0").tolist() == [1] * 384
    assert (cache_folder() / "vectors.sqlite").stat().st_size < 1.3e6


def test_a_damaged_cache_is_named(folder):
    cache_folder().mkdir()
    (cache_folder() / "vectors.sqlite").write_text("not a database" * 100)
    with pytest.raises(WordlabError, match=r"delete .*vectors\.sqlite"):
        cached_vectors(["good"], EncoderView(encoder=str(folder)))


def test_a_cluster_gives_the_same_vectors(folder):
    from distributed import LocalCluster

    from wordlab.runtime.workers import cluster

    view, texts = EncoderView(encoder=str(folder)), [f"the film was bad {n}" for n in range(1000)]
    settings = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**settings) as local, cluster(local.scheduler_address):
        vectors = cached_vectors(texts, view)
    assert np.array_equal(vectors, ENCODER.encoder(view).encode(texts))


def test_vectors_are_not_packed_with_other_weights_than_made_them(folder, tmp_path):
    view = EncoderView(encoder=str(folder))
    ENCODER.encode([pa.array(["good"])], view).save(tmp_path / "vectors")
    vectors = ENCODER.load(tmp_path / "vectors")
    assert np.array_equal(ENCODER.pack(view, vectors, [])[0].encode(["good"]), vectors.matrix)
    shutil.copy(tiny_encoder(tmp_path / "other", seed=1) / "model.safetensors", folder)
    with pytest.raises(WordlabError, match="changed since the texts were encoded"):
        ENCODER.pack(view, vectors, [])
