"""Finds the files of a view's model, in a folder or on the hub, and checks that they are all there and unchanged."""

from pathlib import Path

from wordlab.features.encoders.catalogue import BY_CHECKSUM, KNOWN_MODELS
from wordlab.features.encoders.description import Description
from wordlab.features.encoders.hub import HubModel
from wordlab.features.encoders.model_files import (
    SETTINGS_FILES,
    TOKENIZER,
    TOKENIZER_CONFIG,
    ModelFiles,
    checksum_of,
    names_in,
)
from wordlab.features.encoders.params import EncoderView
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import project_root


def locate(view: EncoderView) -> ModelFiles:
    """The view's model, downloaded if need be, and checked."""
    if folder := _own_folder(view.encoder):
        files = _files_in(view.encoder, folder, names_in(folder), revision=None)
    else:
        view = _pinned(view)
        files = _whole_copy(view) or _download(view)
    if view.checksum and files.checksum != view.checksum:
        remedy = f"delete {files.folder.parents[1]}, and they will be downloaded again" if files.revision else ""
        raise WordlabError(
            f"The files of the encoder {view.encoder} have the checksum {files.checksum}, not {view.checksum}. If you "
            f"changed the model, put the new checksum in params.yaml. If not, they are damaged: "
            f"{remedy or 'copy them again'}."
        )
    return files


def is_downloaded(view: EncoderView) -> bool:
    """Whether a model of the hub can be used without asking the hub."""
    return _whole_copy(_pinned(view)) is not None


def _own_folder(name: str) -> Path | None:
    """The folder that `name` stands for, or None if it is a name on the hub."""
    folder = project_root() / Path(name).expanduser()
    if folder.is_dir():
        return folder.absolute()
    if folder.exists() or name.startswith((".", "/", "~")) or name.count("/") > 1 or "\\" in name:
        raise WordlabError(f"The encoder {name} is not a folder. Give the folder that holds its config.json.")
    return None


def _pinned(view: EncoderView) -> EncoderView:
    """The view with the revision and checksum of a known model filled in, unless it asks for another revision."""
    known = KNOWN_MODELS.get(view.encoder)
    if known is None or view.revision not in (None, known.revision):
        return view
    return view.model_copy(update={"revision": known.revision, "checksum": view.checksum or known.checksum})


def _files_in(name: str, folder: Path, available: set[str], revision: str | None) -> ModelFiles:
    weights = Description(name, folder).weight_files(available)
    return ModelFiles(name, folder, weights, revision, checksum_of(folder, weights))


def _whole_copy(view: EncoderView) -> ModelFiles | None:
    """The copy in the hub's cache, if it can be shown to be whole without asking the hub.

    Other programs fill that cache with only the files that they need, so a file's absence there proves nothing.
    """
    model = HubModel(view.encoder, view.revision)
    if (folder := model.cached_folder()) is None:
        return None
    present, listed = names_in(folder), model.remembered_files(folder.name)
    try:
        files = _files_in(view.encoder, folder, listed or present, folder.name)
    except WordlabError:  # perhaps for want of a file; if not, it is raised again after the download
        return None
    if listed:
        return files if listed & {*SETTINGS_FILES, TOKENIZER, *files.weights} <= present else None
    # A checksum does not cover the tokeniser's settings, which change nothing in the known models.
    is_proven = files.checksum == view.checksum and (files.checksum in BY_CHECKSUM or TOKENIZER_CONFIG in present)
    return files if is_proven else None


def _download(view: EncoderView) -> ModelFiles:
    """Fetches the small files first, so that a model that cannot be run is refused before its weights are fetched."""
    model = HubModel(view.encoder, view.revision)
    listing = model.listing()
    description = Description(view.encoder, model.download(SETTINGS_FILES))
    weights = description.weight_files(listing.sizes)
    description.settings(view, weights, view.checksum or "")
    if missing := {TOKENIZER, *weights} - names_in(description.folder):
        model.announce(listing, missing)
        HubModel(view.encoder, description.folder.name).download(missing, with_progress=True)
    return _files_in(view.encoder, description.folder, set(listing.sizes), description.folder.name)
