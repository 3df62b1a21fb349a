"""Adds a corpus of the user's own, and a study of it, to a project."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML

from wordlab.corpora.own.corpus import summary, survey
from wordlab.corpora.own.files import files_under
from wordlab.corpora.own.folders import folder_columns
from wordlab.params.base import check_name
from wordlab.params.messages import describe
from wordlab.params.own import OwnCorpus
from wordlab.project import git
from wordlab.project.entries import corpus_entry, study_entries
from wordlab.project.sections import append_entry
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.layout import StudyPaths, corpus_folder
from wordlab.tasks.load import check_params, load_params


@dataclass
class Added:
    studies: list[str]
    remarks: list[str]


def folder_roles(path: Path) -> list[str]:
    """Which of label and split the subfolders of a folder give."""
    return folder_columns(files_under(path))[1:] if path.is_dir() else []


def _check_free(names: list[str], root: Path) -> None:
    params = load_params(root / "params.yaml")
    # Names become folders, and many file systems ignore case.
    taken = {name.lower() for name in (*params.corpora, *params.own_corpora, *params.studies, "baselines", "claims")}
    for name in names:
        try:
            check_name(name)
        except ValueError as error:
            raise WordlabError(str(error)) from None
        if name.lower() in taken:
            raise WordlabError(f"The name '{name}' is taken. Choose another, or edit its entry in params.yaml.")


def _outputs(name: str) -> list[Path]:
    study = StudyPaths(name)
    return [corpus_folder(name), study.counts, study.search, study.model, study.predictions, study.results, study.plots]


def _stored_path(path: Path, root: Path, names: list[str]) -> str:
    """Relative inside the project, so that it can move; absolute outside."""
    if not path.expanduser().exists():
        raise WordlabError(f"There is no file or folder {path}. Check the path.")
    full = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100  a link keeps its name
    if not (full.is_file() or full.is_dir()):
        raise WordlabError(f"{path} can be read only once. Save it as a file, and give that.")
    if root.is_relative_to(full.resolve()):
        raise WordlabError(f"{path} holds the project itself. Put the texts in a folder of their own.")
    if not full.parent.resolve().is_relative_to(root):
        return full.as_posix()
    inside = (full.parent.resolve() / full.name).relative_to(root)
    for output in (folder for name in names for folder in _outputs(name)):
        if inside.is_relative_to(output) or output.is_relative_to(inside):
            raise WordlabError(f"The pipeline writes and deletes {output}. Move your data to a folder of its own.")
    return inside.as_posix()


def _keep_out_of_git(root: Path, path: str) -> list[str]:
    if Path(path).is_absolute():
        return []
    remarks = [f"Added {path} to .gitignore."] if git.ignore(root, path) else []
    if git.is_tracked(root, path):
        remarks.append(f'Warning: git already tracks {path}. To stop that, run: git rm -r --cached "{path}"')
    return remarks


def add_corpus(root: Path, name: str, settings: dict[str, Any], log_target: bool = False) -> Added:
    """`settings` are OwnCorpus's, with paths as the user typed them. Nothing is written unless all is well."""
    supervised = settings.get("label") or settings.get("target")
    names = [name] if supervised else [name, f"{name}_clusters"]
    _check_free(names, root)
    paths = {key: _stored_path(settings[key], root, names) for key in ("path", "test") if settings.get(key)}
    try:
        spec = OwnCorpus.model_validate(settings | paths)
    except ValidationError as error:
        place, message = describe(error, OwnCorpus)[0]
        raise WordlabError(": ".join([*map(str, place), message])) from None
    if log_target and not spec.target:
        raise WordlabError("--log needs --target, the column of numbers.")
    if spec.categories and not supervised:
        raise WordlabError("--category needs --label or --target: topics and clusters use only the text.")
    reading = survey(spec, root)
    if log_target and reading.lowest_target < 0:
        raise WordlabError(f"--log needs targets of 0 or more, but one is {reading.lowest_target:g}. Leave it out.")

    file = root / "params.yaml"
    line_end = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
    text = append_entry(file.read_text("utf-8"), "own_corpora", corpus_entry(name, reading))
    for entry in study_entries(name, reading, log_target).values():
        text = append_entry(text, "studies", entry)
    check_params(YAML(typ="safe").load(text))
    remarks = summary(reading) + [remark for path in paths.values() for remark in _keep_out_of_git(root, path)]
    with atomic(file.resolve()) as partial:
        partial.write_text(text, "utf-8", newline=line_end)
    return Added(names, remarks)
