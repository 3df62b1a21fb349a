"""The files of a model as Hugging Face lays them out, and the checksum by which an entry pins them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wordlab.runtime.files import sha256_of
from wordlab.runtime.layout import user_cache_folder
from wordlab.runtime.stat_cache import remembered

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
TOKENIZER_CONFIG = "tokenizer_config.json"
# Those of sentence-transformers:
MODULES, POOLING, PROMPTS = "modules.json", "1_Pooling/config.json", "config_sentence_transformers.json"
READING = "sentence_bert_config.json"
OLD_READING = tuple(f"sentence_{name}_config.json" for name in ("roberta", "distilbert", "camembert", "xlm-roberta"))
SETTINGS_FILES = (CONFIG, TOKENIZER_CONFIG, MODULES, POOLING, PROMPTS, READING, *OLD_READING)


@dataclass(frozen=True)
class ModelFiles:
    """A model that is on this machine."""

    name: str
    folder: Path
    weights: tuple[str, ...]  # model.safetensors, or an ONNX file and then any files that hold its data
    revision: str | None  # None for a folder of the user's
    checksum: str

    @property
    def megabytes(self) -> float:
        return sum((self.folder / name).stat().st_size for name in (TOKENIZER, *self.weights)) / 1e6


def checksum_of(folder: Path, weights: Sequence[str]) -> str:
    """A digest of a model's main files. Users' entries hold it, so neither the list nor its order may change."""
    names = (CONFIG, TOKENIZER, *weights, MODULES, POOLING, READING, PROMPTS)
    files = {name: folder.absolute() / name for name in names if (folder / name).is_file()}

    def read() -> str:
        listing = b"".join(name.encode() + bytes.fromhex(sha256_of(path)) for name, path in files.items())
        return hashlib.sha256(listing).hexdigest()[:32]

    return remembered(user_cache_folder(), f"checksum of {files}", list(files.values()), read)


def names_in(folder: Path) -> set[str]:
    """The files of a folder and of its subfolders, named as the hub would list them."""
    paths = (*folder.glob("*"), *folder.glob("*/*"))
    return {path.relative_to(folder).as_posix() for path in paths if path.is_file()}
