"""DVC does not follow imports, so dvc.yaml must list them. These tests hold it, and the layers, to the code."""

import ast
from pathlib import Path

import pytest
from ruamel.yaml import YAML

CHECKOUT = Path(__file__).parents[1]
STAGES = {
    name: entry.get("do", entry) for name, entry in YAML(typ="safe").load(CHECKOUT / "dvc.yaml")["stages"].items()
}
LAYERS = ["runtime", "params", "corpora", "features", "models", "selection", "evaluation", "report", "project", "cli"]
TASKS = {
    "search": ["selection.search", "selection.topics", "selection.clusters"],
    "train": ["selection.train", "selection.topics", "selection.clusters"],
    "evaluate": ["evaluation.supervised", "evaluation.topics", "evaluation.clusters"],
}
# Imported by the readers for reading, which downloading does not do.
NEVER_RUN = {"download": {"wordlab/corpora/clean.py", "wordlab/corpora/boilerplate.py", "wordlab/corpora/table.py"}}


def file_of(module):
    file = Path(*module.split(".")).with_suffix(".py")
    return file if (CHECKOUT / file).exists() else None


def imports(file):
    nodes = [
        node for node in ast.walk(ast.parse((CHECKOUT / file).read_text("utf-8"))) if isinstance(node, ast.ImportFrom)
    ]
    names = [name for node in nodes for name in [node.module, *(f"{node.module}.{each.name}" for each in node.names)]]
    return {found for name in names if name.startswith("wordlab.") and (found := file_of(name))}


@pytest.mark.parametrize("name", [name for name, stage in STAGES.items() if not stage.get("always_changed")])
def test_a_stage_depends_on_all_the_code_that_it_imports(name):
    stage = STAGES[name]
    waiting = {file_of(stage["cmd"].split()[2]), *(file_of(f"wordlab.{module}") for module in TASKS.get(name, []))}
    reached = set()
    while waiting:
        reached |= waiting
        waiting = set().union(*map(imports, waiting)) - reached
    missing = {file.as_posix() for file in reached if not any(file.is_relative_to(dep) for dep in stage["deps"])}
    assert missing <= NEVER_RUN.get(name, set())
    assert "requirements.lock" in stage["deps"] and stage["desc"]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    files = (file.relative_to(CHECKOUT) for file in (CHECKOUT / "wordlab" / layer).rglob("*.py"))
    assert {other.parts[1] for file in files for other in imports(file)} <= set(LAYERS[: LAYERS.index(layer) + 1])
