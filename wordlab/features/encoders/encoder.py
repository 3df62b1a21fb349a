"""A pretrained encoder: from texts to vectors of unit length, and from a vector's score back to the characters."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np
import safetensors.numpy

from wordlab.features.encoders import model_files
from wordlab.features.encoders.checkpoint import EncoderSettings, Weights, read_weights
from wordlab.features.encoders.model_files import ModelFiles
from wordlab.features.encoders.network import Network
from wordlab.features.encoders.windows import WindowCutter
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.workers import distributed_map

_BATCH_TOKENS = 384  # more would leave the processor's cache
_TASK_CHARACTERS = 8_000  # about a second of work
_CHARACTERS_PER_TOKEN = 4
_SAVED_FILES = ("settings.json", "tokenizer.json", "weights.safetensors")


class PretrainedEncoder:
    """Holds all that it needs, so it can be saved or sent to a cluster's workers."""

    def __init__(self, settings: EncoderSettings, tokenizer_json: str, weights: Weights) -> None:
        self.settings, self.tokenizer_json, self.weights = settings, tokenizer_json, weights
        self._lock = Lock()
        self._started: tuple[WindowCutter, Network] | None = None

    @classmethod
    def from_files(cls, files: ModelFiles, settings: EncoderSettings) -> Self:
        tokenizer_json = (files.folder / model_files.TOKENIZER).read_text("utf-8")
        read = partial(read_weights, files, settings)
        if settings.precision == "float32":
            return cls(settings, tokenizer_json, read())
        # Quantising takes a second, which every retraining would otherwise spend again.
        return cls(settings, tokenizer_json, memo.kept_arrays(read_weights.__module__, (settings,), read))

    @classmethod
    def load(cls, arrays: Mapping[str, np.ndarray], folder: Path) -> Self:
        """What `save` kept. Needs neither the hub nor its cache."""
        try:
            contents = [(folder / name).read_bytes() for name in _SAVED_FILES]
        except FileNotFoundError as error:
            raise ValueError(f"its encoder lacks {Path(error.filename).name}") from None
        if not np.array_equal(_digest(contents), arrays["digest"]):
            raise ValueError("its encoder's files have changed since they were saved")
        settings, tokenizer, weights = contents
        return cls(EncoderSettings.model_validate_json(settings), tokenizer.decode(), safetensors.numpy.load(weights))

    def save(self, folder: Path) -> dict[str, np.ndarray]:
        settings = self.settings.model_dump_json()
        contents = [settings.encode(), self.tokenizer_json.encode(), safetensors.numpy.save(self.weights)]
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in zip(_SAVED_FILES, contents, strict=True):
            (folder / name).write_bytes(content)
        return {"digest": _digest(contents)}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.settings, self.tokenizer_json, self.weights)

    @property
    def width(self) -> int:
        return self.settings.width

    def encode(self, texts: list[str]) -> np.ndarray:
        """One row of float32 for each text."""
        distinct = list(dict.fromkeys(texts))
        tasks = self.tasks(distinct)
        vectors: dict[str, np.ndarray] = {}
        for task, rows in zip(tasks, self.run(tasks), strict=True):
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

    def run(self, tasks: list[list[str]]) -> Iterator[np.ndarray]:
        """The vectors of each task in turn, computed on every core or on the cluster."""
        return distributed_map(_encode_task, tasks, self)

    def attribute(self, text: str, slopes: np.ndarray) -> np.ndarray:
        """Each character's share of `encode([text]) @ slopes`. The prefix's and the marks' shares are left out."""
        cutter, network = self.start()
        token_vectors = [self._pooled_tokens(network(np.array([window])))[0] for window in cutter.windows(text)]
        length = np.linalg.norm(sum(vectors.sum(axis=0, dtype=np.float64) for vectors in token_vectors))
        shares = np.zeros(len(text))
        for tokens, vectors in zip(cutter.characters(text), token_vectors, strict=True):
            for positions, share in zip(tokens, vectors @ slopes / length, strict=False):  # cls pools one token
                shares[positions] += share / max(len(positions), 1)
        return shares

    def start(self) -> tuple[WindowCutter, Network]:
        """Builds the tokeniser and the network, once, in the process that uses them."""
        with self._lock:
            if self._started is None:
                try:
                    self._started = (
                        WindowCutter(self.tokenizer_json, self.settings),
                        Network(self.settings, self.weights),
                    )
                except (WordlabError, MemoryError, ImportError):
                    raise
                except Exception as error:  # neither library has a narrower class for its errors
                    raise WordlabError(
                        f"The encoder's files are damaged, or do not belong together ({error}). Copy them again."
                    ) from None
            return self._started

    def _pooled_tokens(self, token_vectors: np.ndarray) -> np.ndarray:
        return token_vectors[:, :1] if self.settings.pooling == "cls" else token_vectors

    def encode_task(self, texts: list[str]) -> np.ndarray:
        cutter, network = self.start()
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, text in enumerate(texts):
            for window in cutter.windows(text):
                by_length[len(window)].append((row, window))
        sums = np.zeros((len(texts), self.width))
        for length, windows in sorted(by_length.items()):
            size = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(windows), size):
                batch = windows[start : start + size]
                token_vectors = self._pooled_tokens(network(np.array([window for _, window in batch])))
                np.add.at(sums, [row for row, _ in batch], token_vectors.sum(axis=1, dtype=np.float64))
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)


def _digest(contents: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(hashlib.sha256(content).digest() for content in contents), np.uint8)


def _encode_task(texts: list[str], encoder: PretrainedEncoder) -> np.ndarray:
    return encoder.encode_task(texts)
