"""All that wordlab knows about the projects of earlier releases, for `wordlab upgrade`."""

import re
from copy import deepcopy
from functools import partial

from ruamel.yaml import YAML, YAMLError

from wordlab.project import yaml_editor
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.selection.variants import apply_changes

# What earlier releases listed in a stage of dvc.yaml, and this one may not. Anything else there is the user's addition.
FORMERLY_LISTED = re.compile(
    r"""data/fingerprints(/.*)?
      | metrics/summary\.json
      | profile | mirror | (own_corpora|corpora|studies)\.\$\{key\}.*""",
    re.VERBOSE,
)
FORMER_HEADING = "# DVC does not follow imports, so each stage depends on a fingerprint of the code that it runs.\n"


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
