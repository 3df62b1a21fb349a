"""The built-in studies, and the corpora, files and stages that each needs in a project."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ruamel.yaml import YAML

from wordlab.project.scaffold import seed
from wordlab.runtime.errors import WordlabError, choices

# Wang and Manning's table is a study with a section of params.yaml, and stages, of its own.
BASELINES = "baselines"
BASELINES_CORPORA = ["sentiment", "imdb"]
BASELINES_STAGES = ("baselines", "tabulate")
CORPUS_STAGES = ("download", "preprocess")
SAMPLES = "data/samples"


@dataclass(frozen=True)
class BuiltInStudies:
    """Some of the studies of the release's params.yaml."""

    names: list[str]
    corpora: Mapping[str, Any]  # the entries of those that they read

    @classmethod
    def named(cls, asked_for: Sequence[str] | None) -> Self:
        """The studies with these names, or all of them for None."""
        released = YAML(typ="safe").load(seed("params.yaml"))
        corpora = released["corpora"]
        # In a checkout, that file may also hold studies of the user's own data.
        reads = {name: [study["corpus"]] for name, study in released["studies"].items() if study["corpus"] in corpora}
        if released.get(BASELINES):
            reads[BASELINES] = BASELINES_CORPORA
        for name in asked_for or ():
            if name not in reads:
                raise WordlabError(f"There is no built-in study '{name}'. {choices(name, reads)}")
        names = [name for name in reads if asked_for is None or name in asked_for]
        needed = {corpus for name in names for corpus in reads[name]}
        return cls(names, {name: entry for name, entry in corpora.items() if name in needed})

    @property
    def files(self) -> list[str]:
        """What the download stage depends on in either profile, and the page that says what the samples are."""
        samples = sorted({entry["source"]["quick"]["sample"] for entry in self.corpora.values()})
        return [*samples, f"{SAMPLES}/README.md", "data/overrides"] if samples else []

    @property
    def needless_stages(self) -> list[str]:
        return [*(() if self.corpora else CORPUS_STAGES), *(() if BASELINES in self.names else BASELINES_STAGES)]
