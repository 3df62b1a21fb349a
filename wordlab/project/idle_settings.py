"""Settings without effect, which earlier releases let pass and this one refuses."""

from copy import deepcopy
from functools import partial

from ruamel.yaml import YAML, YAMLError

from wordlab.project.study_edits import edit_study
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.selection.variants import apply_changes


def without_idle_settings(text: str) -> tuple[str, list[str]]:
    """The text of params.yaml without them, and the studies that had any. No result changes."""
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
            text = edit_study(text, name, partial(apply_changes, changes={}))
            changed.append(name)
    return text, changed
