"""Which settings, and which of the user's files, each stage's result depends on.

params.yaml is read here as it is written. Checking it takes longer than all the rest, and each stage does that anyway.
"""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wordlab.corpora.own.files import digest
from wordlab.params.recipe_counting import own_counting
from wordlab.runtime.fingerprints import OPTIONAL, code_digest, source_digest
from wordlab.runtime.layout import FINGERPRINTS, answers_file, cache_folder
from wordlab.runtime.stat_cache import remembered
from wordlab.runtime.user_code import TEXT_KEYS, named_code, own_code

CORPUS_STAGES = ("download", "preprocess", "read")
STUDY_STAGES = ("vectorize", "search", "train", "evaluate")
# The keys of a study that a stage never reads. Any other key counts, so a new one cannot be forgotten.
UNREAD_KEYS = {"search": ("title", "recipes", "decision", "evaluate"), "train": ("title", "evaluate")}
# The keys of an own corpus that name its files, as `OwnCorpus.paths` lists them.
INPUT_KEYS = ("path", "test", "metadata")
is_name = re.compile(r"[A-Za-z][\w-]*", re.ASCII).fullmatch


def settings_file(stage: str) -> Path:
    return FINGERPRINTS / "settings" / stage.replace("@", ".")


def data_file(corpus: str) -> Path:
    return FINGERPRINTS / "data" / corpus


def standalone_studies(values: dict[str, Any]) -> list[str]:
    """Those that have a top-level section of params.yaml, and stages of their own."""
    sections = (key for key, value in values.items() if isinstance(value, dict))
    return [key for key in sections if key not in ("corpora", "own_corpora", "studies") and is_name(key)]


def _is_well_formed(values: Any) -> bool:
    """Whether the few keys that this module looks into have the right types."""
    try:
        corpora, own, studies = (values.get(key, {}) for key in ("corpora", "own_corpora", "studies"))
        return (
            all(is_name(name) for name in (*corpora, *own, *studies))
            and all(values.get("profile", "quick") in corpus["source"] for corpus in corpora.values())
            and all(isinstance(corpus.get(key) or "", str) for corpus in own.values() for key in INPUT_KEYS)
            and all(part.isidentifier() for module in values.get("plugins", []) for part in module.split("."))
            and all(corpus["path"] for corpus in own.values())
            and all(study["corpus"] in corpora | own and is_name(study["task"]) for study in studies.values())
        )
    except (AttributeError, KeyError, TypeError):
        return False


@dataclass
class Settings:
    """params.yaml as it is written, and the part of it that each stage reads."""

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

    @property
    def standalone(self) -> list[str]:
        return standalone_studies(self.values)

    @property
    def study_names(self) -> list[str]:
        return [*self.studies, *self.standalone]

    def corpus_stages(self, corpus: str) -> list[str]:
        return [f"read@{corpus}"] if corpus in self.own_corpora else [f"download@{corpus}", f"preprocess@{corpus}"]

    def stages(self) -> list[str]:
        """The stages of every corpus and study."""
        of_corpora = [stage for name in self.values["corpora"] | self.own_corpora for stage in self.corpus_stages(name)]
        return [*of_corpora, *(f"{verb}@{name}" for name in self.studies for verb in STUDY_STAGES), *self.standalone]

    def read_by(self, stage: str) -> dict[str, Any]:
        verb, _, name = stage.partition("@")
        profile = self.values["profile"]
        if not name:
            return {"profile": profile, stage: self.values[stage]}
        if verb == "read":
            return self.own_corpora[name]
        if verb in ("download", "preprocess"):
            corpus = self.values["corpora"][name]
            others = {"mirror": self.values.get("mirror")} if verb == "download" else corpus
            return others | {"profile": profile, "source": corpus["source"][profile]}
        study, shared = self.studies[name], {"profile": profile, "plugins": self.values.get("plugins", [])}
        if verb == "vectorize":
            return shared | {"views": study.get("views")} | ({"recipes": own} if (own := own_counting(study)) else {})
        if verb == "evaluate":  # all that a score can depend on, so that a stale one is known by this alone
            return shared | study | {"corpus": self.read_by(self.corpus_stages(study["corpus"])[-1])}
        corpus = (self.values["corpora"] | self.own_corpora).get(study["corpus"], {})
        if verb == "train" and (steps := list(named_code(corpus, TEXT_KEYS))):
            shared["steps"] = steps  # the model records their code, also after an edit that changes no row
        return shared | {key: value for key, value in study.items() if key not in UNREAD_KEYS[verb]}

    def fingerprint(self, stage: str) -> str:
        """The content of the stage's `settings_file`: a digest of its settings, and of the code that they name."""
        settings = self.read_by(stage)
        code = own_code(settings, self.root.resolve())
        views = settings["views"] if isinstance(settings.get("views"), dict) else {}
        tokenisers = [
            view.get("tokens")
            for view in views.values()
            if isinstance(view, dict) and view.get("profile") in (None, self.values["profile"])
        ]
        code.libraries |= {library for library, tokeniser in OPTIONAL.items() if tokeniser in tokenisers}
        return code_digest(code, json.dumps(settings, default=str)) + "\n"

    def inputs(self, corpus: str) -> list[str]:
        """The files and folders of an own corpus, as params.yaml gives them."""
        return [path for key in INPUT_KEYS if (path := self.own_corpora[corpus].get(key))]

    def missing_input(self, corpus: str, home: Path) -> str | None:
        return next((path for path in self.inputs(corpus) if not (home / Path(path).expanduser()).exists()), None)

    def data_fingerprint(self, corpus: str, home: Path) -> str | None:
        """The content of the corpus's `data_file`, or None if a file is missing. Relative paths start at `home`."""
        if self.missing_input(corpus, home):
            return None
        paths = [home.resolve() / Path(path).expanduser() for path in self.inputs(corpus)]
        digests = remembered(cache_folder(home), f"digests of {paths}", paths, lambda: list(map(digest, paths)))
        return self.with_answers(corpus, "".join(f"{each}\n" for each in digests))

    def with_answers(self, corpus: str, of_files: str) -> str:
        """A corpus's data fingerprint, with a line for the answers to `wordlab label`, from this run's own folder."""
        lines = [line for line in of_files.splitlines() if not line.startswith("answers ")]
        if (answers := answers_file(corpus, self.root)).is_file():
            lines.append(f"answers {source_digest(answers)}")
        return "".join(f"{line}\n" for line in lines)
