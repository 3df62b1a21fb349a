"""Fingerprints of the installed code. In a project outside the checkout they stand for the code folders."""

import hashlib
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from wordlab.project.scaffold import PACKAGE, code_dependencies

FOLDER = Path("data/fingerprints/code")
_IMPORT = re.compile(rb"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", re.MULTILINE)
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "ruamel": "ruamel.yaml", "yaml": "PyYAML"}
# These draw progress bars and carry work to other machines. No result depends on them.
_WITHOUT_EFFECT = {"wordlab", "rich", "distributed", "dask"}


@cache
def _inspect(file: Path) -> tuple[str, set[str]]:
    content = file.read_bytes().replace(b"\r\n", b"\n")
    imports = _IMPORT.findall(content) if file.suffix == ".py" else []
    return hashlib.sha256(content).hexdigest(), {b"".join(names).decode() for names in imports}


@cache
def _version(module: str) -> str:
    try:
        return version(_DISTRIBUTIONS.get(module, module))
    except PackageNotFoundError:
        return "absent"


def fingerprint(dependencies: Iterable[str], site: Path = PACKAGE.parent) -> str:
    """A line for each file of the code, and for the version of each library that those files import."""
    lines, modules = [], set()
    for path in (site / dependency for dependency in dependencies if dependency.startswith("wordlab/")):
        for file in path.rglob("*") if path.is_dir() else [path]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest, imported = _inspect(file)
                lines.append(f"{file.relative_to(site).as_posix()} {digest}\n")
                modules |= imported
    libraries = modules - sys.stdlib_module_names - _WITHOUT_EFFECT
    return "".join(sorted([*lines, *(f"{module} {_version(module)}\n" for module in libraries)]))


def write_fingerprints(folder: Path) -> None:
    for stage, dependencies in code_dependencies().items():
        (folder / stage).write_text(fingerprint(dependencies), "utf-8", newline="\n")
