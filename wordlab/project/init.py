"""A new project: the repository's pipeline and parameters, pointed at the installed code."""

import io
import shutil
from pathlib import Path

from ruamel.yaml import YAML

from wordlab.project import fingerprints
from wordlab.project.git import require_git, start_repository
from wordlab.project.scaffold import is_code, seed, stage_bodies
from wordlab.project.sections import replace_section
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import remove

SETTINGS = (".dvc/config", ".dvc/.gitignore", ".dvc/plots", ".dvcignore", ".gitattributes", ".gitignore")
STUDY_FILES = ("data/samples", "data/overrides")
# Sections of params.yaml that hold the built-in studies, with their empty values, and the stages for those only.
BUILT_IN_SECTIONS = {"corpora": "{}", "own_corpora": "{}", "studies": "{}", "baselines": "null"}
BUILT_IN_STAGES = ("download", "preprocess", "baselines", "tabulate")
HEADING = "# DVC does not follow imports, so each stage depends on a fingerprint of the code that it runs.\n"


def pipeline(empty: bool) -> str:
    stages = (document := YAML(typ="safe").load(seed("dvc.yaml")))["stages"]
    for name in BUILT_IN_STAGES if empty else ():
        del stages[name]
    for name, stage in stage_bodies(document).items():
        stage["cmd"] = stage["cmd"].replace("-m stages.", "-m wordlab.stages.")
        if any(map(is_code, stage.get("deps", ()))):
            data = [path for path in stage["deps"] if not is_code(path)]
            stage["deps"] = [*data, (fingerprints.FOLDER / name).as_posix()]
    watcher = {
        "desc": "Notice an upgrade of wordlab or of a library that it uses.",
        "cmd": "python -m wordlab.stages.fingerprint_code",
        "always_changed": True,
        "outs": [fingerprints.FOLDER.as_posix()],
    }
    document["stages"] = {"fingerprint_code": watcher, **stages}
    yaml, text = YAML(), io.StringIO()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 200
    yaml.dump(document, text)
    return HEADING + text.getvalue()


def parameters(empty: bool) -> str:
    text = seed("params.yaml").read_text("utf-8")
    for key, nothing in BUILT_IN_SECTIONS.items() if empty else ():
        text = replace_section(text, key, nothing)
    return text


def create_project(root: Path, empty: bool) -> list[str]:
    """Returns the git settings that were given stand-in values."""
    copied = [*SETTINGS, *(() if empty else STUDY_FILES)]
    written = {"dvc.yaml": pipeline(empty), "params.yaml": parameters(empty)}
    files = [*written, *copied]
    if root.is_file():
        raise WordlabError(f"{root} is a file. Give the name of a new folder.")
    # The stages write to metrics/ and plots/, and git is told to ignore data/.
    if taken := [name for name in (*files, "metrics", "plots") if (root / name).exists()]:
        raise WordlabError(f"{root} already holds {taken[0]}, and nothing is overwritten. Give a new folder.")
    require_git()
    try:
        for name in copied:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if seed(name).is_dir() else shutil.copyfile)(seed(name), root / name)
        for name, text in written.items():
            (root / name).write_text(text, "utf-8", newline="\n")
        (root / "data/results").mkdir(parents=True, exist_ok=True)  # the report reads it, studies or none
    except BaseException:
        for name in files:
            remove(root / name)
        raise
    return start_repository(root, files)
