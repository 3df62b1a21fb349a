"""Runs wordlab's own graph of a transformer, with a model's weights."""

import numpy as np

from wordlab.features.encoders.graph import build_graph
from wordlab.features.encoders.sessions import onnx_runtime, session_options, start_session
from wordlab.features.encoders.settings import EncoderSettings, Weights

GRAPH = "graph"  # among the weights, the bytes of the graph, if it has been built already
_OUTSIDE_THE_GRAPH = (GRAPH, "tokens", "tokens.scale", "positions", "distances")
_FARTHEST_DISTANCE = 128  # MPNet tells no greater distances between tokens apart


class Network:
    """From token ids to token vectors. Several threads may call it at once."""

    def __init__(self, settings: EncoderSettings, weights: Weights) -> None:
        self._weights = weights
        onnxruntime, options = onnx_runtime(), session_options()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is fused already
        names = [name for name in weights if name not in _OUTSIDE_THE_GRAPH]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in names]
        options.add_external_initializers(names, values)
        graph = weights[GRAPH].tobytes() if GRAPH in weights else build_graph(settings, weights)
        self._session = start_session(graph, options)

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """`ids` is (texts, tokens); the result is (texts, tokens, width), with the layers read side by side."""
        # Looked up here, so that a saved model's large table is read only where it is needed.
        embedded = self._weights["tokens"][ids]
        if "tokens.scale" in self._weights:
            embedded = embedded * self._weights["tokens.scale"][ids][..., None]
        inputs = {"embedded": embedded + self._weights["positions"][: ids.shape[1]]}
        if "distances" in self._weights:
            inputs["attention_bias"] = _distance_bias(self._weights["distances"], ids.shape[1])
        vectors: np.ndarray = self._session.run(None, inputs)[0]
        return vectors


def _distance_bias(table: np.ndarray, length: int) -> np.ndarray:
    """MPNet's bias for every pair of tokens, as (1, heads, length, length), from a table of (buckets, heads).

    Each direction has half of the buckets. Half of those are exact distances, and the rest grow logarithmically.
    """
    one_way, exact = len(table) // 2, len(table) // 4
    offsets = np.arange(1 - length, length)
    distances = np.abs(offsets)
    growth = np.log2(np.maximum(distances, exact) / exact) / np.log2(_FARTHEST_DISTANCE / exact)
    far = np.minimum(exact + (growth * (one_way - exact)).astype(int), one_way - 1)
    by_offset = table[np.where(distances < exact, distances, far) + one_way * (offsets > 0)].T
    windows = np.lib.stride_tricks.sliding_window_view(by_offset, length, axis=1)
    return np.ascontiguousarray(windows[None, :, ::-1])
