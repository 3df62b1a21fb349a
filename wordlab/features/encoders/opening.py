"""From a view's settings to its encoder, by way of the model's files."""

from functools import lru_cache, partial

from wordlab.features.encoders import model_files
from wordlab.features.encoders.checkpoint import read_settings, read_weights
from wordlab.features.encoders.encoder import Contents, PretrainedEncoder
from wordlab.features.encoders.model_files import ModelFiles
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.settings import EncoderSettings
from wordlab.runtime import memo
from wordlab.runtime.fingerprints import loaded_fingerprint


def open_encoder(view: EncoderView) -> PretrainedEncoder:
    """The view's encoder, downloaded if need be. Its weights are read when they are first needed."""
    files = model_files.locate(view)
    return _encoder(files, read_settings(files, view))


@lru_cache(maxsize=2)  # the folds of a cross-validation share one copy of the weights, and one running network
def _encoder(files: ModelFiles, settings: EncoderSettings) -> PretrainedEncoder:
    converter = loaded_fingerprint(read_weights.__module__)
    return PretrainedEncoder(settings, converter, partial(_read_contents, files, settings))


def _read_contents(files: ModelFiles, settings: EncoderSettings) -> Contents:
    tokenizer_json = (files.folder / model_files.TOKENIZER).read_text("utf-8")
    read = partial(read_weights, files, settings)
    if settings.precision == "float32":
        return tokenizer_json, read()
    # Quantising takes a second, which every retraining would otherwise spend again.
    return tokenizer_json, memo.kept_arrays(read_weights.__module__, (files.checksum,), read, public=True)
