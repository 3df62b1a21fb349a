"""A study as the stages see it: its parameters, its corpus and its views."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from wordlab.corpora.table import Corpus
from wordlab.features.view_kinds import Encoded, kind_of
from wordlab.params.base import Profile
from wordlab.runtime.layout import StudyPaths, corpus_folder
from wordlab.tasks.params import StudyParams

if TYPE_CHECKING:
    from wordlab.features.counts import Counts

P = TypeVar("P", bound=StudyParams)


@dataclass
class Study(Generic[P]):
    name: str
    params: P
    root: Path = Path()
    in_memory: dict[str, Encoded] = field(default_factory=dict, repr=False)  # views that need not be read again

    @property
    def paths(self) -> StudyPaths:
        return StudyPaths(self.name, self.root)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(corpus_folder(self.params.corpus, self.root))

    def encode_views(self, profile: Profile, out: Path) -> None:
        """Encode each view that this profile uses, into a folder of its name."""
        for name, view in self.params.views.items():
            if view.profile in (None, profile):
                kind_of(view).encode(self.corpus.batches(view.column), view).save(out / name)

    def counted(self, view: str) -> bool:
        """False for a view that this profile leaves out."""
        return view in self.in_memory or (self.paths.counts / view).is_dir()

    @property
    def main_view(self) -> str:
        """The view on which texts are compared. Chosen by name, since DVC does not notice a change of order."""
        views = self.params.views
        return min(filter(self.counted, views), key=lambda name: (views[name].obscurity, name != "words", name))

    def encoded(self, view: str) -> Encoded:
        if view not in self.in_memory:
            self.in_memory[view] = kind_of(self.params.views[view]).load(self.paths.counts / view)
        return self.in_memory[view]

    def counts(self, view: str) -> "Counts":
        """For a view that counts terms."""
        return cast("Counts", self.encoded(view))
