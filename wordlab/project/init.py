"""A new project: the release's pipeline and parameters, pointed at the installed code."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ruamel.yaml import YAML

from wordlab.params.base import Profile
from wordlab.pipeline.git import commit_new_project, require_git
from wordlab.project import yaml_editor
from wordlab.project.built_in import BASELINES, SAMPLES, BuiltInStudies
from wordlab.project.pipeline_file import released_pipeline
from wordlab.project.scaffold import ignore_list, seed
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import remove
from wordlab.runtime.layout import FINGERPRINTS

SETTINGS = (".dvc/config", ".dvc/.gitignore", ".dvc/plots", ".dvcignore", ".gitattributes")


def create_project(
    root: Path, studies: BuiltInStudies, profile: Profile = "quick", mirror: str | None = None
) -> list[str]:
    """Write and commit a project that holds these studies. Returns what the user should be told about git."""
    copied = [*SETTINGS, *studies.files]
    written = {
        "dvc.yaml": released_pipeline(studies.needless_stages),
        "params.yaml": _parameters(studies, profile, mirror and mirror_setting(mirror, root)),
        ".gitignore": ignore_list(),
    }
    files = [*written, *copied]
    if root.is_file():
        raise WordlabError(f"{root} is a file. Give the name of a new folder.")
    if taken := [name for name in (*files, "metrics", "plots", str(FINGERPRINTS)) if (root / name).exists()]:
        raise WordlabError(
            f"{root} already holds {taken[0]}, and nothing is overwritten. Give a new folder, such as {root / 'lab'}."
        )
    require_git()
    try:
        copy_from_release(copied, root)
        for name, text in written.items():
            (root / name).write_text(text, "utf-8", newline="\n")
    except BaseException:
        for name in files:
            remove(root / name)
        raise
    return commit_new_project(root, files)


def copy_from_release(names: Iterable[str], root: Path) -> None:
    for name in names:
        # A wheel packs the samples as one folder.
        source = seed(SAMPLES) / Path(name).relative_to(SAMPLES) if name.startswith(SAMPLES) else seed(name)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, root / name)


def mirror_setting(mirror: str, root: Path) -> str:
    """A mirror from the command line as params.yaml needs it, where a relative path starts at the project."""
    if mirror.startswith(("http://", "https://")):
        return mirror
    folder, project = Path(mirror).expanduser().resolve(), root.resolve()
    if not folder.is_dir():
        raise WordlabError(f"The mirror {mirror} is not a folder. Give a folder, or a URL that starts with https://.")
    return (folder.relative_to(project) if folder.is_relative_to(project) else folder).as_posix()


def _parameters(studies: BuiltInStudies, profile: Profile, mirror: str | None) -> str:
    text = seed("params.yaml").read_text("utf-8")
    released = YAML(typ="safe").load(text)
    for section, kept in (("corpora", studies.corpora), ("own_corpora", ()), ("studies", studies.names)):
        text = yaml_editor.remove(text, [section], [name for name in released[section] if name not in kept])
    if BASELINES not in studies.names:
        text = yaml_editor.replace(text, [BASELINES], f"{BASELINES}: null\n")
    return yaml_editor.assign(yaml_editor.assign(text, ["profile"], profile), ["mirror"], mirror)
