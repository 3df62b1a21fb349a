"""What a model's JSON files say about how to run it. A setting that neither they nor the view give is never guessed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordlab.features.encoders import model_files
from wordlab.features.encoders.architectures import ARCHITECTURES
from wordlab.features.encoders.catalogue import BY_CHECKSUM, E5_PREFIX
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.settings import EncoderSettings, Pooling
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json

_PLAIN_MODULES = {"Transformer", "Pooling", "Normalize"}
_POOLING_FLAGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_USUAL_OPERATIONS = {"hidden_act": "gelu", "activation": "gelu", "position_embedding_type": "absolute"}
# The keys of tokenizer_config.json that override BERT's normaliser, and the classes of tokeniser that ignore them.
_NORMALIZER_KEYS = {
    "do_lower_case": "lowercase",
    "strip_accents": "strip_accents",
    "tokenize_chinese_chars": "handle_chinese_chars",
}
_GENERIC_TOKENIZERS = ("PreTrainedTokenizerFast", "TokenizersBackend")
_USUAL_POSITIONS = 512
_E5_NAME = re.compile(r"(?<![a-z0-9])e5-(small|base|large)")
_HOW_TO_CONVERT = (
    "Choose another model, such as intfloat/e5-small-v2, or convert this one with sentence-transformers and give the "
    'folder: SentenceTransformer("{name}"{backend}).save("FOLDER")'
)


@dataclass(frozen=True)
class Description:
    """Reads the JSON files in `folder`. The weights need not be there yet, so a model can be refused early."""

    name: str
    folder: Path

    def weight_files(self, available: Collection[str]) -> tuple[str, ...]:
        """Which of these files to run: the plain weights if wordlab has their architecture, or else an ONNX file."""
        for needed in (model_files.CONFIG, model_files.TOKENIZER):
            if needed not in available:
                raise self._needs_conversion(f"it has no {needed}")
        obstacle = self._obstacle_to_own_network()
        if not obstacle and model_files.WEIGHTS in available:
            return (model_files.WEIGHTS,)
        # The plain model.onnx has the shortest name. Longer ones, such as model_quantized.onnx, are less exact.
        graphs = [name for name in available if re.fullmatch(r"(onnx/)?[^/]+\.onnx", name)]
        if graph := min(graphs, key=lambda name: (len(Path(name).name), name), default=None):
            return graph, *sorted(name for name in available if re.match(rf"{re.escape(graph)}[._]data", name))
        if obstacle:
            raise self._needs_conversion(f"{obstacle}, and it has no ONNX file", ', backend="onnx"')
        raise self._needs_conversion(f"it has no {model_files.WEIGHTS} and no ONNX file")

    def settings(self, view: EncoderView, weight_files: tuple[str, ...], checksum: str) -> EncoderSettings:
        modules = {module["type"].rpartition(".")[2] for module in self._json(model_files.MODULES)}
        if others := sorted(modules - _PLAIN_MODULES):
            raise self._refusal(f"it has a {others[0]} module. Choose a model that ends with its pooling.")
        is_onnx = weight_files != (model_files.WEIGHTS,)
        prefix = self._prefix(checksum) if view.prefix is None else view.prefix
        if prefix and not self._json(model_files.POOLING).get("include_prompt", True):
            raise self._refusal('it leaves its prefix out of the pooling. To use it without one, set prefix: "".')
        depth = 0 if is_onnx else self._size("num_hidden_layers", "n_layers")
        if view.layers and is_onnx:
            raise self._refusal(
                "it runs by its ONNX file, which gives only the last layer. Remove layers from the view."
            )
        if max(view.layers, default=0) > depth:
            raise self._refusal(
                f"it has {depth} layers, so it has no layer {view.layers[-1]}. Change the view's layers."
            )
        return EncoderSettings(
            checksum=checksum,
            onnx_file=weight_files[0] if is_onnx else None,
            precision="float32" if is_onnx else view.precision,
            width=self._size("hidden_size", "dim", "d_model", "n_embd"),
            layers=max(view.layers, default=depth),
            read_layers=view.layers,
            heads=0 if is_onnx else self._size("num_attention_heads", "n_heads"),
            epsilon=self._config.get("layer_norm_eps") or 1e-12,
            window=self._window(),
            max_tokens=view.max_tokens,
            prefix=prefix,
            after_prefix=prefix[len(prefix.rstrip()) :],
            lowercase=bool(self._reading.get("do_lower_case")),
            bert_normalizer=self._bert_normalizer(),
            pooling=view.pooling or self._pooling(),
        )

    @property
    def model_type(self) -> str:
        return str(self._config.get("model_type"))

    @property
    def _config(self) -> Any:
        return self._json(model_files.CONFIG)

    @property
    def _reading(self) -> Any:
        return next(filter(None, map(self._json, (model_files.READING, *model_files.OLD_READING))), {})

    def _obstacle_to_own_network(self) -> str | None:
        config = self._config
        if self.model_type not in ARCHITECTURES:
            return f"it is of the type {self.model_type}"
        for key, usual in _USUAL_OPERATIONS.items():
            if config.get(key, usual) != usual:
                return f"its {key} is {config[key]}"
        return "it needs code of its own, which wordlab never runs" if "auto_map" in config else None

    def _size(self, *keys: str) -> int:
        """The first of these that config.json has: each family of models has its own word."""
        if size := next(filter(None, map(self._config.get, keys)), None):
            return int(size)
        raise self._refusal(f"its {model_files.CONFIG} does not give its {keys[0]}. Choose another model.")

    def _window(self) -> int:
        """The most tokens that the model was meant to take at once."""
        config, architecture = self._config, ARCHITECTURES.get(self.model_type)
        positions = config.get("max_position_embeddings") or config.get("n_positions") or _USUAL_POSITIONS
        positions -= architecture.first_position if architecture else 0
        stated = self._reading.get("max_seq_length") or self._json(model_files.TOKENIZER_CONFIG).get("model_max_length")
        return int(min(positions, stated or positions))

    def _bert_normalizer(self) -> tuple[tuple[str, bool], ...]:
        config = self._json(model_files.TOKENIZER_CONFIG)
        if config.get("tokenizer_class") in _GENERIC_TOKENIZERS:
            return ()
        return tuple((ours, config[key]) for key, ours in _NORMALIZER_KEYS.items() if config.get(key) is not None)

    def _pooling(self) -> Pooling:
        config = self._json(model_files.POOLING)
        modes = config.get("pooling_mode") or [
            _POOLING_FLAGS.get(key, key) for key, on in config.items() if key.startswith("pooling_mode_") and on
        ]
        mode = modes if isinstance(modes, str) else " and ".join(modes)
        if mode in ("mean", "cls"):
            return "cls" if mode == "cls" else "mean"
        if mode:
            raise self._refusal(f"it pools by {mode}. Set pooling: mean in the view to use it all the same.")
        if self._is_plain_language_model():
            return "mean"
        raise self._refusal(
            f"it has no {model_files.POOLING}, which says how its tokens' vectors become the text's. Copy that file "
            "from the original model, or look the answer up in the model's description and set pooling to mean or cls "
            "(in the view, or with --pooling)."
        )

    def _is_plain_language_model(self) -> bool:
        """Such a model, like BERT itself, was trained with no pooling, and the mean is what everybody takes."""
        heads = self._config.get("architectures") or ()
        return not self._json(model_files.MODULES) and any(h.endswith(("ForMaskedLM", "ForPreTraining")) for h in heads)

    def _prefix(self, checksum: str) -> str:
        config = self._json(model_files.PROMPTS)
        if default := config.get("default_prompt_name"):
            return str(config["prompts"][default])
        if checksum in BY_CHECKSUM:  # under whatever name it was copied
            return BY_CHECKSUM[checksum].prefix
        if not _E5_NAME.search(self.name.lower()):
            return ""
        if self.name.startswith("intfloat/"):  # E5's publisher
            return E5_PREFIX
        raise self._refusal(
            "its name suggests an E5 model, which needs a prefix that its files do not give. If it is one, set prefix "
            f'to "{E5_PREFIX}", and otherwise to "" (in the view, or with --prefix).'
        )

    def _json(self, name: str) -> Any:
        path = self.folder / name
        try:
            return read_json(path) if path.is_file() else {}
        except ValueError:
            raise self._refusal(f"its {name} is not JSON. Copy it again.") from None

    def _needs_conversion(self, reason: str, backend: str = "") -> WordlabError:
        return self._refusal(f"{reason}. {_HOW_TO_CONVERT.format(name=self.name, backend=backend)}")

    def _refusal(self, reason_and_remedy: str) -> WordlabError:
        return WordlabError(f"The encoder {self.name} cannot be used: {reason_and_remedy}")
