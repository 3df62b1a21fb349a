"""Ties a saved model to the user's cleaning steps and tokenisers. With other code, its weights give wrong answers."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.fingerprints import source_digest
from wordlab.runtime.imports import find_module
from wordlab.runtime.user_code import TEXT_KEYS, code_root, named_code, own_code, resolve

# Python keeps running a module as it was imported, whatever happens to its file or to the files that it read. So this
# notes each file's digest when it was first seen, beside the modules' specs, which a reload replaces.
_first_seen: dict[Path, tuple[list[Any], str]] = {}


def code_record(description: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """What model.json keeps of the user's code: the digest of each module, and of each file that the code reads."""
    code = own_code({"steps": list(named_code(description, TEXT_KEYS))}, code_root())
    record = {
        "code": {name: _digest(file, f"the module {name}", [name]) for name, file in sorted(code.files.items())},
        "code_data": {name: _digest(file, name, code.files) for name, file in code.data.items()},
    }
    return {key: digests for key, digests in record.items() if digests}


def check_code_unchanged(description: Mapping[str, Any], folder: Path) -> None:
    """Refuse if the user's code, or a file that it reads, has changed since the model was trained.

    This imports the code that the model names, so call it only once that is allowed.
    """
    modules = description.get("code", {})
    # A module that only a script's main block imports may be missing.
    sources = {module: Path(found) for module in modules if (found := _file_of(module))}
    data = {name: _copies(name, sources, folder) for name in description.get("code_data", {})}
    for name in named_code(description, TEXT_KEYS):
        resolve(name)
    for module, file in sources.items():
        _check(file, modules[module], f"the module {module}", [module], folder)
    for name, copies in data.items():
        for file in copies:
            _check(file, description["code_data"][name], name, modules, folder)


def _copies(name: str, sources: Mapping[str, Path], folder: Path) -> list[Path]:
    """The code may look for a data file from where it lies itself, or from the project's folder. Both are checked."""
    roots = {file.parents[module.count(".") + (file.name == "__init__.py")] for module, file in sources.items()}
    copies = [root / name for root in sorted({code_root(), *roots}) if (root / name).exists()]
    if not copies and not Path(name).is_absolute():
        raise WordlabError(f"The model in {folder} needs {name}, which its code reads. Put it beside that code.")
    return copies


def _check(file: Path, trained_with: str, what: str, modules: Iterable[str], folder: Path) -> None:
    if source_digest(file) != trained_with:
        raise WordlabError(
            f"Your code has changed: {what} is not as it was when the model in {folder} was trained, so the answers "
            "could be wrong. Train the model again (dvc repro), or put that version back."
        )
    _digest(file, what, modules)


def _digest(file: Path, what: str, modules: Iterable[str]) -> str:
    """The file's digest, unless one of `modules` is still running with an earlier version of it."""
    digest = source_digest(file)
    specs = [sys.modules[module].__spec__ for module in sorted(modules) if module in sys.modules]
    earlier_specs, earlier = _first_seen.get(file.absolute(), ([], digest))
    if specs and earlier != digest and list(map(id, specs)) == list(map(id, earlier_specs)):
        raise WordlabError(f"This Python still runs with an earlier version of {what}. Restart it.")
    _first_seen[file.absolute()] = specs, digest
    return digest


def _file_of(module: str) -> str | None:
    """Found without importing the module."""
    if module in sys.modules:
        return sys.modules[module].__file__
    spec = find_module(module, [code_root(), *map(Path, sys.path)])
    return spec.origin if spec else None
