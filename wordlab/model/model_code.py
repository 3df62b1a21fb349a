"""Ties a saved model to the user's cleaning steps and tokenisers. With other code, its weights give wrong answers."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.fingerprints import source_digest
from wordlab.runtime.imports import find_module
from wordlab.runtime.user_code import TEXT_KEYS, code_root, named_code, own_code, resolve

# Python keeps running a module as it was imported, whatever happens to its file.
_digests_when_imported: dict[str, str] = {}


def code_digests(description: Mapping[str, Any]) -> dict[str, str]:
    """By module: the project's files that the model runs on a text, and those that they import."""
    code = own_code({"steps": list(named_code(description, TEXT_KEYS))}, code_root())
    return {module: source_digest(file) for module, file in sorted(code.files.items())}


def check_code_unchanged(description: Mapping[str, Any], folder: Path) -> None:
    """Imports the code that the model names, so call it only once that is allowed."""
    for name in named_code(description, TEXT_KEYS):
        resolve(name)
    for module, trained_with in description.get("code", {}).items():
        if not (file := _file_of(module)):
            continue  # such as one that only a script's main block imports
        on_disk = source_digest(Path(file))
        running = _digests_when_imported.setdefault(file, on_disk) if module in sys.modules else on_disk
        if on_disk != trained_with:
            raise WordlabError(
                f"The module {module} is not as it was when the model in {folder} was trained, so the answers could "
                "be wrong. Train the model again (dvc repro), or put that version of the file back."
            )
        if running != trained_with:
            raise WordlabError(f"This Python still runs an earlier version of the module {module}. Restart it.")


def _file_of(module: str) -> str | None:
    """Found without importing the module."""
    if module in sys.modules:
        return sys.modules[module].__file__
    spec = find_module(module, [code_root(), *map(Path, sys.path)])
    return spec.origin if spec else None
