"""The guard on every file that a command writes: it replaces nothing precious, and the pipeline will not delete it."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from wordlab.pipeline import git
from wordlab.pipeline.format import has_pipeline
from wordlab.pipeline.stage_settings import Settings
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import ANSWERS, PIPELINE_FOLDERS, find_project
from wordlab.runtime.terminal import remark

PROJECT_FILES = ("params.yaml", "dvc.yaml", "dvc.lock", ".git", ".dvc", ".gitignore", ".dvcignore", ".gitattributes")


def lies_in(path: Path, place: Path) -> bool:
    """Whether `path` is `place` or lies inside it, also through links and on file systems that ignore case."""
    # A link inside a folder is deleted with the folder, and its target is written to: both names count.
    names = {Path(os.path.abspath(path)), path.resolve()}  # noqa: PTH100
    if not place.exists():
        return any(name.is_relative_to(place.resolve()) for name in names)
    return any(step.exists() and step.samefile(place) for name in names for step in (name, *name.parents))


def pipeline_folder_of(path: Path, root: Path) -> Path | None:
    """The folder of stages' outputs that holds `path`, if any does."""
    return next((folder for folder in PIPELINE_FOLDERS if lies_in(path, root / folder)), None)


def check_output(path: Path, inputs: Iterable[Path] = (), option: str = "--output", private: bool = True) -> None:
    """Refuse to write `path` where that would destroy an input, a corpus or a project's file, or be undone by a run.

    `inputs` are the files and folders that the command reads. A `private` file may quote the user's texts,
    so git is made to ignore it.
    """
    another = f"Give {option} another name."
    if path.exists() and not path.is_file():
        raise WordlabError(f"{path} is not a file. Give {option} the name of one.")
    for source in inputs:
        if source.exists() and path.exists() and lies_in(path, source):
            raise WordlabError(f"The output would replace the input, {path}. {another}")
    # The file may lie in another project than the one that the command runs in.
    projects = dict.fromkeys([find_project(), find_project(path.resolve().parent)])
    for root in filter(has_pipeline, filter(None, projects)):
        if folder := pipeline_folder_of(path, root):
            raise WordlabError(
                f"The pipeline deletes and rewrites its outputs in {folder}/, and a file among them would be lost. "
                f"Give {option} a place outside that folder, such as {Path('output', path.name)}."
            )
        if path.suffix == ".py" or any(lies_in(path, root / name) for name in (*PROJECT_FILES, ANSWERS)):
            raise WordlabError(f"{path} is one of the project's own files. {another}")
        _spare_corpora(path, root, another)
        if private:
            _keep_out_of_git(path, root, another)


def _keep_out_of_git(path: Path, root: Path, another: str) -> None:
    # Ignoring a file has no effect once git tracks it.
    if shutil.which("git") and git.tracked_files(root, str(path.resolve())):
        raise WordlabError(f"git tracks {path}, so the texts in this output would enter your next commit. {another}")
    for note in git.keep_out(root, path.resolve()):
        remark(note)


def _spare_corpora(path: Path, root: Path, another: str) -> None:
    try:
        settings = Settings(root)
        sources = [(corpus, source) for corpus in settings.own_corpora for source in settings.inputs(corpus)]
    except WordlabError:
        if path.exists():
            raise  # it may be a corpus
        return
    for corpus, source in sources:
        if lies_in(path, root / Path(source).expanduser()):
            raise WordlabError(f"Corpus {corpus} is read from {source}, which writing {path} would change. {another}")
