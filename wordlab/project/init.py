"""A new project: the repository's pipeline and parameters, pointed at the installed code."""

import shutil
from pathlib import Path

from wordlab.pipeline.git import require_git, start_repository
from wordlab.project.pipeline_file import released_pipeline
from wordlab.project.scaffold import ignore_list, seed
from wordlab.project.sections import replace_section
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import remove
from wordlab.runtime.layout import FINGERPRINTS

SETTINGS = (".dvc/config", ".dvc/.gitignore", ".dvc/plots", ".dvcignore", ".gitattributes")
STUDY_FILES = ("data/samples", "data/overrides")
# Sections of params.yaml that hold the built-in studies, with their empty values, and the stages for those only.
BUILT_IN_SECTIONS = {"corpora": "{}", "own_corpora": "{}", "studies": "{}", "baselines": "null"}
BUILT_IN_STAGES = ("download", "preprocess", "baselines", "tabulate")


def parameters(empty: bool) -> str:
    text = seed("params.yaml").read_text("utf-8")
    for key, nothing in BUILT_IN_SECTIONS.items() if empty else ():
        text = replace_section(text, key, nothing)
    return text


def create_project(root: Path, empty: bool) -> list[str]:
    """Returns the git settings that were given stand-in values."""
    copied = [*SETTINGS, *(() if empty else STUDY_FILES)]
    written = {
        "dvc.yaml": released_pipeline(BUILT_IN_STAGES if empty else ()),
        "params.yaml": parameters(empty),
        ".gitignore": ignore_list(),
    }
    files = [*written, *copied]
    if root.is_file():
        raise WordlabError(f"{root} is a file. Give the name of a new folder.")
    if taken := [name for name in (*files, "metrics", "plots", FINGERPRINTS) if (root / name).exists()]:
        raise WordlabError(f"{root} already holds {taken[0]}, and nothing is overwritten. Give a new folder.")
    require_git()
    try:
        for name in copied:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if seed(name).is_dir() else shutil.copyfile)(seed(name), root / name)
        for name, text in written.items():
            (root / name).write_text(text, "utf-8", newline="\n")
    except BaseException:
        for name in files:
            remove(root / name)
        raise
    return start_repository(root, files)
