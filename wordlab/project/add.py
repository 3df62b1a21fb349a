"""Adds a corpus of the user's own, and a study of it, to a project."""

import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wordlab.api.default_study import corpus_entry, study_entry
from wordlab.api.study_options import StudyOptions
from wordlab.corpora.own.corpus import survey
from wordlab.corpora.own.remarks import summary
from wordlab.params.base import check_name
from wordlab.params.messages import describe
from wordlab.params.own import PATH_KEYS, OwnCorpus
from wordlab.pipeline import git
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.stage_outputs import corpus_outputs, study_outputs
from wordlab.pipeline.stage_settings import Settings
from wordlab.pipeline.stray_files import check_apart, check_no_strays, stage_outputs
from wordlab.project import yaml_editor
from wordlab.project.params_file import edit_params
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import answers_file, journal_of
from wordlab.tasks.load import load_params


def _check_free(name: str, root: Path) -> None:
    params = load_params(root / "params.yaml")
    # Names become folders, and many file systems ignore case.
    taken = {name.lower() for name in (*params.corpora, *params.own_corpora, *params.studies, *params.sections)}
    try:
        check_name(name)
    except ValueError as error:
        raise WordlabError(str(error)) from None
    if name.lower() in taken:
        raise WordlabError(f"The name '{name}' is taken. Choose another, or edit its entry in params.yaml.")


def _check_no_answers(name: str, root: Path) -> None:
    """The answers of a corpus that was removed would replace the labels of a new one of the same name."""
    files = answers_file(name), journal_of(answers_file(name))
    if left := [str(file) for file in files if (root / file).exists()]:
        raise WordlabError(
            f"An earlier corpus called {name} left its answers in {' and '.join(left)}. Choose another name, or move "
            "them elsewhere. If they belong to these texts, put them back after adding."
        )


def _check_room(name: str, root: Path) -> list[Path]:
    """Refuse if the new stages would delete a file of the user's. Returns the outputs of all stages, old and new."""
    settings = Settings(root)
    new = [*corpus_outputs(name, built_in=False), *study_outputs(name)]
    check_no_strays(Workspace(root), new, "Move it elsewhere, or choose another name.")
    for corpus in settings.own_corpora:
        for source in settings.inputs(corpus):
            check_apart(root / Path(source).expanduser(), root, new)
    return [*stage_outputs(settings), *new]


def _stored_path(path: Path, root: Path, outputs: list[Path]) -> str:
    """Relative inside the project, so that it can move; absolute outside."""
    if not path.expanduser().exists():
        raise WordlabError(f"There is no file or folder {path}. Check the path.")
    full = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100  a link keeps its name
    if not (full.is_file() or full.is_dir()):
        raise WordlabError(f"{path} can be read only once. Save it as a file, and give that.")
    if root.is_relative_to(full.resolve()):
        raise WordlabError(f"{path} holds the project itself. Put the texts in a folder of their own.")
    check_apart(full, root, outputs)
    if not full.parent.resolve().is_relative_to(root):
        return full.as_posix()
    return (full.parent.resolve() / full.name).relative_to(root).as_posix()


def add_corpus(root: Path, name: str, settings: dict[str, Any], options: StudyOptions) -> list[str]:
    """Write a corpus and its study into params.yaml, and return what to tell the user.

    `settings` are OwnCorpus's, with paths as the user typed them. Nothing is written unless all is well.
    """
    supervised = settings.get("label") or settings.get("classes") or settings.get("target")
    _check_free(name, root)
    _check_no_answers(name, root)
    outputs = _check_room(name, root)
    paths = {key: _stored_path(settings[key], root, outputs) for key in PATH_KEYS if settings.get(key)}
    try:
        spec = OwnCorpus.model_validate(settings | paths)
    except ValidationError as error:
        place, message = describe(error, OwnCorpus)[0]
        raise WordlabError(": ".join([*map(str, place), message])) from None
    options.check(spec)
    if spec.categories and not supervised:
        raise WordlabError("--category needs --label or --target: topics use only the text.")
    scan = survey(spec, root)
    study, choices = study_entry(name, scan, options)

    def with_entries(text: str) -> str:
        _check_free(name, root)  # again: another command may have taken a name while the files were read
        text = yaml_editor.append(text, ["own_corpora"], corpus_entry(name, scan))
        return yaml_editor.append(text, ["studies"], study)

    edit_params(root, with_entries)
    ignoring = [remark for path in spec.paths for remark in git.keep_out(root, root / path, at_any_commit=True)]
    return summary(scan) + choices + ignoring
