"""Stages depend on fingerprints of their code. These tests hold those, and the layers, to the imports."""

import ast
import re
import tomllib
from pathlib import Path

import pytest
import yaml

from wordlab.pipeline.stage_code import TASK_STAGES, code_fingerprints, stage_closures
from wordlab.pipeline.stage_settings import Settings, settings_file
from wordlab.runtime import fingerprints

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]
STAGES = {
    name: each.get("do", each) for name, each in yaml.safe_load((CHECKOUT / "dvc.yaml").read_text())["stages"].items()
}
CORE = [
    "runtime",
    "params",
    "corpora",
    "features",
    "estimators",
    "metrics",
    "model",
    "tasks",
    "api",
    "labelling",
    "report",
]
LAYERS = [*CORE, "replications", "pipeline", "batch", "compare", "project", "cli"]


@pytest.fixture(scope="module")
def closures():
    return dict(stage_closures())


def stages_running(closures, path):
    """Those whose fingerprint covers a file, or any file in a folder."""
    assert (CHECKOUT / path).exists()
    return {
        name for name, code in closures.items() if any(f.is_relative_to(CHECKOUT / path) for f in code.files.values())
    }


def test_every_stage_depends_on_its_code_and_its_settings():
    written = {f"data/fingerprints/code/{name}" for name in code_fingerprints(["${item.task}"])}
    verbs = {stage.partition("@")[0] for stage in Settings(CHECKOUT).stages() if "@" in stage} | {"read"}
    for name, stage in STAGES.items():
        assert stage["desc"] and stage["cmd"].startswith(f"python -m stages.{name}")
        if name != "fingerprint":
            code = f"data/fingerprints/code/{name}" + ".${item.task}" * (name in TASK_STAGES)
            assert code in written and code in stage["deps"]
        if name in verbs:
            assert settings_file(f"{name}@${{key}}").as_posix() in stage["deps"]


def test_a_stage_depends_on_its_own_tasks_code_alone(closures):
    topics = stages_running(closures, "wordlab/estimators/lda.py")
    assert "search.topics" in topics
    assert not {name for name in topics if name.endswith((".classify", ".regress")) or name == "vectorize"}
    assert not {name for name in stages_running(closures, "wordlab/tasks/supervised/selection") if "topics" in name}


def test_plotting_code_and_libraries_refit_nothing(closures):
    drawing = stages_running(closures, "wordlab/report")
    drawing |= {name for name, code in closures.items() if "matplotlib" in code.libraries}
    assert {name.partition(".")[0] for name in drawing} == {"evaluate", "tabulate", "report"}


@pytest.mark.parametrize(
    ("path", "stage"),
    [
        ("wordlab/corpora/sources/imdb.py", "preprocess"),  # by a package's __init__.py
        ("wordlab/features/tokenizers/built_in.py", "vectorize"),  # by a name in a string
        ("wordlab/replications/spreadsheet/tokens.py", "vectorize"),  # by an entry point
        ("wordlab/replications/spreadsheet/naive_bayes.py", "train.classify"),
        ("wordlab/replications/lexicons", "evaluate.classify"),
        ("wordlab/replications/claims/published.yaml", "report"),
        ("wordlab/report/page/templates/style.css", "report"),
        ("stages/train.py", "train.topics"),
    ],
)
def test_code_that_no_plain_import_names_counts_too(closures, path, stage):
    assert stage in stages_running(closures, path)


def test_the_stages_that_hide_pandas_from_pyarrow_never_use_it(closures):
    fitting = {name: code for name, code in closures.items() if name.startswith(("search", "train"))}
    assert fitting and [name for name, code in fitting.items() if "pandas" in code.libraries] == []


def test_every_library_has_a_version(closures):
    libraries = set().union(*(code.libraries for code in closures.values())) - fingerprints.WITHOUT_EFFECT
    assert {"sklearn", "numba", "pyarrow"} <= libraries
    assert [name for name in libraries if fingerprints.library_version(name) == "absent"] == []


def test_no_library_of_an_optional_extra_is_in_a_fingerprint_of_code(closures):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = {re.split(r"[^\w-]", each)[0] for extra in project["optional-dependencies"].values() for each in extra}
    libraries = set().union(*(code.libraries for code in closures.values())) - fingerprints.WITHOUT_EFFECT
    assert not libraries & {name.replace("-", "_") for name in extras}


def imported_layers(file):
    """Also those that only a type checker imports."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{file} has a relative import"
            parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [f"{parent}{alias.name}".split(".") for alias in node.names]
            yield from (parts[1] for parts in names if parts[0] == "wordlab" and parts[1:] not in ([], ["__version__"]))


def test_every_package_is_a_layer():
    assert {file.parent.name for file in (CHECKOUT / "wordlab").glob("*/__init__.py")} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way_so_the_core_never_imports_a_replication(layer):
    allowed, files = LAYERS[: LAYERS.index(layer) + 1], (CHECKOUT / "wordlab" / layer).rglob("*.py")
    assert [(file.name, other) for file in files for other in imported_layers(file) if other not in allowed] == []
