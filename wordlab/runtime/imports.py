"""The code that some modules can run, found by reading their source and never by importing it."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# Signs that a module reads files that lie beside it, such as templates.
_READS_FILES = (b"__file__", b"importlib.resources", b"PackageLoader")
# An object named as in an entry point, "module:object", by a table that must not import it.
_NAMED_OBJECT = re.compile(r"([A-Za-z_]\w*(?:\.\w+)*):[A-Za-z_][\w.]*")
_MAYBE = "?"  # marks a name that came from a string, and so need not be a module's


@dataclass
class Closure:
    """All that some code can run or read."""

    files: dict[str, Path] = field(default_factory=dict)  # by a name that is the same on every machine
    libraries: set[str] = field(default_factory=set)  # imported top-level modules, but for the standard library's
    data: dict[str, Path] = field(default_factory=dict)  # what the user's code reads; see data_files.py


@dataclass
class _Source:
    """What a module imports: "" for the module's body, and each top-level function or class by its name."""

    imports: dict[str, set[str]]
    mentions: dict[str, set[str]]  # the names that each part uses
    strings: set[str]
    reads_files: bool

    def imported_by(self, function: str | None) -> set[str]:
        """By the whole module, or only by its body, one function, and the functions that it names in turn."""
        if function not in self.imports:
            return set().union(*self.imports.values())
        parts, waiting = {""}, {function}
        while waiting:
            parts |= waiting
            waiting = (set().union(*(self.mentions[part] for part in waiting)) & self.imports.keys()) - parts
        return set().union(*(self.imports[part] for part in parts))


def _running_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without the blocks that only a type checker reads."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
        waiting += node.orelse if for_types else ast.iter_child_nodes(node)  # type: ignore[attr-defined]


@lru_cache(maxsize=2048)
def _read(code: bytes, package: str) -> _Source:
    source = _Source({"": set()}, {}, set(), any(sign in code for sign in _READS_FILES))
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError):
        return source  # whoever imports the module reports that
    for statement in statements:
        part = getattr(statement, "name", "")
        imports, mentions = source.imports.setdefault(part, set()), source.mentions.setdefault(part, set())
        for node in _running_nodes(statement):
            if isinstance(node, ast.Name):
                mentions.add(node.id)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                source.strings.add(node.value)
                if named := _NAMED_OBJECT.fullmatch(node.value):
                    imports.add(_MAYBE + named[1])
            elif isinstance(node, ast.Import):
                imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = package.rsplit(".", node.level - 1)[0] if node.level else ""
                parent = ".".join(filter(None, [start, node.module]))
                imports.update([parent, *(f"{parent}.{alias.name}" for alias in node.names)])  # a name may be a module
    return source


def find_module(module: str, roots: Collection[Path]) -> ModuleSpec | None:
    """A module of wordlab, or one that lies under `roots`."""
    top, *inner = module.split(".")
    spec = PathFinder.find_spec(top, [str(root) for root in ([PACKAGE.parent] if top == PACKAGE.name else roots)])
    for name in inner:
        if spec is None or spec.submodule_search_locations is None:
            return None
        spec = PathFinder.find_spec(name, list(spec.submodule_search_locations))
    return spec


def _data_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "__pycache__")) or path.suffix == ".py" or (path / "__init__.py").exists():
            continue
        yield from _data_files(path) if path.is_dir() else [path]


@cache
def _plug_ins() -> dict[str, list[str]]:
    """The modules that installed packages name in each of wordlab's entry-point groups."""
    from importlib.metadata import entry_points

    points = entry_points()
    groups = [group for group in points.groups if group.startswith(f"{PACKAGE.name}.")]
    return {group: [point.module for point in points.select(group=group)] for group in groups}


def closure(
    modules: Iterable[str], files: Iterable[Path] = (), skip: Collection[str] = (), roots: Iterable[Path] = ()
) -> Closure:
    """Everything that `modules` and the scripts in `files` import, at any depth, and the files that these read.

    A module is a dotted name. As `module:function`, the imports inside its other functions are left out.
    A string "module:object" counts as an import of that module. A module that names an entry-point group brings
    the modules that plug into it.
    Modules, libraries and entry-point groups in `skip` are left out. Code outside wordlab is followed if it is a
    plug-in's or lies in one of the folders `roots`; any other counts as a library.
    """
    reached, roots, visited = Closure(), list(roots), set[str]()
    waiting = list(modules)
    foreign = {module.split(".")[0] for module in waiting}

    def follow(file: Path, name: str, package: str, function: str | None) -> None:
        source = _read(file.read_bytes(), package)
        reached.files[name] = file
        waiting.extend(source.imported_by(function))
        for group in source.strings & _plug_ins().keys() - set(skip):
            waiting.extend(_plug_ins()[group])
            foreign.update(module.split(".")[0] for module in _plug_ins()[group])
        if source.reads_files and package.split(".")[0] == PACKAGE.name and package != PACKAGE.name:
            reached.files |= {path.relative_to(PACKAGE.parent).as_posix(): path for path in _data_files(file.parent)}

    for file in files:
        follow(file, file.name, "", None)
    while waiting:
        module, _, function = (target := waiting.pop()).removeprefix(_MAYBE).partition(":")
        top = module.split(".")[0]
        places = [*roots, *map(Path, sys.path)] if top in foreign else roots
        if target.startswith(_MAYBE) and not find_module(module, places):
            continue
        if target in visited or {module, top} & set(skip) or top in sys.stdlib_module_names or not top:
            continue
        visited.add(target)
        if "." in module:
            waiting.append(module.rpartition(".")[0])  # Python runs each package's __init__.py on the way
        spec = find_module(module, places)
        if spec and spec.origin and spec.origin.endswith(".py"):
            is_package = spec.submodule_search_locations is not None
            follow(Path(spec.origin), module, module if is_package else module.rpartition(".")[0], function or None)
        elif module == top and (spec is None or spec.origin):  # a plain folder of modules has no origin
            reached.libraries.add(top)
    return reached
