"""Reads a model as Hugging Face stores it, and gives its weights the same names whatever its architecture."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from wordlab.features.encoders.architectures import Architecture
from wordlab.features.encoders.settings import EncoderSettings, Precision, Weights
from wordlab.runtime.errors import WordlabError

# Processors without VNNI add pairs of 8-bit products in 16 bits. With weights of 7 bits that sum cannot overflow.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127
_ROWS_AT_ONCE = 4096


def read_weights(path: Path, architecture: Architecture, settings: EncoderSettings) -> Weights:
    """The weights in a safetensors file, in the form and the precision that `Network` takes."""
    try:
        with safe_open(path, "numpy") as file:
            tensors = _Tensors(file)
            weights = _embeddings(tensors, architecture, settings)
            for number in range(settings.layers):
                weights |= _layer(tensors, architecture, number, settings.precision)
    except KeyError as error:
        raise WordlabError(f"{path} is not an encoder's: its weights lack {error}. Choose another model.") from None
    except (SafetensorError, TypeError, AttributeError) as error:
        raise WordlabError(f"The encoder's {path} cannot be read ({error}). Copy it again.") from None
    return weights


class _Tensors:
    """A file's tensors in float32, by their present names and without the name of a wrapping model ("bert.")."""

    def __init__(self, file: Any) -> None:
        self._file = file
        stored = file.keys()
        if any(file.get_slice(name).get_dtype() == "BF16" for name in stored):
            import ml_dtypes  # noqa: F401  teaches NumPy bfloat16, but takes long to import
        self.names = {self._plain(name): name for name in stored}

    @staticmethod
    def _plain(name: str) -> str:
        name = re.sub(r"^\w+\.(?=(embeddings|encoder|transformer)\.)", "", name)
        return name.replace(".gamma", ".weight").replace(".beta", ".bias")

    def __getitem__(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(self.names[name]), np.float32)


def _embeddings(tensors: _Tensors, architecture: Architecture, settings: EncoderSettings) -> Weights:
    weights = {
        "tokens": tensors["embeddings.word_embeddings.weight"],
        "positions": tensors["embeddings.position_embeddings.weight"][architecture.first_position :],
        "norm.weight": tensors["embeddings.LayerNorm.weight"],
        "norm.bias": tensors["embeddings.LayerNorm.bias"],
    }
    if (segments := "embeddings.token_type_embeddings.weight") in tensors.names:
        weights["positions"] = weights["positions"] + tensors[segments][0]  # every text is a first segment
    if (distances := "encoder.relative_attention_bias.weight") in tensors.names:
        weights["distances"] = tensors[distances]
    if settings.precision == "int8":
        weights["tokens"], weights["tokens.scale"] = _quantise_rows(weights["tokens"], _LARGEST_EMBEDDING)
    return weights


def _layer(tensors: _Tensors, architecture: Architecture, number: int, precision: Precision) -> Weights:
    def stacked(parts: tuple[str, ...], kind: str) -> np.ndarray:
        return np.concatenate([tensors[f"{architecture.layer}.{number}.{part}.{kind}"] for part in parts])

    weights = {}
    for name in ("query_key_value", "merge", "attention_norm", "expand", "contract", "output_norm"):
        parts = architecture.query_key_value if name == "query_key_value" else (getattr(architecture, name),)
        weight = stacked(parts, "weight")
        if weight.ndim == 2 and precision == "int8":
            weight, weights[f"{number}.{name}.scale"] = _quantise_rows(weight, _LARGEST_WEIGHT)
        weights[f"{number}.{name}.weight"] = np.ascontiguousarray(weight.T)  # inputs by outputs
        weights[f"{number}.{name}.bias"] = stacked(parts, "bias")
    return weights


def _quantise_rows(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers up to `largest`, and the scale of each row."""
    peaks = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = np.where(peaks > 0, peaks / np.float32(largest), np.float32(1))
    whole = np.empty(matrix.shape, np.int8)
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        whole[rows] = np.rint(matrix[rows] / scales[rows, None])
    return whole, scales
