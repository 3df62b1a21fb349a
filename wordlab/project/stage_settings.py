"""Which settings, and which of the user's files, each stage's result depends on.

params.yaml is read here as it is written. Checking it takes longer than all the rest, and each stage does that anyway.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wordlab.corpora.own.files import digest
from wordlab.runtime.layout import FINGERPRINTS, cache_folder
from wordlab.runtime.stat_cache import remembered

STUDY_STAGES = ("vectorize", "search", "train", "evaluate")
# The keys of a study that a stage never reads. Any other key counts, so a new one cannot be forgotten.
UNREAD_KEYS = {"search": ("title", "recipes", "evaluate"), "train": ("title", "evaluate"), "evaluate": ()}
# The keys of an own corpus that name its files, as `OwnCorpus.paths` lists them.
INPUT_KEYS = ("path", "test", "metadata")
_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)


def settings_file(stage: str) -> Path:
    return FINGERPRINTS / "settings" / stage.replace("@", ".")


def data_file(corpus: str) -> Path:
    return FINGERPRINTS / "own" / f"{corpus}.json"


def _is_well_formed(values: Any) -> bool:
    """Whether the few keys that this module looks into have the right types."""
    try:
        corpora, own, studies = (values.get(key, {}) for key in ("corpora", "own_corpora", "studies"))
        return (
            all(_NAME.fullmatch(name) for name in (*corpora, *own, *studies))
            and all(values.get("profile", "quick") in corpus["source"] for corpus in corpora.values())
            and all(isinstance(corpus.get(key) or "", str) for corpus in own.values() for key in INPUT_KEYS)
            and all(corpus["path"] for corpus in own.values())
            and all(study["corpus"] in corpora | own and _NAME.fullmatch(study["task"]) for study in studies.values())
        )
    except (AttributeError, KeyError, TypeError):
        return False


@dataclass
class Settings:
    root: Path  # holds params.yaml and the user's code

    @cached_property
    def values(self) -> dict[str, Any]:
        try:
            values = YAML(typ="safe").load((self.root / "params.yaml").read_bytes())
        except (OSError, YAMLError):
            values = None
        if not _is_well_formed(values):
            from wordlab.tasks.load import load_params

            load_params(self.root / "params.yaml")  # says what is wrong
        return {"profile": "quick", "corpora": {}, "own_corpora": {}, "studies": {}} | values

    @property
    def studies(self) -> dict[str, dict[str, Any]]:
        return self.values["studies"]

    @property
    def own_corpora(self) -> dict[str, dict[str, Any]]:
        return self.values["own_corpora"]

    def corpus_stages(self, corpus: str) -> list[str]:
        return [f"read@{corpus}"] if corpus in self.own_corpora else [f"download@{corpus}", f"preprocess@{corpus}"]

    def stages(self) -> list[str]:
        """The stages of every corpus and study."""
        of_corpora = [stage for name in self.values["corpora"] | self.own_corpora for stage in self.corpus_stages(name)]
        return [*of_corpora, *(f"{verb}@{name}" for name in self.studies for verb in STUDY_STAGES)]

    def read_by(self, stage: str) -> dict[str, Any]:
        verb, _, name = stage.partition("@")
        profile = self.values["profile"]
        if verb == "read":
            return self.own_corpora[name]
        if verb in ("download", "preprocess"):
            corpus = self.values["corpora"][name]
            others = {"mirror": self.values.get("mirror")} if verb == "download" else corpus
            return others | {"profile": profile, "source": corpus["source"][profile]}
        if verb == "vectorize":
            return {"profile": profile, "views": self.studies[name].get("views")}
        return {key: value for key, value in self.studies[name].items() if key not in UNREAD_KEYS[verb]}

    def fingerprint(self, stage: str) -> str:
        """The content of the stage's `settings_file`."""
        return hashlib.sha256(json.dumps(self.read_by(stage), default=str).encode()).hexdigest() + "\n"

    def inputs(self, corpus: str) -> list[str]:
        """The files and folders of an own corpus, as params.yaml gives them."""
        return [path for key in INPUT_KEYS if (path := self.own_corpora[corpus].get(key))]

    def data_fingerprint(self, corpus: str, home: Path) -> str | None:
        """The content of the corpus's `data_file`, or None if a file is missing. Relative paths start at `home`."""
        paths = [home.resolve() / Path(path).expanduser() for path in self.inputs(corpus)]
        if not all(path.exists() for path in paths):
            return None
        digests = remembered(cache_folder(home), f"digests of {paths}", paths, lambda: list(map(digest, paths)))
        return json.dumps(digests, indent=2) + "\n"
