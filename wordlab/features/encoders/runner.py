"""From texts to vectors of unit length, and from a vector's score back to the characters.

Cached vectors are keyed by this module and all that it imports, so it imports only what takes part in the arithmetic.
"""

from collections import defaultdict

import numpy as np

from wordlab.features.encoders.network import Network
from wordlab.features.encoders.onnx_file import OnnxNetwork
from wordlab.features.encoders.settings import EncoderSettings, Weights
from wordlab.features.encoders.windows import WindowCutter

_BATCH_TOKENS = 384  # more would leave the processor's cache


class Runner:
    """An encoder's tokeniser and network, ready to run. Several threads may use it at once."""

    def __init__(self, settings: EncoderSettings, tokenizer_json: str, weights: Weights) -> None:
        self.settings = settings
        self.cutter = WindowCutter(tokenizer_json, settings)
        self.network = (OnnxNetwork if settings.onnx_file else Network)(settings, weights)

    def encode(self, texts: list[str]) -> np.ndarray:
        """One row of float32 for each text. Only windows of equal length share a batch, so nothing is padded."""
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, text in enumerate(texts):
            for window in self.cutter.windows(text):
                by_length[len(window)].append((row, window))
        sums = np.zeros((len(texts), self.settings.width * len(self.settings.output_layers)))
        for length, windows in sorted(by_length.items()):
            size = max(1, _BATCH_TOKENS // length)
            for start in range(0, len(windows), size):
                batch = windows[start : start + size]
                token_vectors = self._pooled_tokens([window for _, window in batch])
                np.add.at(sums, [row for row, _ in batch], token_vectors.sum(axis=1, dtype=np.float64))
        return (sums / self._lengths(sums)).astype(np.float32)

    def attribute(self, text: str, slopes: np.ndarray) -> np.ndarray:
        """Each character's share of `encode([text]) @ slopes`. The prefix's and the marks' shares are left out."""
        token_vectors = [self._pooled_tokens([window])[0] for window in self.cutter.windows(text)]
        slopes = slopes / self._lengths(np.concatenate(token_vectors).sum(axis=0, dtype=np.float64, keepdims=True))[0]
        shares = np.zeros(len(text))
        for tokens, vectors in zip(self.cutter.characters(text), token_vectors, strict=True):
            for positions, share in zip(tokens, vectors @ slopes, strict=False):  # cls pools one token
                shares[positions] += share / max(len(positions), 1)
        return shares

    def _lengths(self, sums: np.ndarray) -> np.ndarray:
        """For each number in `sums`, the length of the layer's vector that it is part of."""
        by_layer = sums.reshape(-1, self.settings.width)
        return np.repeat(np.linalg.norm(by_layer, axis=1), self.settings.width).reshape(sums.shape)

    def _pooled_tokens(self, windows: list[list[int]]) -> np.ndarray:
        """The vectors of the tokens that pooling adds up, as (windows, tokens, width)."""
        token_vectors = self.network(np.array(windows))
        return token_vectors[:, :1] if self.settings.pooling == "cls" else token_vectors
