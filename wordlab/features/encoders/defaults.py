"""The encoder that `wordlab add` writes into a new entry."""

from collections.abc import Callable, Sequence
from typing import Any

from wordlab.features.encoders import catalogue, model_files
from wordlab.features.encoders.catalogue import KNOWN_MODELS, KnownModel
from wordlab.features.encoders.params import EncoderView
from wordlab.params.languages import ENGLISH
from wordlab.runtime.terminal import remark

# The estimate is for a modest laptop, not for this machine, so that the same file gives the same entry everywhere.
SECONDS = 120
CORES = 2
_MARK_TOKENS = 4  # the marks and prefix around each text
_BYTES_PER_TOKEN = 4.2  # of UTF-8, which holds for English, German and Chinese alike

# Each model with its `max_tokens`, the most accurate first.
_FOR_ENGLISH = (
    (catalogue.E5_BASE, 512),
    (catalogue.E5_SMALL, 512),
    (catalogue.E5_SMALL, 256),
    (catalogue.E5_SMALL, 128),
)
_FOR_OTHERS = ((catalogue.MULTILINGUAL, 512), (catalogue.MULTILINGUAL, 256), (catalogue.MULTILINGUAL, 128))


def default_encoder(
    languages: Sequence[str],
    rows: int,
    sample: Sequence[str],
    name: str | None = None,
    say: Callable[[str], None] = remark,
) -> dict[str, Any] | None:
    """The settings of an encoder view, pinned and with the model downloaded; or None, after saying why.

    `languages` holds ISO 639 codes, and `sample` some of the `rows` texts. `name` is a model that the user asked for:
    it is taken however slow it is, and it is an error if it cannot be had.
    """
    if name is not None:
        if name in KNOWN_MODELS and (seconds := estimate_seconds(KNOWN_MODELS[name], 512, rows, sample)) > SECONDS:
            say(f"Encoding will take {_duration(seconds)}. A lower max_tokens in params.yaml reads less of each text.")
        return _fetch(EncoderView(encoder=name), say)
    options = _FOR_ENGLISH if tuple(languages) == (ENGLISH,) else _FOR_OTHERS
    for model, max_tokens in options:
        if (seconds := estimate_seconds(model, max_tokens, rows, sample)) <= SECONDS:
            try:
                return _fetch(EncoderView(encoder=model.name, max_tokens=max_tokens), say)
            except model_files.HubError as error:
                say(f"{error} The entry is written without an encoder.")
                return None
    say(
        f"The entry has no encoder, because encoding would take {_duration(seconds)} or more. "
        f"It usually adds accuracy; to have it all the same, give --encoder {model.name}"
    )
    return None


def estimate_seconds(model: KnownModel, max_tokens: int, rows: int, sample: Sequence[str]) -> float:
    lengths = [len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN + _MARK_TOKENS for text in sample]
    tokens = rows * sum(min(length, max_tokens) for length in lengths) / max(len(lengths), 1)
    return tokens / (model.tokens_per_second * CORES)


def _fetch(view: EncoderView, say: Callable[[str], None]) -> dict[str, Any]:
    from wordlab.features.encoders.checkpoint import read_settings

    view = model_files.pinned(view) if model_files.own_folder(view.encoder) is None else view
    size = f" ({KNOWN_MODELS[view.encoder].megabytes} MB)" if view.encoder in KNOWN_MODELS else ""
    if model_files.own_folder(view.encoder):
        say(f"Using the encoder in the folder {view.encoder}.")
    elif model_files.downloaded(view.encoder, view.revision):
        say(
            f"Using the encoder {view.encoder}{size}, already downloaded from Hugging Face. --no-encoder leaves it out."
        )
    else:
        say(
            f"Downloading the encoder {view.encoder}{size} from Hugging Face, once. "
            "Your texts stay on this machine. --no-encoder leaves it out."
        )
    files = model_files.locate(view)
    read_settings(files, view)  # refuses a model that cannot be run now, not in the middle of the pipeline
    settings = {"encoder": view.encoder, "revision": files.revision, "checksum": files.checksum}
    return {key: value for key, value in settings.items() if value} | {"max_tokens": view.max_tokens}


def _duration(seconds: float) -> str:
    return f"about {seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"about {seconds / 3600:,.0f} hours"
