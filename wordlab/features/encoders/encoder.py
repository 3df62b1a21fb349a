"""A pretrained encoder as a model holds it: it encodes each text once, and can be saved and loaded."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import RLock
from typing import Any, Self

import numpy as np
import safetensors.numpy

from wordlab.features.encoders.cache import VectorCache
from wordlab.features.encoders.graph import build_graph
from wordlab.features.encoders.network import GRAPH
from wordlab.features.encoders.runner import Runner
from wordlab.features.encoders.settings import EncoderSettings, Weights
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import sha256_of
from wordlab.runtime.progress import track
from wordlab.runtime.workers import distributed_map

Contents = tuple[str, Weights]  # the tokeniser's JSON, and the weights

_TASK_CHARACTERS = 8_000  # about a second of work
_CHARACTERS_PER_TOKEN = 4
_SETTINGS, _TOKENIZER, _WEIGHTS = "settings.json", "tokenizer.json", "weights.safetensors"


class PretrainedEncoder:
    """Turns texts into vectors. Once `contents` has been read it needs no file, and can be sent to other processes.

    `contents` may be a function, which is called only if a text is not in the cache. `converter` identifies the code
    that made the weights from the model's files: encoders share vectors if they agree in that and in `settings`.
    """

    def __init__(self, settings: EncoderSettings, converter: str, contents: Contents | Callable[[], Contents]) -> None:
        self.settings, self.converter, self._contents = settings, converter, contents
        self._lock = RLock()
        self._runner: Runner | None = None

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], folder: Path) -> Self:
        """What `save` kept. Needs neither the hub nor its cache."""
        try:
            digest = _digest(folder)
        except FileNotFoundError as error:
            raise ValueError(f"its encoder lacks {Path(error.filename).name}") from None
        if not np.array_equal(digest, arrays["digest"]):
            raise ValueError("its encoder's files have changed since they were saved")
        # Models of format 3 do not name their converter, so their vectors are shared only with the very same files.
        converter = str(arrays["converter"]) if "converter" in arrays else arrays["digest"].tobytes().hex()
        contents = (folder / _TOKENIZER).read_bytes().decode(), safetensors.numpy.load_file(folder / _WEIGHTS)
        return cls(EncoderSettings.model_validate_json((folder / _SETTINGS).read_bytes()), converter, contents)

    def save(self, folder: Path) -> dict[str, np.ndarray]:
        tokenizer_json, weights = self.contents()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _SETTINGS).write_bytes(self.settings.model_dump_json().encode())
        (folder / _TOKENIZER).write_bytes(tokenizer_json.encode())
        (folder / _WEIGHTS).write_bytes(safetensors.numpy.save(weights))
        return {"digest": _digest(folder), "converter": np.array(self.converter)}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.settings, self.converter, self.contents())

    @property
    def width(self) -> int:
        return self.settings.width * len(self.settings.output_layers)

    def reading_only(self, layers: tuple[int, ...]) -> Self:
        """An encoder that gives only these of its layers, and holds no weights above the highest of them."""
        tokenizer_json, weights = self.contents()  # read now, so that the result does not depend on the model's files
        if layers == self.settings.output_layers:
            return self
        settings = self.settings.model_copy(update={"layers": layers[-1], "read_layers": layers})
        above = tuple(f"{number}." for number in range(layers[-1], self.settings.layers))
        kept = {name: weight for name, weight in weights.items() if not name.startswith(above)}
        return type(self)(settings, self.converter, (tokenizer_json, with_graph(settings, kept)))

    def encode(self, texts: list[str], show_progress: bool = False) -> np.ndarray:
        """One row of float32 for each text. Texts that the cache lacks are encoded, and kept as soon as they are."""
        cache = VectorCache(self.settings, self.converter)
        distinct = list(dict.fromkeys(texts))
        vectors = cache.get(distinct)
        if new_texts := [text for text in distinct if text not in vectors]:
            tasks = self.tasks(new_texts)
            results = distributed_map(_encode_task, tasks, self)
            if show_progress:
                results = track(results, f"Encoding {len(new_texts):,} texts", len(tasks))
            for task, rows in zip(tasks, results, strict=True):
                cache.put(task, rows)
                vectors.update(zip(task, rows, strict=True))
        return np.array([vectors[text] for text in texts], np.float32).reshape(len(texts), self.width)

    def tasks(self, texts: Sequence[str]) -> list[list[str]]:
        """The texts in lots of similar cost. Sorting brings together texts that can share a batch."""
        tasks: list[list[str]] = []
        filled = _TASK_CHARACTERS
        for text in sorted(texts, key=len, reverse=True):
            if filled >= _TASK_CHARACTERS:
                tasks.append([])
                filled = 0
            tasks[-1].append(text)
            filled += min(len(text) + 1, self.settings.max_tokens * _CHARACTERS_PER_TOKEN)
        return tasks

    def attribute(self, text: str, slopes: np.ndarray) -> np.ndarray:
        """Each character's share of `encode([text]) @ slopes`."""
        return self.runner().attribute(text, slopes)

    def contents(self) -> Contents:
        with self._lock:
            if callable(self._contents):
                self._contents = self._contents()
            return self._contents

    def runner(self) -> Runner:
        """Builds the tokeniser and the network, once, in the process that uses them."""
        with self._lock:
            if self._runner is None:
                contents = self.contents()
                try:
                    self._runner = Runner(self.settings, *contents)
                except (WordlabError, MemoryError, ImportError):
                    raise
                except Exception as error:  # neither library has a narrower class for its errors
                    raise WordlabError(
                        f"The encoder's files are damaged, or do not belong together ({error}). Copy them again."
                    ) from None
            return self._runner


def with_graph(settings: EncoderSettings, weights: Weights) -> Weights:
    """The weights, and among them the graph that runs them under these settings."""
    key = memo.key(memo.code(build_graph.__module__, public=True), settings)
    graph = memo.cached(key, lambda: build_graph(settings, weights), public=True)
    return weights | {GRAPH: np.frombuffer(graph, np.uint8)}


def _digest(folder: Path) -> np.ndarray:
    digests = [sha256_of(folder / name) for name in (_SETTINGS, _TOKENIZER, _WEIGHTS)]
    return np.frombuffer(bytes.fromhex("".join(digests)), np.uint8)


def _encode_task(texts: list[str], encoder: PretrainedEncoder) -> np.ndarray:
    return encoder.runner().encode(texts)
