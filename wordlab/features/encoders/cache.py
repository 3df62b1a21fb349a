"""Vectors kept in the store by their text and by all that made them, so that no text is encoded twice."""

import hashlib
from collections.abc import Sequence

import numpy as np

from wordlab.runtime import memo, store


class VectorCache:
    """The vectors of one encoder. `module` holds the code that computes them, and `identity` says all else."""

    def __init__(self, module: str, *identity: object) -> None:
        self._encoder = memo.key(memo.code(module), *identity).encode()

    def get(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """The vectors of those texts that have one."""
        contents = store.get_many(list(map(self._key, texts)), kind="vectors")
        return {text: np.frombuffer(content, "<f4") for text, content in zip(texts, contents, strict=True) if content}

    def put(self, texts: Sequence[str], vectors: np.ndarray) -> None:
        rows = zip(texts, vectors.astype("<f4"), strict=True)
        store.put_many({self._key(text): row.tobytes() for text, row in rows}, kind="vectors")

    def _key(self, text: str) -> str:
        return hashlib.sha256(self._encoder + text.encode("utf-8", "surrogatepass")).hexdigest()[:32]
