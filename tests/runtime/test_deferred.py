import ast
import sys
from functools import cache
from pathlib import Path

import wordlab
from wordlab.runtime.deferred import Deferred
from wordlab.runtime.imports import find_module
from wordlab.runtime.workers import threads

PACKAGE = Path(wordlab.__file__).parent


def test_two_threads_can_enter_one_package_by_different_modules(tmp_path, monkeypatch):
    # Laid out like scikit-learn: the package imports `base`, which imports another of its modules.
    (package := tmp_path / "tangled").mkdir()
    (package / "__init__.py").write_text("import time\ntime.sleep(0.2)\nfrom tangled.base import clone\n")
    (package / "base.py").write_text("import tangled.errors\ndef clone(): return 'base'\n")
    (package / "errors.py").write_text("")
    (tmp_path / "by_package.py").write_text("from tangled import clone\n")
    (tmp_path / "by_base.py").write_text("import time\ntime.sleep(0.1)\nfrom tangled.base import clone\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("WORDLAB_THREADS", "2")
    try:
        called = threads(Deferred.__call__, [Deferred("by_package:clone"), Deferred("by_base:clone")])
        assert list(called) == ["base", "base"]
    finally:
        for name in ("tangled", "tangled.base", "tangled.errors", "by_package", "by_base"):
            sys.modules.pop(name, None)


def modules_named(statement):
    if isinstance(statement, ast.ImportFrom):
        return [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    return [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []


@cache
def imported_at_top(module):
    spec = module.startswith("wordlab.") and find_module(module, [])
    body = ast.parse(Path(spec.origin).read_bytes()).body if spec else []
    return {name for statement in body for name in modules_named(statement)}


def loads_scikit_learn(module):
    loaded, waiting = set(), {module}
    while waiting:
        loaded |= waiting
        waiting = set().union(*map(imported_at_top, waiting)) - loaded
    return any(name.split(".")[0] == "sklearn" for name in loaded)


def unlocked_imports(node):
    if not (isinstance(node, ast.With) and ast.unparse(node.items[0]) == "import_lock"):
        yield from modules_named(node)
        for child in ast.iter_child_nodes(node):
            yield from unlocked_imports(child)


def test_functions_import_scikit_learn_only_under_the_lock():
    assert loads_scikit_learn("wordlab.estimators.word_vectors")
    unlocked = [
        f"{file.relative_to(PACKAGE)}: {function.name} imports {module}"
        for file in PACKAGE.rglob("*.py")
        if not file.is_relative_to(PACKAGE / "cli")  # a command's own imports run on the main thread
        for function in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(function, ast.FunctionDef)
        for module in unlocked_imports(function)
        if loads_scikit_learn(module)
    ]
    assert unlocked == []
