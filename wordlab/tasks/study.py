"""What every task works on: a corpus, the settings of a study of it, and the views that those settings name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

from wordlab.corpora.table import Corpus
from wordlab.features.view_kinds import Encoded, kind_of
from wordlab.params.base import Profile
from wordlab.tasks.params import StudyParams

if TYPE_CHECKING:
    from wordlab.features.counts import Counts

P = TypeVar("P", bound=StudyParams)


def encode_views(params: StudyParams, corpus: Corpus, profile: Profile) -> Iterator[tuple[str, Encoded]]:
    """Count or encode the corpus under each view that the profile uses, one view at a time."""
    for name, view in params.views.items():
        if view.profile in (None, profile):
            yield name, kind_of(view).encode(corpus.batches(view.column), view)


@dataclass
class Study(Generic[P]):
    """One entry under `studies:` in params.yaml, together with its data. It knows of no project folder."""

    name: str
    params: P
    corpus: Corpus
    views: Mapping[str, Encoded]  # every row as numbers; a view that the profile leaves out is missing
    # What a task has worked out from the above, so that its later steps in this process need not do it again.
    derived: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, name: str, params: P, corpus: Corpus, profile: Profile = "full") -> Self:
        """Make every view, and hold them all in memory."""
        return cls(name, params, corpus, dict(encode_views(params, corpus, profile)))

    def counted(self, view: str) -> bool:
        """False for a view that this profile leaves out."""
        return view in self.views

    @property
    def main_view(self) -> str:
        """The view on which texts are compared. Chosen by name, since DVC does not notice a change of order."""
        views = self.params.views
        return min(filter(self.counted, views), key=lambda name: (views[name].display_priority, name != "words", name))

    def encoded(self, view: str) -> Encoded:
        return self.views[view]

    def counts(self, view: str) -> "Counts":
        """For a view that counts terms."""
        return cast("Counts", self.encoded(view))
