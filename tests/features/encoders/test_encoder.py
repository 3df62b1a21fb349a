import json
import pickle
import shutil
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from tests.support.encoders import (
    POSITIONS,
    PRINT_A_VECTOR,
    VOCABULARY,
    WIDTH,
    WORDS,
    tiny_encoder,
    token_vectors,
    write,
)
from wordlab.features.encoders.encoder import PretrainedEncoder
from wordlab.features.encoders.network import _distance_bias
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.sessions import onnx_runtime
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.usefixtures("no_cache")

TOKENS = ["[CLS]", "the", "film", "was", "good", "!", "[SEP]"]


def encoder(folder, **settings):
    return ENCODER.encoder(EncoderView(encoder=str(folder), **settings))


def unit(vector):
    return vector / np.linalg.norm(vector)


def random_texts(count):
    random = np.random.default_rng(0)
    return [" ".join(random.choice(WORDS, length)) for length in random.integers(0, 90, count)]


def read(model, text):
    return [[VOCABULARY[id] for id in window] for window in model.runner().cutter.windows(text)]


@pytest.mark.parametrize(("precision", "cosine"), [("float32", 0.999999), ("int8", 0.999)])
def test_vectors_are_berts(folder, precision, cosine):
    (vector,) = encoder(folder, precision=precision).encode(["The film was GOOD!"])
    assert vector @ unit(token_vectors(folder, TOKENS).mean(axis=0)) > cosine


def test_pooling_prefix_and_length_come_from_the_models_files(folder):
    write(folder / "1_Pooling/config.json", {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False})
    write(folder / "config_sentence_transformers.json", {"prompts": {"q": "query: "}, "default_prompt_name": "q"})
    write(folder / "sentence_bert_config.json", {"max_seq_length": 20})
    model = encoder(folder, precision="float32")
    expected = token_vectors(folder, ["[CLS]", "query", ":", "good", "[SEP]"])[0]
    np.testing.assert_allclose(model.encode(["good"])[0], unit(expected), atol=1e-5)
    assert [len(window) for window in read(model, "good " * 32)] == [20, 20]


def test_weights_under_old_names_give_the_same_vectors(folder):
    before = encoder(folder).encode(["good"])
    weights = load_file(folder / "model.safetensors")
    old = {f"bert.{name}".replace("Norm.weight", "Norm.gamma"): array for name, array in weights.items()}
    save_file(old, folder / "model.safetensors")
    assert np.array_equal(encoder(folder).encode(["good"]), before)


def test_mpnets_distances_fall_in_the_published_buckets():
    buckets = _distance_bias(np.arange(32.0)[:, None], 200)[0, 0]
    distances = [0, 1, 7, 8, 11, 12, 16, 31, 32, 64, 127, 199]
    assert buckets[distances, 0].tolist() == [0, 1, 7, 8, 8, 9, 10, 11, 12, 14, 15, 15]
    assert buckets[0, distances].tolist() == [0, 17, 23, 24, 24, 25, 26, 27, 28, 30, 31, 31]


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_vector_depends_on_neither_batch_nor_threads(folder, precision, monkeypatch):
    model, texts = encoder(folder, precision=precision), random_texts(200)
    monkeypatch.setenv("WORDLAB_THREADS", "1")
    alone = np.vstack([model.encode([text]) for text in texts])
    monkeypatch.setenv("WORDLAB_THREADS", "3")
    assert len(model.tasks(texts)) > 2
    assert np.array_equal(model.encode(texts), alone)


@pytest.mark.parametrize("repeats", [300, 100_000])
def test_a_long_text_is_read_at_its_start_middle_and_end(folder, repeats):
    windows = read(encoder(folder, max_tokens=384), "start " * repeats + "middle " * repeats + "end " * repeats)
    tokens = [token for window in windows for token in window[1:-1]]
    assert max(map(len, windows)) <= POSITIONS
    assert len(tokens) <= 384
    assert min(tokens.count(word) for word in ("start", "middle", "end")) > 100


