"""The files that some Python source names in its strings, found without running it."""

import ast
import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

_FILE_NAME = re.compile(r"[^\n\0]{1,250}\.[A-Za-z]\w{0,11}")
_FOLDER_NAME = re.compile(r"[\w~./ -]{0,250}\w/?")
_PLACEHOLDER = re.compile(r"\{\w*\}|%s")
_WRITING_MODE = re.compile(r"[wax][bt+]*")


def reachable_statements(sources: Iterable[Path], functions: Collection[str]) -> list[ast.stmt]:
    """The top-level statements that importing the sources and calling `functions` can make use of.

    A demonstration under `if __name__ == "__main__"` is left out, and so is a function or constant that nothing names.
    """
    waiting = [statement for source in sources for statement in _statements(source) if not _is_main_block(statement)]
    reached, names = [], set(functions)
    while found := [each for each in waiting if not (defined := _defined_by(each)) or defined & names]:
        reached += found
        waiting = [each for each in waiting if each not in found]
        names |= {name for each in found for name in _names_in(each)}
    return reached


def files_named_in(statements: list[ast.stmt], bases: Collection[Path]) -> set[Path]:
    """The files that strings name, from one of `bases` or from a folder that other strings name.

    "lists/stop.txt", `HERE / "lists" / "stop.txt"` and f"lists/{language}.txt" all name lists/stop.txt.
    """
    strings = set(_strings(statements))
    folder_names = [_at_home(name) for name in strings if _FOLDER_NAME.fullmatch(name)]
    folders = _folders(bases, folder_names)
    folders |= _folders(folders, folder_names)
    strings |= {"{}" + name for name in strings if name.startswith(".")}  # as in language + ".txt"
    files = set()
    for name in filter(_FILE_NAME.fullmatch, strings):
        pattern = _at_home(_PLACEHOLDER.sub("*", name))
        # f"{name}.csv" alone says too little: in the project's own folder, it would match the corpus too.
        for folder in folders if _PLACEHOLDER.fullmatch(Path(name).stem) else {*bases, *folders}:
            files |= {folder / match for match in glob.glob(pattern, root_dir=folder)}  # noqa: PTH207
    return {file for file in files if file.is_file()}


def names_written_in(statements: list[ast.stmt]) -> set[str]:
    """The names of the files that the code opens for writing, such as a log."""
    calls = (node for statement in statements for node in ast.walk(statement) if isinstance(node, ast.Call))
    places: list[ast.AST] = [call for call in calls if _opens_for_writing(call)]
    constants = {name for call in places for name in _names_in(call)}
    places += [each for each in statements if isinstance(each, ast.Assign) and _defined_by(each) & constants]
    return {Path(name).name for name in _strings(places)}


def _folders(bases: Collection[Path], names: Collection[str]) -> set[Path]:
    # Path.is_dir would fail on a string that is too long to be a name.
    return {base / name for base in bases for name in names if os.path.isdir(base / name)}  # noqa: PTH112


def _at_home(name: str) -> str:
    return f"{Path.home()}{name[1:]}" if name.startswith("~/") else name


def _opens_for_writing(call: ast.Call) -> bool:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    return name == "open" and any(map(_WRITING_MODE.fullmatch, _strings([*call.args, *call.keywords])))


def _statements(source: Path) -> list[ast.stmt]:
    try:
        return ast.parse(source.read_bytes()).body
    except (SyntaxError, ValueError):
        return []  # whoever imports the module reports that


def _is_main_block(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__main__" in _strings([statement.test])


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) and not statement.decorator_list:
        return {statement.name}
    targets = statement.targets if isinstance(statement, ast.Assign) else ()
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _names_in(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Name):
            yield each.id
        elif isinstance(each, ast.Attribute):
            yield each.attr
        elif isinstance(each, ast.alias):
            yield each.name


def _strings(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """An f-string comes with {} in the place of each value."""
    for each in (inner for node in nodes for inner in ast.walk(node)):
        if isinstance(each, ast.JoinedStr):
            yield "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in each.values)
        elif isinstance(each, ast.Constant) and isinstance(each.value, str):
            yield each.value
