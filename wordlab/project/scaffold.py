"""The files that a new project starts from. They are the repository's own, which the wheel carries."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

PACKAGE = Path(__file__).resolve().parents[1]
_PACKED = PACKAGE / "project/seed"


def seed(name: str) -> Path:
    """Packed names end in .in, or DVC would run the dvc.yaml of an environment inside a project."""
    return _PACKED / f"{name.lstrip('.').replace('/', '-')}.in" if _PACKED.is_dir() else PACKAGE.parent / name


def is_code(dependency: str) -> bool:
    return dependency == "requirements.lock" or dependency.startswith(("wordlab/", "stages/"))


def stage_bodies(pipeline: dict[str, Any]) -> dict[str, Any]:
    return {name: stage.get("do", stage) for name, stage in pipeline["stages"].items()}


def code_dependencies() -> dict[str, list[str]]:
    """For each stage, the code that this release's pipeline says it runs."""
    stages = stage_bodies(YAML(typ="safe").load(seed("dvc.yaml")))
    return {name: [path for path in stage.get("deps", ()) if is_code(path)] for name, stage in stages.items()}
