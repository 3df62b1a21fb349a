"""Brings the files that `wordlab init` wrote to the installed release, and keeps what the user added to them."""

import re
from pathlib import Path

from wordlab.pipeline.format import check_not_newer
from wordlab.pipeline.lock_repair import repair_lock
from wordlab.project.migrations import hide_working_files, without_idle_settings
from wordlab.project.params_file import edit_params
from wordlab.project.pipeline_file import upgraded_pipeline
from wordlab.project.scaffold import IGNORE_LIST, ignore_list, seed
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic

LINE_FILES = (".dvcignore", ".gitattributes", ".dvc/.gitignore")


def upgrade(root: Path) -> list[str]:
    """Returns a line for each change."""
    if not (root / "dvc.yaml").is_file():
        raise WordlabError(f"{root} has no dvc.yaml. Restore it from git, or make a new project: wordlab init DIR")
    # In wordlab's own checkout, the other files are the release's already.
    if (root / "stages/fingerprint.py").is_file() and (root / "wordlab").is_dir():
        return [*repair_lock(root), *_tidy_params(root), *hide_working_files(root)]
    check_not_newer(root)
    pipeline, stages = upgraded_pipeline(_read(root / "dvc.yaml"))  # first, since it alone can be refused
    changes = [*repair_lock(root), *_tidy_params(root), *hide_working_files(root)]
    if _write(root / ".gitignore", _with_ignore_list(_read(root / ".gitignore"))):
        changes.append(".gitignore: renewed the list by which git ignores all but the project's files and your code.")
    for name in LINE_FILES:
        released, present = _read(seed(name)).splitlines(), _read(root / name).splitlines()
        if set(released) - set(present):
            own = [line for line in present if line not in released]
            _write(root / name, "".join(f"{line}\n" for line in (*released, *own)))  # later lines win
            changes.append(f"{name}: added this release's lines, above your own.")
    changes += [change for template in sorted(seed(".dvc/plots").glob("*.json")) for change in _renew(template, root)]
    if _write(root / "dvc.yaml", pipeline):  # last, since it is what marks the project as upgraded
        changes.append(f"dvc.yaml: renewed {', '.join(stages) or 'the list of metrics'}.")
    return changes


def _tidy_params(root: Path) -> list[str]:
    studies = without_idle_settings(_read(root / "params.yaml"))[1]
    if not studies:
        return []
    edit_params(root, lambda text: without_idle_settings(text)[0])
    return [f"params.yaml: removed settings that had no effect from {', '.join(studies)}."]


def _with_ignore_list(text: str) -> str:
    """The list goes on top, so that the user's own lines overrule it."""
    if IGNORE_LIST.search(text):
        return re.sub(IGNORE_LIST, lambda _: ignore_list(), text, count=1)
    return ignore_list() + (f"\n{text}" if text else "")


def _renew(template: Path, root: Path) -> list[str]:
    name = f".dvc/plots/{template.name}"
    old = _read(root / name)
    if old == _read(template):
        return []
    copies = (f"{name}.old{number or ''}" for number in range(1000))
    copy = next(each for each in copies if _read(root / each) in ("", old))
    if old:  # it may hold the user's edits
        _write(root / copy, old)
    _write(root / name, _read(template))
    return [f"{name}: replaced; the old one is kept as {copy}." if old else f"{name}: added."]


def _read(file: Path) -> str:
    return file.read_text("utf-8", "surrogateescape") if file.exists() else ""


def _write(file: Path, text: str) -> bool:
    """False if the file holds that already."""
    if _read(file) == text:
        return False
    with atomic(file.resolve()) as partial:
        partial.write_text(text, "utf-8", "surrogateescape", newline="\n")
    return True
