"""Finds a model's files, in a folder or on the Hugging Face hub, and checks them.

Only weights and JSON are ever fetched: no code, no pickle and no ready-made graph.
"""

import hashlib
import os
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordlab.features.encoders.catalogue import KNOWN_MODELS
from wordlab.features.encoders.params import EncoderView
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import sha256_of
from wordlab.runtime.layout import cache_folder, project_root
from wordlab.runtime.stat_cache import remembered
from wordlab.runtime.terminal import remark

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
MODULES, POOLING = "modules.json", "1_Pooling/config.json"
LENGTH, PROMPTS = "sentence_bert_config.json", "config_sentence_transformers.json"
REQUIRED = (CONFIG, TOKENIZER, WEIGHTS)
FILES = (*REQUIRED, MODULES, POOLING, LENGTH, PROMPTS)
_PATIENCE = 10  # seconds


class HubError(WordlabError):
    """The model is not on this machine, and the hub did not give it."""


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    revision: str | None  # None for a folder of the user's
    checksum: str

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in FILES if (self.folder / name).is_file()]


def _pinned(view: EncoderView) -> EncoderView:
    """The view with the revision and checksum of a known model filled in, unless it asks for another revision."""
    known = KNOWN_MODELS.get(view.encoder)
    if known is None or view.revision not in (None, known.revision):
        return view
    return view.model_copy(update={"revision": known.revision, "checksum": view.checksum or known.checksum})


def _own_folder(name: str) -> Path | None:
    """The folder that `name` stands for, or None if it is a name on the hub."""
    folder = project_root() / Path(name).expanduser()
    if folder.is_dir():
        return folder
    if folder.exists() or name.startswith((".", "/", "~")) or name.count("/") > 1 or "\\" in name:
        raise WordlabError(f"The encoder {name} is not a folder. Give the folder that holds {', '.join(REQUIRED)}.")
    return None


def locate(view: EncoderView) -> ModelFiles:
    """The view's model, downloaded if need be, and checked."""
    folder, revision = _own_folder(view.encoder), None
    if folder is None:
        view = _pinned(view)
        folder = _downloaded(view.encoder, view.revision) or _download(view.encoder, view.revision)
        revision = folder.name
    if missing := _missing(folder):
        raise WordlabError(
            f"The encoder {view.encoder} has no {' and no '.join(missing)}. Choose another model, or load this one "
            "with transformers, call save_pretrained on the model and its tokenizer, and give that folder."
        )
    checksum = _checksum(folder)
    if view.checksum and checksum != view.checksum:
        raise WordlabError(
            f"The files of the encoder {view.encoder} have the checksum {checksum}, not {view.checksum}. If you "
            "changed the model, put the new checksum in params.yaml. If not, they are damaged: "
            + (f"delete {folder.parents[1]}, and they will be downloaded again." if revision else "copy them again.")
        )
    return ModelFiles(view.encoder, folder, revision, checksum)


def _missing(folder: Path) -> list[str]:
    return [name for name in REQUIRED if not (folder / name).is_file()]


def _checksum(folder: Path) -> str:
    files = {name: folder.absolute() / name for name in FILES if (folder / name).is_file()}

    def read() -> str:
        listing = b"".join(name.encode() + bytes.fromhex(sha256_of(path)) for name, path in files.items())
        return hashlib.sha256(listing).hexdigest()[:32]

    return remembered(cache_folder(), f"checksum of {files}", list(files.values()), read)


def _downloaded(name: str, revision: str | None) -> Path | None:
    """The model's folder in Hugging Face's own cache, if all of it is there. Asks nothing of the network."""
    hub = _hub()
    try:
        folder = Path(hub.snapshot_download(name, revision=revision, allow_patterns=list(FILES), local_files_only=True))
    except (OSError, ValueError):
        return None
    return None if _missing(folder) else folder


def _download(name: str, revision: str | None) -> Path:
    hub = _hub()
    try:
        # Asked first because this call can be given a time limit, and tells a wrong name from a dead network.
        listed = {file.rfilename for file in hub.model_info(name, revision=revision, timeout=_PATIENCE).siblings or ()}
        # A model that lacks a file will be refused, so its weights are not worth fetching.
        wanted = list(FILES) if listed >= set(REQUIRED) else sorted(set(FILES) - {WEIGHTS})
        size = f" ({KNOWN_MODELS[name].megabytes} MB)" if name in KNOWN_MODELS else ""
        remark(f"Downloading the encoder {name}{size} from Hugging Face.")
        with nullcontext() if sys.stderr.isatty() else hub.utils.disable_progress_bars():
            return Path(hub.snapshot_download(name, revision=revision, allow_patterns=wanted))
    except (hub.errors.RepositoryNotFoundError, hub.errors.RevisionNotFoundError, hub.errors.HFValidationError):
        raise HubError(
            f"The encoder {name} is no folder, and Hugging Face has no such model"
            + (f" at revision {revision}" if revision else "")
            + ". Check the name, which looks like intfloat/e5-small-v2. For a private model, run: hf auth login"
        ) from None
    except Exception as error:  # the client lets through the errors of whichever HTTP library its release uses
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise HubError(
            f"The encoder {name} could not be downloaded from Hugging Face ({cause}). Check the network and the free "
            "disk space, or give a folder that holds the model.",
        ) from None


def _hub() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read once, when the library is imported
    import huggingface_hub
    import huggingface_hub.errors
    import huggingface_hub.utils

    return huggingface_hub
