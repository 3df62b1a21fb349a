"""Reads a model as Hugging Face stores it, and gives its weights the same names whatever its architecture."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from wordlab.features.encoders import model_files
from wordlab.features.encoders.model_files import ModelFiles
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.settings import EncoderSettings, Pooling, Precision, Weights
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json

# Processors without VNNI add pairs of 8-bit products in 16 bits. With weights of 7 bits that sum cannot overflow.
_LARGEST_WEIGHT = 63
_LARGEST_EMBEDDING = 127
_ROWS_AT_ONCE = 4096
_PLAIN_MODULES = {"Transformer", "Pooling", "Normalize"}
_POOLING_FLAGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}


@dataclass(frozen=True)
class Architecture:
    """What a family of models calls the parts of a layer."""

    layer: str = "encoder.layer"
    query_key_value: tuple[str, ...] = ("attention.self.query", "attention.self.key", "attention.self.value")
    merge: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    expand: str = "intermediate.dense"
    contract: str = "output.dense"
    output_norm: str = "output.LayerNorm"
    first_position: int = 0


_ROBERTA = Architecture(first_position=2)
ARCHITECTURES = {
    "bert": Architecture(),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "mpnet": Architecture(
        query_key_value=("attention.attn.q", "attention.attn.k", "attention.attn.v"),
        merge="attention.attn.o",
        attention_norm="attention.LayerNorm",
        first_position=2,
    ),
    "distilbert": Architecture(
        layer="transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        merge="attention.out_lin",
        attention_norm="sa_layer_norm",
        expand="ffn.lin1",
        contract="ffn.lin2",
        output_norm="output_layer_norm",
    ),
}


def read_settings(files: ModelFiles, view: EncoderView) -> EncoderSettings:
    config = _supported_config(files)
    positions = config.get("max_position_embeddings", 512) - ARCHITECTURES[config["model_type"]].first_position
    try:
        return EncoderSettings(
            checksum=files.checksum,
            precision=view.precision,
            width=config.get("hidden_size") or config["dim"],
            layers=config.get("num_hidden_layers") or config["n_layers"],
            heads=config.get("num_attention_heads") or config["n_heads"],
            epsilon=config.get("layer_norm_eps", 1e-12),
            window=min(positions, _json(files, model_files.LENGTH).get("max_seq_length") or positions),
            max_tokens=view.max_tokens,
            prefix=_prefix(files) if view.prefix is None else view.prefix,
            pooling=view.pooling or _pooling(files),
        )
    except KeyError:
        raise _unsupported(files, f"its {model_files.CONFIG} does not give its size") from None


def read_weights(files: ModelFiles, settings: EncoderSettings) -> Weights:
    architecture = ARCHITECTURES[_supported_config(files)["model_type"]]
    try:
        with safe_open(files.folder / model_files.WEIGHTS, "numpy") as file:
            tensors = _Tensors(file)
            weights = _embeddings(tensors, architecture, settings)
            for number in range(settings.layers):
                weights |= _layer(tensors, architecture, number, settings.precision)
    except KeyError as error:
        raise _unsupported(files, f"its weights lack {error}") from None
    except (SafetensorError, TypeError) as error:
        raise _unsupported(files, f"its {model_files.WEIGHTS} cannot be read ({error})") from None
    return weights


def _unsupported(files: ModelFiles, reason: str) -> WordlabError:
    return WordlabError(
        f"The encoder {files.name} cannot be used: {reason}. "
        f"Choose a sentence encoder of one of these types: {', '.join(ARCHITECTURES)}. intfloat/e5-small-v2 is one."
    )


def _json(files: ModelFiles, name: str) -> Any:
    path = files.folder / name
    try:
        return read_json(path) if path.is_file() else {}
    except ValueError:
        raise _unsupported(files, f"its {name} is not JSON") from None


def _supported_config(files: ModelFiles) -> dict[str, Any]:
    config: dict[str, Any] = _json(files, model_files.CONFIG)
    if config.get("model_type") not in ARCHITECTURES:
        raise _unsupported(files, f"it is of the type {config.get('model_type')}")
    for key, usual in {"hidden_act": "gelu", "activation": "gelu", "position_embedding_type": "absolute"}.items():
        if config.get(key, usual) != usual:
            raise _unsupported(files, f"its {key} is {config[key]}")
    if "auto_map" in config:
        raise _unsupported(files, "it needs code of its own, which wordlab never runs")
    modules = {module["type"].rpartition(".")[2] for module in _json(files, model_files.MODULES)}
    if others := sorted(modules - _PLAIN_MODULES):
        raise _unsupported(files, f"it has a {others[0]} module")
    return config


def _pooling(files: ModelFiles) -> Pooling:
    config = _json(files, model_files.POOLING)
    flagged = [_POOLING_FLAGS.get(key, key) for key, on in config.items() if "pooling_mode_" in key and on]
    mode = config.get("pooling_mode") or " and ".join(flagged) or "mean"
    if mode not in ("mean", "cls"):
        raise _unsupported(files, f"it pools by {mode} (set pooling: mean in the view to use it all the same)")
    return "cls" if mode == "cls" else "mean"


def _prefix(files: ModelFiles) -> str:
    config = _json(files, model_files.PROMPTS)
    if default := config.get("default_prompt_name"):
        return str(config["prompts"][default])
    # The E5 models ask for this prefix in their descriptions, but in none of their files.
    is_e5 = re.search(r"(?<![a-z0-9])e5-(small|base|large)", files.name.lower())
    return "query: " if is_e5 else ""


class _Tensors:
    """A file's tensors in float32, by their present names and without the name of a wrapping model ("bert.")."""

    def __init__(self, file: Any) -> None:
        self._file = file
        stored = file.keys()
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
