"""Ties a saved model to the user's cleaning steps and tokenisers. With other code, its weights give wrong answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.fingerprints import source_digest
from wordlab.runtime.user_code import TEXT_KEYS, code_root, import_user_module, named_code, own_code


def code_digests(description: Mapping[str, Any]) -> dict[str, str]:
    """By module: the project's files that the model runs on a text, and those that they import."""
    code = own_code({"steps": list(named_code(description, TEXT_KEYS))}, code_root())
    return {module: source_digest(file) for module, file in sorted(code.files.items())}


def check_code_unchanged(digests: Mapping[str, str], folder: Path) -> None:
    """Imports the modules, so call it only once their code is allowed."""
    for module, digest in digests.items():
        if source_digest(Path(import_user_module(module).__file__)) != digest:
            raise WordlabError(
                f"The module {module} is not as it was when the model in {folder} was trained, so the answers could "
                "be wrong. Train the model again (dvc repro), or put that version of the file back."
            )
