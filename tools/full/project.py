"""Makes the project runs/full, or adds to it. No setting that it already has is changed, unless the user asks."""

from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML

from tools.full.copied_checkout import is_copied_checkout, make_ordinary
from tools.full.shell import PROJECT, run
from wordlab.params.changes import changed_keys
from wordlab.project import yaml_editor
from wordlab.project.built_in import BASELINES, BuiltInStudies
from wordlab.project.init import copy_from_release, create_project
from wordlab.project.params_file import edit_params
from wordlab.project.pipeline_file import released_pipeline
from wordlab.project.scaffold import seed
from wordlab.runtime.files import atomic


def open_project(studies: BuiltInStudies, mirror: str | None) -> None:
    """Leave an ordinary project in runs/full. `mirror` is for a new one."""
    PROJECT.mkdir(parents=True, exist_ok=True)
    (PROJECT.parent / ".gitignore").write_text("*\n")  # the checkout's git and DVC pass the folder by
    if not (PROJECT / "params.yaml").exists():
        print(*create_project(PROJECT, studies, "full", mirror), f"Made a project in {PROJECT}.", sep="\n")
    run("git", "init", "--quiet")  # without a repository of its own, commits would go to the checkout's
    if is_copied_checkout():
        make_ordinary()


def add_studies(studies: BuiltInStudies) -> None:
    """Give the project those of these studies that it lacks, with their corpora, files and stages."""
    if files := [name for name in studies.files if not (PROJECT / name).exists()]:
        copy_from_release(files, PROJECT)
        run("git", "add", "--force", "--", *files)
    _add_stages(studies)
    edit_params(PROJECT, lambda text: _with_entries(text, studies))


def set_value(keys: tuple[str, ...], value: object) -> None:
    edit_params(PROJECT, lambda text: yaml_editor.assign(text, keys, value))


def own_settings() -> list[str]:
    """The keys of the built-in studies and corpora in which the project differs from the checkout."""
    released, own = (YAML(typ="safe").load(file) for file in (seed("params.yaml"), PROJECT / "params.yaml"))

    def shared(values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            section: {name: values[section][name] for name in released[section] if name in (own.get(section) or {})}
            for section in ("corpora", "studies", BASELINES)
            if released.get(section)
        }

    keys = [change.path for change in changed_keys(shared(released), shared(own))]
    return keys if own.get("profile") == "full" else ["profile", *keys]


def _with_entries(text: str, studies: BuiltInStudies) -> str:
    released, present = seed("params.yaml").read_text("utf-8"), YAML(typ="safe").load(text)
    listed = [name for name in studies.names if name != BASELINES]
    for section, names in (("corpora", studies.corpora), ("studies", listed)):
        for name in (name for name in names if name not in (present.get(section) or {})):
            text = yaml_editor.append(text, (section,), yaml_editor.source(released, (section, name)))
    if BASELINES in studies.names and not present.get(BASELINES):
        entry = yaml_editor.source(released, (BASELINES,))
        if BASELINES in present:
            return yaml_editor.replace(text, (BASELINES,), entry)
        return yaml_editor.append(text, (), entry)
    return text


def _add_stages(studies: BuiltInStudies) -> None:
    released, text = released_pipeline(studies.needless_stages), (PROJECT / "dvc.yaml").read_text("utf-8")
    needed, present = (YAML(typ="safe").load(each)["stages"] for each in (released, text))
    for name in (name for name in needed if name not in present):
        text = yaml_editor.append(text, ("stages",), yaml_editor.source(released, ("stages", name)))
    with atomic(PROJECT / "dvc.yaml") as partial:
        partial.write_text(text, "utf-8", newline="\n")
