"""Models on the Hugging Face hub, and in its cache on this machine.

Only JSON and weights (as safetensors or ONNX) are ever fetched: no code and no pickle.
"""

import json
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordlab.features.encoders.catalogue import KNOWN_MODELS
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.terminal import remark

_PATIENCE = 10  # seconds


class HubError(WordlabError):
    """The model is not on this machine, or not all of it, and the hub did not give it."""


@dataclass(frozen=True)
class Listing:
    """What the hub says that one commit of a model holds."""

    commit: str
    sizes: dict[str, int | None]  # in bytes, by file
    licence: str | None


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str | None

    def cached_folder(self) -> Path | None:
        """Its folder in Hugging Face's cache, where any program may have put any of its files.

        The cache's layout is documented, and following it spares the half second that importing the client takes.
        """
        repository = Path(_hub().constants.HF_HUB_CACHE) / f"models--{self.name.replace('/', '--')}"
        commit = self.revision or "main"
        if (branch := repository / "refs" / commit).is_file():
            commit = branch.read_text("ascii").strip()
        folder = repository / "snapshots" / commit
        return folder if folder.is_dir() else None

    def remembered_files(self, commit: str) -> set[str] | None:
        """The files of this commit, if the hub has listed them before."""
        kept = memo.get(self._key(commit), public=True)
        return set(json.loads(kept)) if kept else None

    def listing(self) -> Listing:
        with self._explained():
            # This call can be given a time limit, and tells a wrong name from a dead network.
            info = _hub().model_info(self.name, revision=self.revision, files_metadata=True, timeout=_PATIENCE)
        sizes = {file.rfilename: file.size for file in info.siblings or ()}
        memo.put(self._key(info.sha), json.dumps(list(sizes)).encode(), public=True)
        return Listing(info.sha, sizes, (info.card_data or {}).get("license"))

    def announce(self, listing: Listing, files: Collection[str]) -> None:
        """Say what is about to be downloaded."""
        known = KNOWN_MODELS.get(self.name)
        megabytes = sum(listing.sizes[name] or 0 for name in files) / 1e6 or (known and known.megabytes)
        size = f"{megabytes:,.0f} MB, " if megabytes else ""
        remark(
            f"Downloading the encoder {self.name} ({size}licence: {listing.licence or 'none stated'}) "
            f"from Hugging Face into {_hub().constants.HF_HUB_CACHE}."
        )

    def download(self, files: Collection[str], with_progress: bool = False) -> Path:
        """Fetch those of `files` that the cache lacks, and return the model's folder there."""
        from huggingface_hub.utils import disable_progress_bars

        shown = with_progress and sys.stderr.isatty()
        with self._explained(), nullcontext() if shown else disable_progress_bars():
            return Path(_hub().snapshot_download(self.name, revision=self.revision, allow_patterns=list(files)))

    def _key(self, commit: str) -> str:
        return memo.key("files on the hub", self.name, commit)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from huggingface_hub import errors

        try:
            yield
        except errors.GatedRepoError:
            raise HubError(
                f"The encoder {self.name} is gated: its publisher must grant access. Ask for that on the model's page "
                "at Hugging Face, and then run: hf auth login"
            ) from None
        except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, errors.HFValidationError):
            raise HubError(
                f"The encoder {self.name} is no folder, and Hugging Face has no such model"
                + (f" at revision {self.revision}" if self.revision else "")
                + ". Check the name, which looks like intfloat/e5-small-v2. For a private model, run: hf auth login"
            ) from None
        except Exception as error:  # the client lets through the errors of whichever HTTP library its release uses
            cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
            copy = self.cached_folder()
            raise HubError(
                f"The encoder {self.name} could not be downloaded from Hugging Face ({cause}). Check the network and "
                "the free disk space, or give a folder that holds the model."
                + (f" The copy in {copy} may lack files; if you know it to be whole, give that folder." if copy else "")
            ) from None


def _hub() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read once, when the library is imported
    import huggingface_hub.constants  # the client itself is imported when it is first used

    return huggingface_hub