def test_odd_texts_have_vectors(folder):
    vectors = encoder(folder).encode(["", " \n", "\ud800", "😀" * 5, "\x00"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert encoder(folder).encode([]).shape == (0, WIDTH)


def test_each_word_gets_the_share_of_its_own_tokens(folder):
    text, slopes = "  Café xy\u200b 😀😀 好!", np.random.default_rng(0).normal(size=WIDTH)
    vectors = token_vectors(folder, ["[CLS]", "cafe", "x", "##y", "[UNK]", "好", "!", "[SEP]"])
    by_token = vectors @ slopes / np.linalg.norm(vectors.sum(axis=0))
    model = encoder(folder, precision="float32")
    shares = model.attribute(text, slopes)
    spans = [(2, 6), (7, 8), (8, 9), (9, 14), (14, 15), (15, 16)]
    np.testing.assert_allclose([shares[start:stop].sum() for start, stop in spans], by_token[1:-1], atol=1e-5)
    assert shares.sum() + by_token[[0, -1]].sum() == pytest.approx(model.encode([text])[0] @ slopes, abs=1e-5)


def test_what_is_not_read_has_no_share(folder):
    text = "start " * 5000 + "middle " * 5000 + "end " * 5000
    shares = encoder(folder, max_tokens=32).attribute(text, np.ones(WIDTH))
    assert shares[0] and shares[-2]
    assert not shares[100:-100].any()


def test_a_saved_or_pickled_encoder_needs_no_other_file(folder, tmp_path):
    model, texts = encoder(folder), random_texts(5)
    vectors, arrays = model.encode(texts), model.save(tmp_path / "saved")
    shutil.rmtree(folder)
    assert np.array_equal(PretrainedEncoder.load(arrays, tmp_path / "saved").encode(texts), vectors)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).encode(texts), vectors)

    with (tmp_path / "saved/weights.safetensors").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"1234")
    with pytest.raises(ValueError, match="have changed"):
        PretrainedEncoder.load(arrays, tmp_path / "saved")


@pytest.mark.slow
def test_weights_in_bfloat16_are_read(folder):
    weights = {
        name: array.astype(ml_dtypes.bfloat16) for name, array in load_file(folder / "model.safetensors").items()
    }
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors")
    expected = encoder(folder).encode(["good"])
    save_file(weights, folder / "model.safetensors")
    # In a process of its own, since importing ml_dtypes here has changed NumPy.
    command = [sys.executable, "-c", PRINT_A_VECTOR, folder]
    assert json.loads(subprocess.check_output(command)) == expected.tolist()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "gpt2"}, "of the type gpt2, and it has no ONNX file"),
        ({"hidden_act": "relu"}, "hidden_act is relu"),
        ({"auto_map": {"AutoModel": "own.Model"}}, "code of its own"),
        ({"num_hidden_layers": 3}, "weights lack 'encoder.layer.2"),
    ],
)
def test_an_unsupported_model_is_refused_with_the_cause(tmp_path, config, cause):
    with pytest.raises(WordlabError, match=cause):
        encoder(tiny_encoder(tmp_path / "model", **config)).encode(["good"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", "version of a git-lfs pointer", "cannot be read"),
        ("config.json", "{", "not JSON"),
        ("tokenizer.json", "{}", "damaged"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "Dense module"),
        ("1_Pooling/config.json", '{"pooling_mode_max_tokens": true}', "pools by .*max"),
    ],
)
def test_a_bad_file_is_named(folder, name, content, cause):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(content)
    with pytest.raises(WordlabError, match=cause):
        encoder(folder).encode(["good"])


def test_changed_or_missing_files_are_noticed(folder, tmp_path):
    checksum = encoder(folder).settings.checksum
    assert encoder(folder, checksum=checksum).width == WIDTH
    with pytest.raises(WordlabError, match=f"not {checksum}"):
        encoder(tiny_encoder(tmp_path / "other", seed=1), checksum=checksum)
    (folder / "model.safetensors").unlink()
    with pytest.raises(WordlabError, match=r"has no model\.safetensors"):
        encoder(folder)
    with pytest.raises(WordlabError, match="is not a folder"):
        encoder(tmp_path / "absent")


def test_windows_without_the_visual_cpp_runtime_is_told_to_install_it(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(WordlabError, match=r"DLL load failed.*Visual C\+\+"):
        onnx_runtime()
