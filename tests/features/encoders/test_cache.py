import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pyarrow as pa
import pytest

from tests.support.encoders import PRINT_A_VECTOR, cached_vectors, tiny_encoder
from wordlab.features.encoders import checkpoint, opening
from wordlab.features.encoders.encoder import PretrainedEncoder
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.imports import PACKAGE
from wordlab.runtime.layout import cache_folder

KILLED_AFTER_ONE_TASK = """
import os, sys, pyarrow
from wordlab.features.encoders import cache, params, view
put = cache.VectorCache.put
cache.VectorCache.put = lambda *arguments: (put(*arguments), os._exit(9))
texts = pyarrow.array([f"the film was good {n}" for n in range(1000)])
view.ENCODER.encode([texts], params.EncoderView(encoder=sys.argv[1]))
"""


def test_each_distinct_text_is_encoded_once(folder, encoded):
    view = EncoderView(encoder=str(folder))
    cached_vectors(["good", "bad", "good"], view)
    vectors = cached_vectors(["film", "bad", "good"], view.model_copy(update={"column": "title"}))
    assert sorted(encoded) == ["bad", "film", "good"]
    assert np.array_equal(vectors, ENCODER.encoder(view).runner().encode(["film", "bad", "good"]))


def test_other_settings_do_not_share_vectors(folder, encoded):
    for settings in ({}, {"prefix": "query: "}, {"precision": "float32"}, {"max_tokens": 16}, {"pooling": "cls"}):
        cached_vectors(["good"], EncoderView(encoder=str(folder), **settings))
    assert len(encoded) == 5


def test_weights_are_quantised_once_and_saved_alike(folder, tmp_path, monkeypatch):
    view = EncoderView(encoder=str(folder), prefix="once: ")
    first = ENCODER.encoder(view).save(tmp_path / "first")
    opening._encoder.cache_clear()  # as in another process
    monkeypatch.setattr(checkpoint, "_quantise_rows", None)
    assert np.array_equal(ENCODER.encoder(view).save(tmp_path / "second")["digest"], first["digest"])


@pytest.mark.slow
def test_a_killed_run_is_resumed(folder, encoded):
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_ONE_TASK, folder], check=False).returncode == 9
    view, texts = EncoderView(encoder=str(folder)), [f"the film was good {n}" for n in range(1000)]
    vectors = cached_vectors(texts, view)
    assert 0 < len(encoded) < 1000
    assert np.array_equal(vectors, ENCODER.encoder(view).runner().encode(texts))


def test_a_saved_model_reuses_the_vectors_of_training(folder, tmp_path, encoded):
    view = EncoderView(encoder=str(folder))
    vectors = cached_vectors(["good", "bad"], view)
    saved = PretrainedEncoder.load(ENCODER.encoder(view).save(tmp_path / "saved"), tmp_path / "saved")
    assert np.array_equal(saved.encode(["good", "bad", "film"])[:2], vectors)
    assert sorted(encoded) == ["bad", "film", "good"]


def test_weights_that_other_code_converted_do_not_share_vectors(folder, encoded):
    encoder = ENCODER.encoder(EncoderView(encoder=str(folder)))
    encoder.encode(["good"])
    PretrainedEncoder(encoder.settings, "other code", encoder.contents()).encode(["good"])
    assert encoded == ["good", "good"]


def test_without_a_project_a_text_is_encoded_once_and_nothing_of_it_reaches_the_disk(
    folder, tmp_path, encoded, monkeypatch
):
    monkeypatch.delenv("WORDLAB_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "home")
    monkeypatch.chdir(tmp_path)
    for fold in (["good", "bad"], ["bad", "film"]):
        vectors = cached_vectors(fold, EncoderView(encoder=str(folder)))
    assert sorted(encoded) == ["bad", "film", "good"]
    assert not (tmp_path / ".cache").exists()
    assert not any(vectors[0].tobytes() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.slow
def test_an_edit_to_the_code_that_computes_vectors_is_noticed(folder, tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "code/wordlab", ignore=shutil.ignore_patterns("__pycache__"))

    def vector():
        command = [sys.executable, "-c", PRINT_A_VECTOR, folder]
        return subprocess.check_output(command, cwd=package.parent, text=True)

    before, network = vector(), package / "features/encoders/graph.py"
    network.write_text(network.read_text().replace('"BiasGelu"', '"Add"').replace('bias"), domain=_FUSED', 'bias")'))
    assert vector() != before


def test_a_damaged_vector_is_made_again(folder):
    view = EncoderView(encoder=str(folder))
    vectors = cached_vectors(["good"], view)
    holders = [path for path in cache_folder().rglob("*") if path.is_file() and vectors.tobytes() in path.read_bytes()]
    assert holders
    with closing(sqlite3.connect(holders[0].with_name("cache.db"))) as database, database:
        ((stored,),) = database.execute("SELECT value FROM Cache")
        database.execute("UPDATE Cache SET value = ?", [stored[:-4] + bytes(4)])
    assert np.array_equal(cached_vectors(["good"], view), vectors)


@pytest.mark.slow
def test_a_cluster_gives_the_same_vectors(folder):
    from distributed import LocalCluster

    from wordlab.runtime.workers import cluster

    view, texts = EncoderView(encoder=str(folder)), [f"the film was bad {n}" for n in range(1000)]
    settings = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**settings) as local, cluster(local.scheduler_address):
        vectors = cached_vectors(texts, view)
    assert np.array_equal(vectors, ENCODER.encoder(view).runner().encode(texts))


def test_vectors_are_not_packed_with_other_weights_than_made_them(folder, tmp_path):
    view = EncoderView(encoder=str(folder))
    ENCODER.encode([pa.array(["good"])], view).save(tmp_path / "vectors")
    vectors = ENCODER.load(tmp_path / "vectors")
    assert np.array_equal(ENCODER.pack(view, vectors, [])[0].encode(["good"]), vectors.matrix)
    shutil.copy(tiny_encoder(tmp_path / "other", seed=1) / "model.safetensors", folder)
    with pytest.raises(WordlabError, match="changed since the texts were encoded"):
        ENCODER.pack(view, vectors, [])
