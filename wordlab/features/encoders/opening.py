"""From a view's settings to its encoder, by way of the model's files."""

from functools import lru_cache, partial

import numpy as np

from wordlab.features.encoders.architectures import ARCHITECTURES
from wordlab.features.encoders.checkpoint import read_weights
from wordlab.features.encoders.description import Description
from wordlab.features.encoders.encoder import Contents, PretrainedEncoder, with_graph
from wordlab.features.encoders.graph import build_graph
from wordlab.features.encoders.locating import locate
from wordlab.features.encoders.model_files import TOKENIZER, WEIGHTS, ModelFiles
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.settings import EncoderSettings
from wordlab.runtime import memo
from wordlab.runtime.fingerprints import loaded_fingerprint


def open_encoder(view: EncoderView) -> PretrainedEncoder:
    """The view's encoder, downloaded if need be. Its weights are read when they are first needed."""
    files = locate(view)
    return _encoder(files, Description(files.name, files.folder).settings(view, files.weights, files.checksum))


@lru_cache(maxsize=2)  # the folds of a cross-validation share one copy of the weights, and one running network
def _encoder(files: ModelFiles, settings: EncoderSettings) -> PretrainedEncoder:
    steps = () if settings.onnx_file else (read_weights, build_graph)
    converter = memo.key(*(loaded_fingerprint(step.__module__) for step in steps))
    return PretrainedEncoder(settings, converter, partial(_read_contents, files, settings))


def _read_contents(files: ModelFiles, settings: EncoderSettings) -> Contents:
    tokenizer_json = (files.folder / TOKENIZER).read_text("utf-8")
    if settings.onnx_file:
        return tokenizer_json, {name: np.fromfile(files.folder / name, np.uint8) for name in files.weights}
    architecture = ARCHITECTURES[Description(files.name, files.folder).model_type]
    read = partial(read_weights, files.folder / WEIGHTS, architecture, settings)
    if settings.precision == "float32":
        weights = read()
    else:  # quantising takes a second, which every retraining would otherwise spend again
        weights = memo.kept_arrays(read_weights.__module__, (files.checksum, settings.layers), read, public=True)
    return tokenizer_json, with_graph(settings, weights)
