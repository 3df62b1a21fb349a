"""Which parameters differ between two runs, and which were edited after a run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wordlab.compare.revisions import Run
from wordlab.pipeline.stage_settings import STUDY_STAGES


@dataclass
class ParamChange:
    path: str  # as `dvc exp run -S` takes it
    a: Any  # None where the key is not set
    b: Any


def param_changes(a: Run, b: Run, study: str | None = None) -> list[ParamChange]:
    """All of them, or those that bear on one study."""
    changes = list(_differences("", a.params, b.params))
    if study is None:
        return changes
    sections = _sections(a, study) | _sections(b, study)
    return [change for change in changes if any(_overlap(change.path, section) for section in sections)]


def is_stale(run: Run, study: str) -> bool:
    """True when params.yaml no longer holds the values that the study's stages ran with."""
    corpora = _corpora(run, study)
    for stage, record in run.stages.items():
        verb, _, name = stage.partition("@")
        of_study = verb in STUDY_STAGES
        if stage == study or (name == study if of_study else name in corpora):
            recorded = record.get("params", {}).get("params.yaml", {})
            if any(_look_up(run.params, path) != value for path, value in recorded.items()):
                return True
    return False


def _differences(path: str, a: Any, b: Any) -> Iterator[ParamChange]:
    if _same_blocks(a, b):
        a, b = dict(enumerate(a)), dict(enumerate(b))
    if isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            yield from _differences(f"{path}.{key}" if path else str(key), a.get(key), b.get(key))
    elif a != b:
        yield ParamChange(path, a, b)


def _same_blocks(a: Any, b: Any) -> bool:
    """Two lists of mappings, such as grids, that can be compared block by block."""
    lists = isinstance(a, list) and isinstance(b, list) and len(a) == len(b)
    return lists and all(isinstance(block, dict) for block in a + b)


def _stands_alone(run: Run, study: str) -> bool:
    """Whether the study is a section of params.yaml, with a stage of the same name."""
    return study in run.params and _look_up(run.params, f"studies.{study}") is None


def _corpora(run: Run, study: str) -> list[str]:
    if _stands_alone(run, study):
        deps = (dep["path"].rpartition("/") for dep in run.stages.get(study, {}).get("deps", []))
        return [name for folder, _, name in deps if folder == "data/corpora"]
    return [_look_up(run.params, f"studies.{study}.corpus")]


def _sections(run: Run, study: str) -> set[str]:
    corpora = {f"{kind}.{name}" for kind in ("corpora", "own_corpora") for name in _corpora(run, study)}
    return {"profile", "mirror", study if _stands_alone(run, study) else f"studies.{study}", *corpora}


def _overlap(a: str, b: str) -> bool:
    return f"{a}.".startswith(f"{b}.") or f"{b}.".startswith(f"{a}.")


def _look_up(params: Any, path: str) -> Any:
    for key in path.split("."):
        params = params.get(key) if isinstance(params, dict) else None
    return params
