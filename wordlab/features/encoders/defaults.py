"""The encoder that `wordlab add` writes into a new entry."""

from collections.abc import Sequence
from typing import Any

from wordlab.features.encoders.catalogue import (
    E5_BASE,
    E5_LARGE,
    E5_SMALL,
    KNOWN_MODELS,
    MINILM,
    MULTILINGUAL,
    MULTILINGUAL_MPNET,
    KnownModel,
)
from wordlab.features.encoders.description import Description
from wordlab.features.encoders.hub import HubError
from wordlab.features.encoders.locating import is_downloaded, locate
from wordlab.features.encoders.params import EncoderView

# The estimate is for a modest laptop, not for this machine, so that the same file gives the same entry everywhere.
SECONDS = 120
CORES = 2
MOST_ROWS_FOR_LAYERS = 5000  # each further layer doubles the fits on vectors, and gains less with more rows
_MARK_TOKENS = 4  # the marks and prefix around each text
_BYTES_PER_TOKEN = 4.2  # of UTF-8, roughly, in most scripts
_FOREIGN_LETTERS = 0.002  # with a smaller share of letters outside ASCII, texts of no clear language count as English

_Options = tuple[tuple[KnownModel, int], ...]
# Each model with its `max_tokens`, the most accurate first. E5 keeps more of a text's tone, which labels are often
# about; MiniLM keeps texts on one subject closer together.
_ENGLISH_WITH_LABELS: _Options = (
    (E5_LARGE, 512),
    (E5_BASE, 512),
    (E5_SMALL, 512),
    (E5_SMALL, 256),
    (E5_SMALL, 128),
    (MINILM, 128),
)
_ENGLISH_WITHOUT_LABELS = ((MINILM, 256), (MINILM, 128))
_OTHER_WITHOUT_LABELS = ((MULTILINGUAL, 512), (MULTILINGUAL, 256), (MULTILINGUAL, 128))
_OTHER_WITH_LABELS = ((MULTILINGUAL_MPNET, 512), *_OTHER_WITHOUT_LABELS)

Chosen = tuple[dict[str, Any] | None, list[str]]  # a view's settings, and what to tell the user


def default_encoder(languages: Sequence[str], rows: int, sample: Sequence[str], supervised: bool) -> Chosen:
    """The best model that is quick enough, pinned and downloaded. `languages` has English names in lower case."""
    if _is_english(languages, sample):
        options = _ENGLISH_WITH_LABELS if supervised else _ENGLISH_WITHOUT_LABELS
    else:
        options = _OTHER_WITH_LABELS if supervised else _OTHER_WITHOUT_LABELS
    quick_enough = [
        EncoderView(encoder=model.name, max_tokens=max_tokens)
        for model, max_tokens in options
        if estimate_seconds(model, max_tokens, rows, sample) <= SECONDS
    ]
    if not quick_enough:
        model, max_tokens = options[-1]
        too_slow = f"No encoder: it would take {_duration(estimate_seconds(model, max_tokens, rows, sample))} or more."
        return None, [f"{too_slow} It usually adds accuracy; to have one all the same, give --encoder {model.name}"]
    try:
        return _fetch(quick_enough[0])
    except HubError as error:
        if (at_hand := next(filter(is_downloaded, quick_enough[1:]), None)) is None:
            return None, [f"{error} The entry is written without an encoder."]
        entry, remarks = _fetch(at_hand)
        return entry, [f"{error} A smaller one that is on this machine is used.", *remarks]


def with_layers(entry: dict[str, Any], rows: int) -> dict[str, Any]:
    """A view's settings, with the layers that a classifier's search should choose between, if that pays."""
    known = KNOWN_MODELS.get(entry["encoder"])
    if known and known.useful_layers and rows <= MOST_ROWS_FOR_LAYERS:
        return entry | {"layers": known.useful_layers}
    return entry


def named_encoder(name: str, rows: int, sample: Sequence[str], **settings: Any) -> Chosen:
    """A model that the user asked for is taken however slow it is, and it is an error if it cannot be had.

    `settings` are further keys of the view, such as `pooling`.
    """
    view = EncoderView(encoder=name, **settings)
    entry, remarks = _fetch(view)
    if (
        name in KNOWN_MODELS
        and (seconds := estimate_seconds(KNOWN_MODELS[name], view.max_tokens, rows, sample)) > SECONDS
    ):
        remarks.append(f"Encoding will take {_duration(seconds)}. A lower max_tokens reads less of each long text.")
    return entry, remarks


def estimate_seconds(model: KnownModel, max_tokens: int, rows: int, sample: Sequence[str]) -> float:
    lengths = [len(text.encode("utf-8", "replace")) / _BYTES_PER_TOKEN + _MARK_TOKENS for text in sample]
    tokens = rows * sum(min(length, max_tokens) for length in lengths) / max(len(lengths), 1)
    return tokens / (model.tokens_per_second * CORES)


def _is_english(languages: Sequence[str], sample: Sequence[str]) -> bool:
    if languages:
        return list(languages) == ["english"]
    letters = [letter for text in sample for letter in text[:1000] if letter.isalpha()]
    return sum(not letter.isascii() for letter in letters) <= _FOREIGN_LETTERS * len(letters)


def _fetch(view: EncoderView) -> Chosen:
    files = locate(view)
    # A model that cannot be run is refused now, not in the middle of the pipeline.
    Description(files.name, files.folder).settings(view, files.weights, files.checksum)
    origin = "downloaded once from Hugging Face" if files.revision else "from that folder"
    told = f"Encoder: {view.encoder}, {files.megabytes:.0f} MB, {origin}. No text leaves this machine"
    entry = {"encoder": view.encoder, "max_tokens": view.max_tokens} | view.model_dump(exclude_defaults=True)
    pins = {"revision": files.revision} if files.revision else {}
    return entry | pins | {"checksum": files.checksum}, [f"{told} (--no-encoder uses none)."]


def _duration(seconds: float) -> str:
    return f"about {seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"about {seconds / 3600:,.0f} hours"
