"""The user's own functions and estimators, which params.yaml names by dotted names such as my_code.strip_greetings."""

import sys
from collections.abc import Collection, Iterator, Mapping
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from wordlab.runtime.data_files import data_files
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.imports import Closure, closure
from wordlab.runtime.layout import find_project

# The keys whose values may name code. A saved model runs the first two; of an estimator it keeps only the weights.
TEXT_KEYS = ("steps", "tokens")
CODE_KEYS = (*TEXT_KEYS, "kind")


def is_dotted(name: object) -> bool:
    return isinstance(name, str) and "." in name and all(part.isidentifier() for part in name.split("."))


def code_root() -> Path:
    """Where the user's code lies: the project, or the temporary copy in which an experiment runs."""
    return find_project() or Path.cwd()


def is_users_module(name: str) -> bool:
    top = name.partition(".")[0]
    return top != "wordlab" and ((code_root() / top).is_dir() or (code_root() / f"{top}.py").is_file())


def import_user_module(name: str) -> Any:
    """A module of the project, or an installed one."""
    _check_unambiguous(name)
    root = str(code_root())
    if root not in sys.path:  # a stage has it there already; the wordlab command has not
        sys.path.append(root)
    try:
        return import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            file = name.replace(".", "/") + ".py"
            raise WordlabError(f"There is no module {name}. Put {file} in the project, or install it.") from None
        raise WordlabError(f"{name} cannot be imported: {describe_failure(error)}. Mend it, then run again.") from None


def _check_unambiguous(name: str) -> None:
    """A stage would find the project's module first, and a command the installed one."""
    if not (files := named_files({"plugins": [name]}, code_root())):
        return
    top = name.partition(".")[0]
    places = {Path(place).resolve() for place in sys.path} - {code_root().resolve()}
    elsewhere = [str(place) for place in places if not (place / "params.yaml").exists()]
    installed = PathFinder.find_spec(top, elsewhere)
    if top != "wordlab" and (top in sys.stdlib_module_names or (installed and installed.origin)):
        file = files[0].relative_to(code_root())
        raise WordlabError(f"Your {file} has the name of an installed module, {top}. Rename it, such as to my_{top}.")


def resolve(name: str) -> Any:
    """The function or class with this dotted name."""
    if not is_dotted(name):
        raise WordlabError(f"'{name}' is not a dotted name. For the function f in my_code.py, write my_code.f.")
    module_name, _, attribute = name.rpartition(".")
    module = import_user_module(module_name)
    if not callable(getattr(module, attribute, None)):
        public = [each for each, value in vars(module).items() if callable(value) and not each.startswith("_")]
        raise WordlabError(f"{module_name} has no function or class '{attribute}'. {choices(attribute, public)}")
    return getattr(module, attribute)


def describe_failure(error: Exception) -> str:
    """An exception of the user's code, with the last place that it came through."""
    from traceback import extract_tb

    last = extract_tb(error.__traceback__)[-1]
    place = "" if last.filename.startswith("<") else f" ({Path(last.filename).name}, line {last.lineno})"
    return f"{type(error).__name__}: {error}{place}"


def named_code(settings: Any, keys: Collection[str] = CODE_KEYS, inside: bool = False) -> Iterator[str]:
    """Every dotted name under one of `keys`, at any depth of plain dicts and lists."""
    if isinstance(settings, Mapping):
        for key, value in settings.items():
            yield from named_code(value, keys, key in keys)
    elif isinstance(settings, list | tuple):
        for value in settings:
            yield from named_code(value, keys, inside)
    elif inside and isinstance(settings, str) and "." in settings:
        yield settings


def named_files(settings: Any, root: Path) -> list[Path]:
    """The project's own files that a part of params.yaml names, by a dotted name or under `plugins`."""
    modules = {name.rpartition(".")[0] for name in named_code(settings)}
    if isinstance(settings, Mapping):
        modules.update(settings.get("plugins") or ())
    paths = (root.joinpath(*module.split(".")) for module in modules if module)
    return sorted(file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file())


def own_code(settings: Any, root: Path) -> Closure:
    """The project's files that a part of params.yaml names, those that they import or read, and their libraries."""
    modules = {name.rpartition(".")[0] for name in named_code(settings) if is_dotted(name)}
    modules |= set(settings.get("plugins") or ())
    if not modules:
        return Closure()
    paths = (file.relative_to(root).with_suffix("").parts for file in named_files(settings, root))
    local = {".".join(parts).removesuffix(".__init__") for parts in paths}
    code = closure(local, skip=["wordlab"], roots=[root])  # wordlab's own code has its own fingerprints
    code.files = {name: file for name, file in code.files.items() if file.is_relative_to(root)}
    code.libraries |= {module.split(".")[0] for module in modules - local}
    if code.files:
        functions = (name.rpartition(".") for name in named_code(settings, TEXT_KEYS))
        entries = local | {f"{module}:{function}" for module, _, function in functions if module in local}
        code.data = data_files(code.files.values(), entries, root)
    return code
