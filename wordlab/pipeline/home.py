"""Finding the project, and a trained model in it, from wherever a command is run."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from wordlab.pipeline.format import NEEDS_UPGRADE, PIPELINE_FORMAT, pipeline_format
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.layout import StudyPaths, find_project
from wordlab.runtime.store import for_corpus
from wordlab.runtime.terminal import remark

NO_PROJECT = "This is not a wordlab project. Go to one, or make one: wordlab init DIR"


def require_project(remind: bool = True) -> Path:
    root = find_project()
    if root is None:
        raise WordlabError(NO_PROJECT)
    if remind:
        _remind_to_upgrade(root)
    return root


def _remind_to_upgrade(root: Path) -> None:
    if pipeline_format(root) < PIPELINE_FORMAT:
        remark(f"Note: {NEEDS_UPGRADE}")


def require_run(root: Path, stage: str, *paths: Path) -> None:
    """Refuse unless `paths` are what dvc.lock records for `stage`; remark if data or settings have moved on."""
    from wordlab.pipeline.freshness import Workspace

    Workspace(root).require(stage, [path.relative_to(root) for path in paths])


def find_model(study: str) -> Path:
    """The model of a study in this project, checked against dvc.lock; or else the folder with that path, as it is."""
    root = find_project()
    if root and Path(study).name == study:
        from wordlab.pipeline.freshness import Workspace

        workspace, model = Workspace(root), StudyPaths(study).model
        if study in workspace.settings.studies:
            _remind_to_upgrade(root)
            workspace.require(f"train@{study}", [model])
            if not (root / model).is_dir():
                raise WordlabError(f"Study {study} has not been trained yet. Run: dvc repro evaluate@{study}")
            return root / model
        if not Path(study).is_dir():
            known = choices(study, workspace.settings.studies)
            left = f" To use the model that a study of that name left, give its folder: {model}"
            raise WordlabError(f"There is no study or model folder '{study}'. {known}{left * (root / model).is_dir()}")
    if not Path(study).is_dir():
        raise WordlabError(f"There is no model folder {study}. Give one, or run this in the study's project.")
    return Path(study)


def open_model(study: str, allow_code: bool = False) -> Any:
    """The model that `find_model` finds. A study of this project may run the project's code, as its stages do."""
    from wordlab.model.saved import load

    folder = find_model(study)
    return load(folder, allow_code or folder != Path(study))


def project_cache(study: str) -> AbstractContextManager[None]:
    """While this is open, the model of a study of this project reuses the project's vectors and adds its own."""
    from wordlab.pipeline.stage_settings import Settings

    root = find_project()
    if root is None or Path(study).name != study:  # a model's folder belongs to no corpus
        return nullcontext()
    corpus = Settings(root).studies.get(study, {}).get("corpus")
    return for_corpus(corpus, root) if corpus else nullcontext()
