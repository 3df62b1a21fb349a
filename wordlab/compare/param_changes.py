"""Which parameters differ between two runs, and which were edited after a run."""

from pathlib import Path
from typing import Any

from wordlab.compare.revisions import Run
from wordlab.params.changes import ParamChange, changed_keys, touched_systems
from wordlab.pipeline.stage_settings import STUDY_STAGES
from wordlab.runtime.layout import corpus_folder


def param_changes(a: Run, b: Run, study: str | None = None) -> list[ParamChange]:
    """All of them, or those that bear on one study."""
    changes = changed_keys(a.params, b.params)
    if study is None:
        return changes
    sections = _sections(a, study) | _sections(b, study)
    return [change for change in changes if any(_overlap(change.path, section) for section in sections)]


def systems_touched(a: Run, b: Run, study: str) -> list[str]:
    """The systems of a study whose answers the changed parameters can move."""
    keys = [change.path.removeprefix(f"studies.{study}.") for change in param_changes(a, b, study)]
    return touched_systems(b.settings(study), keys)


def is_stale(run: Run, study: str) -> bool:
    """True when params.yaml no longer holds the values that the study's stages ran with."""
    corpora = _corpora(run, study)
    for stage in run.lock.stages:
        verb, _, name = stage.partition("@")
        of_study = verb in STUDY_STAGES
        bears_on_study = stage == study or (name == study if of_study else name in corpora)
        if bears_on_study and any(_look_up(run.params, key) != value for key, value in run.lock.params(stage).items()):
            return True
    return False


def _stands_alone(run: Run, study: str) -> bool:
    """Whether the study is a section of params.yaml, with a stage of the same name."""
    return study in run.params and _look_up(run.params, f"studies.{study}") is None


def _corpora(run: Run, study: str) -> list[str]:
    if _stands_alone(run, study):
        corpora = corpus_folder("")
        return [Path(path).relative_to(corpora).parts[0] for path in run.lock.recorded(study, corpora)]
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
