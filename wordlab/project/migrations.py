"""All that wordlab knows about the projects of earlier releases, for `wordlab upgrade`."""

import json
import os
import re
import shutil
from copy import deepcopy
from functools import partial
from pathlib import Path

from ruamel.yaml import YAML, YAMLError

from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.lock import Lock
from wordlab.project import yaml_editor
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import WORKING_FILES
from wordlab.tasks.supervised.selection.variants import apply_changes

# What earlier releases listed in a stage of dvc.yaml, and this one may not. Anything else there is the user's addition.
FORMERLY_LISTED = re.compile(
    r"""data/fingerprints(/.*)?
      | data/(corpora|counts|search|models|predictions)/(\$\{.+\}|baselines|sentiment|imdb)
      | metrics/summary\.json
      | profile | mirror | (own_corpora|corpora|studies)\.\$\{key\}.*""",
    re.VERBOSE,
)
# The comment with which dvc.yaml opened, in 0.1 and 0.2, and in 0.3.
FORMER_HEADING = re.compile(r"^# DVC does not follow imports, .*\n|^# DVC follows neither .*\n# of the .*\n", re.M)
_FORMER_NOTES = Path(".dvc/tmp/wordlab/written")


def without_idle_settings(text: str) -> tuple[str, list[str]]:
    """Releases before 0.3 let settings pass that had no effect.

    Returns the text of params.yaml without them, and the studies that had any. No result changes.
    """
    try:
        studies = dict(YAML(typ="safe").load(text)["studies"])
    except (YAMLError, LookupError, TypeError, ValueError):
        return text, []  # the next stage says what is wrong with it
    changed = []
    for name, study in studies.items():
        try:
            apply_changes(tidied := deepcopy(study), {})
        except WordlabError:
            continue  # another task, or a fault that is the user's to mend
        if tidied != study:
            text = yaml_editor.edit(text, ("studies", name), partial(apply_changes, changes={}))
            changed.append(name)
    return text, changed


def hide_working_files(root: Path) -> list[str]:
    """Before 0.4, counts, searches and predictions lay directly in each study's folder, and not in a hidden one.

    This moves the files that stages wrote there, and leaves any of the user's in place. Returns what was done.
    """
    lock, cache, moved = Lock.of(root), DvcCache(root), False
    for folder in (each for kind in ("counts", "search", "predictions") for each in root.glob(f"data/{kind}/*/")):
        output = folder.relative_to(root) / WORKING_FILES
        if (root / output).exists():
            continue
        note = root / _FORMER_NOTES / output.parent
        names = set(json.loads(note.read_bytes()) if note.is_file() else ())
        for stage in lock.writers_of(output):
            names |= {Path(file).relative_to(output).as_posix() for file in cache.files_under(lock, stage, output)}
        for name in (name for name in names if (folder / name).is_file()):
            os.renames(folder / name, root / output / name)  # this also removes the folders that it empties
            moved = True
    shutil.rmtree(root / _FORMER_NOTES, ignore_errors=True)
    return [f"data/: the stages' working files moved into folders named {WORKING_FILES}."] if moved else []
