"""Finding the project, and a trained model in it, from wherever a command is run."""

from pathlib import Path

from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.layout import StudyPaths


def find_project() -> Path | None:
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / "params.yaml").is_file()), None)


def require_project() -> Path:
    root = find_project()
    if root is None:
        raise WordlabError("This is not a wordlab project. Go to one, or make one: wordlab init DIR")
    return root


def find_model(study: str) -> Path:
    """The model of a study in this project, or else the folder with that path."""
    root = find_project()
    is_name = Path(study).name == study
    if root and is_name and (trained := StudyPaths(study, root).model).is_dir():
        return trained
    if root and is_name:
        from wordlab.tasks.load import load_params

        studies = load_params(root / "params.yaml").studies
        if study in studies:
            raise WordlabError(f"Study {study} has not been trained yet. Run: dvc repro evaluate@{study}")
        if not Path(study).is_dir():
            raise WordlabError(f"There is no study or model folder '{study}'. {choices(study, studies)}")
    if not Path(study).is_dir():
        raise WordlabError(f"There is no model folder {study}. Give one, or run this in the study's project.")
    return Path(study)
