"""Fingerprints of code: a digest that changes whenever an edit or an upgrade could change what the code computes."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TypeVar

from wordlab.runtime.imports import PACKAGE, Closure, closure
from wordlab.runtime.layout import cache_folder
from wordlab.runtime.stat_cache import remembered

T = TypeVar("T")

# These draw progress bars, take locks or carry work to other machines. No result depends on them.
WITHOUT_EFFECT = {"rich", "distributed", "dask", "filelock", "dvc"}
# Looking a module up among all installed packages takes a second, so the usual exceptions are listed.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "ruamel": "ruamel.yaml", "yaml": "PyYAML", "PIL": "pillow"}


@cache
def _distributions() -> dict[str, list[str]]:
    from importlib.metadata import packages_distributions

    return dict(packages_distributions())


@cache
def library_version(module: str) -> str:
    from importlib.metadata import PackageNotFoundError, version
    from importlib.util import find_spec

    try:
        return version(_DISTRIBUTIONS.get(module, module))
    except PackageNotFoundError:
        names = _distributions().get(module, []) if find_spec(module) else []
        return " ".join(map(version, sorted(names))) or "absent"


def source_digest(file: Path) -> str:
    """Git may change line ends, so they don't count."""
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def describe(code: Closure) -> str:
    """A line for each file's content, and for each library's version."""
    lines = [f"{name} {source_digest(file)}\n" for name, file in sorted(code.files.items())]
    return "".join([*lines, *(f"{name} {library_version(name)}\n" for name in sorted(code.libraries - WITHOUT_EFFECT))])


def while_code_is_unchanged(question: str, answer: Callable[[list[Path]], T], cache_in: Path | None = None) -> T:
    """`answer(read)`, remembered until wordlab's code changes or a package is installed.

    `answer` appends the files that it read to `read`. Those that lie outside wordlab are watched as well.
    """
    watched = [PACKAGE]
    # Installing, upgrading or removing a package changes the time of the folder that holds it.
    sites = [Path(place) for place in sys.path if Path(place).name in ("site-packages", "dist-packages")]
    installed = json.dumps([(str(site), site.stat().st_mtime_ns) for site in sites if site.is_dir()])

    def work() -> T:
        read: list[Path] = []
        value = answer(read)
        watched.extend({file.resolve() for file in read if not file.is_relative_to(PACKAGE)})
        return value

    return remembered(cache_in or cache_folder(), f"{question} in {PACKAGE}", watched, work, installed)


def fingerprint(*modules: str, skip: Iterable[str] = (), cache_in: Path | None = None) -> str:
    """A digest of all that `modules` can run (see `imports.closure`), and of the versions of the libraries they import.

    The first call after an edit reads the source; later ones, in any process, take a few milliseconds.
    `cache_in` is where the digest is remembered: by default, the project's cache folder.
    """
    skipped = sorted(skip)

    def digest(read: list[Path]) -> str:
        code = closure(modules, skip=skipped)
        read += code.files.values()
        return hashlib.sha256(describe(code).encode()).hexdigest()

    return while_code_is_unchanged(f"fingerprint of {modules} but {skipped}", digest, cache_in)


@cache
def loaded_fingerprint(module: str) -> str:
    """For a module that this process runs: a later edit to its files no longer changes what it does."""
    return fingerprint(module)
