"""A tiny invented BERT, stored as Hugging Face would store it, and its forward pass in plain NumPy."""

import json
import string

import numpy as np
import pyarrow as pa
from safetensors.numpy import load_file, save_file
from scipy.special import erf, softmax

from wordlab.features.encoders.view import ENCODER

WIDTH, HEADS, LAYERS, POSITIONS = 32, 4, 2, 48
WORDS = ["good", "bad", "film", "the", "was", "cafe", "query", "start", "middle", "end", "好"]
SIGNS = [*string.ascii_lowercase, *string.digits, *".,!?:"]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, *SIGNS, *(f"##{sign}" for sign in SIGNS)]
PRINT_A_VECTOR = """
import sys, pyarrow
from wordlab.features.encoders import params, view
print(view.ENCODER.encode([pyarrow.array(["good"])], params.EncoderView(encoder=sys.argv[1])).matrix.tolist())
"""


def tiny_encoder(folder, seed=0, **config):
    folder.mkdir(parents=True)
    sizes = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    write(folder / "config.json", {"model_type": "bert", "max_position_embeddings": POSITIONS} | sizes | config)
    write(folder / "tokenizer.json", _tokenizer())
    write(folder / "1_Pooling/config.json", {"pooling_mode": "mean"})
    save_file(_weights(np.random.default_rng(seed)), folder / "model.safetensors")
    return folder


def write(path, value):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value), "utf-8")


def token_vectors(folder, tokens):
    weights = {name: array.astype(float) for name, array in load_file(folder / "model.safetensors").items()}

    def dense(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(rows, name):
        standard = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = weights["embeddings.word_embeddings.weight"][[VOCABULARY.index(token) for token in tokens]]
    rows = rows + weights["embeddings.position_embeddings.weight"][: len(tokens)]
    rows = norm(rows + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = (
            np.split(dense(rows, f"{layer}.attention.self.{part}"), HEADS, 1) for part in ("query", "key", "value")
        )
        heads = [softmax(q @ k.T / (WIDTH / HEADS) ** 0.5, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        rows = norm(rows + dense(np.hstack(heads), f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(rows, f"{layer}.intermediate.dense")
        rows = norm(rows + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
    return rows


def _weights(random):
    tables = {"word": (len(VOCABULARY), 1), "position": (POSITIONS, 0.1), "token_type": (2, 0.1)}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(0, spread, (rows, WIDTH))
        for name, (rows, spread) in tables.items()
    }
    shapes = {"embeddings.LayerNorm": (WIDTH,)}
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            shapes[f"{layer}.attention.{part}"] = WIDTH, WIDTH
        shapes[f"{layer}.intermediate.dense"], shapes[f"{layer}.output.dense"] = (2 * WIDTH, WIDTH), (WIDTH, 2 * WIDTH)
        shapes[f"{layer}.attention.output.LayerNorm"] = shapes[f"{layer}.output.LayerNorm"] = (WIDTH,)
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal("LayerNorm" in name, 0.1, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _tokenizer():
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {
        "version": "1.0",
        "truncation": {"max_length": 8, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "padding": None,
        "added_tokens": [{"id": id, "content": VOCABULARY[id], "special": True} | flags for id in range(4)],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": None,
            "lowercase": True,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: id for id, token in enumerate(VOCABULARY)},
        },
    }


def cached_vectors(texts, view):
    return ENCODER.encode([pa.array(texts)], view).matrix
