"""A study as the stages see it: its parameters, its corpus and its counts."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from wordlab.corpora.table import Corpus
from wordlab.features.counts import Counts
from wordlab.params.study import StudyParams
from wordlab.runtime.layout import StudyPaths, corpus_folder

P = TypeVar("P", bound=StudyParams)


@dataclass
class Study(Generic[P]):
    name: str
    params: P
    root: Path = Path()
    _counts: dict[str, Counts] = field(default_factory=dict, repr=False)

    @property
    def paths(self) -> StudyPaths:
        return StudyPaths(self.name, self.root)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(corpus_folder(self.params.corpus, self.root))

    def counted(self, view: str) -> bool:
        """False for a view that this profile leaves out."""
        return (self.paths.counts / view).is_dir()

    @property
    def main_view(self) -> str:
        """The view on which texts are compared. Chosen by name, since DVC does not notice a change of order."""
        views = self.params.views
        return min(filter(self.counted, views), key=lambda name: (views[name].obscurity, name != "words", name))

    def counts(self, view: str) -> Counts:
        if view not in self._counts:
            self._counts[view] = Counts.load(self.paths.counts / view)
        return self._counts[view]
