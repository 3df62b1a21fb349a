"""Vectors kept in the store by their text and by all that made them, so that no text is encoded twice."""

import hashlib
from collections.abc import Sequence

import numpy as np

from wordlab.features.encoders.runner import Runner
from wordlab.features.encoders.settings import EncoderSettings
from wordlab.runtime import memo, store


class VectorCache:
    """The vectors of one encoder. Each layer's is kept apart, so a model that reads fewer layers finds its own."""

    def __init__(self, settings: EncoderSettings, converter: str) -> None:
        code = memo.code(Runner.__module__)
        self._layers = [memo.key(code, converter, settings.of_layer(each)) for each in settings.output_layers]

    def get(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """The rows of those texts that have a vector for every layer."""
        by_layer = [store.get_many([_key(layer, text) for text in texts], kind="vectors") for layer in self._layers]
        by_text = zip(texts, *by_layer, strict=True)
        return {text: np.frombuffer(b"".join(parts), "<f4") for text, *parts in by_text if all(parts)}

    def put(self, texts: Sequence[str], rows: np.ndarray) -> None:
        entries: dict[str, bytes] = {}
        for layer, vectors in zip(self._layers, np.hsplit(rows.astype("<f4"), len(self._layers)), strict=True):
            entries |= {_key(layer, text): vector.tobytes() for text, vector in zip(texts, vectors, strict=True)}
        store.put_many(entries, kind="vectors")


def _key(layer: str, text: str) -> str:
    return hashlib.sha256((layer + text).encode("utf-8", "surrogatepass")).hexdigest()[:32]
