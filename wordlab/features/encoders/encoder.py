"""A pretrained encoder as a model holds it: it encodes each text once, and can be saved and loaded."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import RLock
from typing import Any, Self

import numpy as np
import safetensors.numpy

from wordlab.features.encoders.cache import VectorCache
from wordlab.features.encoders.runner import Runner
from wordlab.features.encoders.settings import EncoderSettings, Weights
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track
from wordlab.runtime.workers import distributed_map

Contents = tuple[str, Weights]  # the tokeniser's JSON, and the weights

_TASK_CHARACTERS = 8_000  # about a second of work
_CHARACTERS_PER_TOKEN = 4
_SAVED_FILES = ("settings.json", "tokenizer.json", "weights.safetensors")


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
            files = [(folder / name).read_bytes() for name in _SAVED_FILES]
        except FileNotFoundError as error:
            raise ValueError(f"its encoder lacks {Path(error.filename).name}") from None
        if not np.array_equal(_digest(files), arrays["digest"]):
            raise ValueError("its encoder's files have changed since they were saved")
        settings, tokenizer, weights = files
        # Models of format 3 do not name their converter, so their vectors are shared only with the very same files.
        converter = str(arrays["converter"]) if "converter" in arrays else arrays["digest"].tobytes().hex()
        contents = tokenizer.decode(), safetensors.numpy.load(weights)
        return cls(EncoderSettings.model_validate_json(settings), converter, contents)

    def save(self, folder: Path) -> dict[str, np.ndarray]:
        tokenizer_json, weights = self.contents()
        files = [self.settings.model_dump_json().encode(), tokenizer_json.encode(), safetensors.numpy.save(weights)]
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in zip(_SAVED_FILES, files, strict=True):
            (folder / name).write_bytes(content)
        return {"digest": _digest(files), "converter": np.array(self.converter)}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.settings, self.converter, self.contents())

    @property
    def width(self) -> int:
        return self.settings.width

    def encode(self, texts: list[str], show_progress: bool = False) -> np.ndarray:
        """One row of float32 for each text. Texts that the cache lacks are encoded, and kept as soon as they are."""
        cache = VectorCache(Runner.__module__, self.settings, self.converter)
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


def _digest(files: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(hashlib.sha256(content).digest() for content in files), np.uint8)


def _encode_task(texts: list[str], encoder: PretrainedEncoder) -> np.ndarray:
    return encoder.runner().encode(texts)
