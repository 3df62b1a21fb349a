"""Fingerprints of code: a digest that changes whenever an edit or an upgrade could change what the code computes."""

import hashlib
import json
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from wordlab.runtime.imports import PACKAGE, Closure, closure
from wordlab.runtime.layout import cache_folder
from wordlab.runtime.stat_cache import remembered, stamp
from wordlab.runtime.user_code import code_root, is_users_module, own_code

T = TypeVar("T")

# These draw progress bars, take locks, find folders or carry work to other machines. No result depends on them.
WITHOUT_EFFECT = {"rich", "distributed", "dask", "filelock", "dvc", "tqdm", "platformdirs"}
# The library of each optional extra that bears on results, and the tokeniser that needs it. Its version counts only in
# the settings of a view that has that tokeniser, so that installing the extra reruns nothing else.
OPTIONAL = {"kiwipiepy": "morphemes"}
# Looking a module up among all installed packages takes a second, so the usual exceptions are listed.
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "ruamel": "ruamel.yaml", "yaml": "PyYAML", "PIL": "pillow"}
_LARGE_FILE = 10**6  # bytes; the digest of a larger one, such as a tokeniser's model, is remembered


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


def source_digest(path: Path) -> str:
    """Of a file's content, or of the names in a folder. Git may change line ends, so they do not count."""
    if path.is_dir():
        return hashlib.sha256(json.dumps(sorted(each.name for each in path.glob("[!.]*"))).encode()).hexdigest()

    def digest() -> str:
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()

    if path.stat().st_size < _LARGE_FILE:
        return digest()
    return remembered(cache_folder(), f"digest of {path.absolute()}", [path.absolute()], digest)


def code_digest(code: Closure, settings: str = "") -> str:
    """The one digest of code: of each file's content, each library's version, and any `settings` that go with them."""
    lines = [f"{name} {source_digest(file)}\n" for name, file in sorted((code.files | code.data).items())]
    lines += [f"{name} {library_version(name)}\n" for name in sorted(code.libraries - WITHOUT_EFFECT)]
    return hashlib.sha256("".join([settings, *lines]).encode()).hexdigest()


@cache
def _installation() -> str:
    """The state of wordlab's files and of the installed packages, when this process first asked."""
    # Installing, upgrading or removing a package changes the time of the folder that holds it.
    sites = [Path(place) for place in sys.path if Path(place).name in ("site-packages", "dist-packages")]
    return json.dumps([stamp([PACKAGE]), [(str(site), site.stat().st_mtime_ns) for site in sites if site.is_dir()]])


def while_code_is_unchanged(question: str, answer: Callable[[list[Path]], T]) -> T:
    """`answer(read)`, remembered until wordlab's code changes or a package is installed.

    `answer` appends the files that it read to `read`. Those that lie outside wordlab are watched as well.
    """
    watched: list[Path] = []

    def work() -> T:
        read: list[Path] = []
        value = answer(read)
        watched.extend({file.resolve() for file in read if not file.is_relative_to(PACKAGE)})
        return value

    return remembered(cache_folder(), f"{question} in {PACKAGE}", watched, work, _installation())


def fingerprint(module: str) -> str:
    """A digest of all that `module` can run (see `imports.closure`).

    The first call after an edit reads the source; later ones, in any process, take a few milliseconds.
    """

    def digest(read: list[Path]) -> str:
        code = closure([module], skip=OPTIONAL)
        read += code.files.values()
        return code_digest(code)

    return while_code_is_unchanged(f"fingerprint of {module}", digest)


_fingerprint_when_loaded = cache(fingerprint)


def loaded_fingerprint(module: str) -> str:
    """For a module that this process runs, so that a later edit to wordlab's files no longer changes what it does.

    A module of the user's is read anew, since each experiment may have its own version.
    """
    if is_users_module(module):
        return code_digest(own_code({"plugins": [module]}, code_root()))
    return _fingerprint_when_loaded(module)
