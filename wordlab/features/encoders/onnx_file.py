"""A network of any architecture, run from the ONNX file that its publisher exported."""

from pathlib import PurePosixPath
from typing import Any

import numpy as np

from wordlab.features.encoders.sessions import session_options, start_session
from wordlab.features.encoders.settings import EncoderSettings, Weights
from wordlab.runtime.errors import WordlabError

_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")
_OUTPUTS = ("last_hidden_state", "token_embeddings")  # the usual names of the tokens' vectors
_TYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32}
_EXPORT_AGAIN = "Export it for the task feature-extraction, or choose another model."


class OnnxNetwork:
    """From token ids to token vectors. `files` holds the bytes of the ONNX file, and of any files with its data."""

    def __init__(self, settings: EncoderSettings, files: Weights) -> None:
        options = session_options()
        if data := {PurePosixPath(name).name: file for name, file in files.items() if name != settings.onnx_file}:
            buffers = list(data.values())
            options.add_external_initializers_from_files_in_memory(list(data), buffers, list(map(len, buffers)))
        self._session = start_session(files[str(settings.onnx_file)].tobytes(), options)
        self._inputs = {each.name: _TYPES.get(each.type, np.int64) for each in self._session.get_inputs()}
        if unknown := sorted(self._inputs.keys() - _INPUTS):
            raise WordlabError(f"The encoder's {settings.onnx_file} asks for the input {unknown[0]}. {_EXPORT_AGAIN}")
        probe = np.arange(5, 29).reshape(3, 8)
        self._output = self._token_output(probe[:1], settings)
        self._takes_batches = self._ignores_its_batch(probe)

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """`ids` is (texts, tokens); the result is (texts, tokens, width)."""
        return self._run(ids) if self._takes_batches else self._run_singly(ids)

    def _token_output(self, ids: np.ndarray, settings: EncoderSettings) -> str:
        """The name of the output that has a vector for each token."""
        names = [each.name for each in self._session.get_outputs()]
        shapes = dict(zip(names, map(np.shape, self._session.run(names, self._feed(ids))), strict=True))
        fitting = [name for name in names if shapes[name] == (*ids.shape, settings.width)]
        if not fitting:
            raise WordlabError(f"The encoder's {settings.onnx_file} gives no vectors of tokens. {_EXPORT_AGAIN}")
        return str(min(fitting, key=lambda name: name not in _OUTPUTS))

    def _ignores_its_batch(self, probe: np.ndarray) -> bool:
        """False for a file that takes one text at a time, or that scales its numbers by the batch, as int8 ones do."""
        if any(each.shape[:1] == [1] for each in self._session.get_inputs()):
            return False
        return np.array_equal(self._run(probe), self._run_singly(probe))

    def _run_singly(self, ids: np.ndarray) -> np.ndarray:
        return np.concatenate([self._run(row[None]) for row in ids])

    def _run(self, ids: np.ndarray) -> np.ndarray:
        return np.asarray(self._session.run([self._output], self._feed(ids))[0], np.float32)

    def _feed(self, ids: np.ndarray) -> dict[str, Any]:
        positions = np.broadcast_to(np.arange(ids.shape[1]), ids.shape)
        values = dict(zip(_INPUTS, (ids, np.ones_like(ids), np.zeros_like(ids), positions), strict=True))
        return {name: np.ascontiguousarray(values[name], dtype) for name, dtype in self._inputs.items()}
