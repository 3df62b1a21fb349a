"""A study in a project: each step of its task reads what the steps before it saved, and saves its own result."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.corpora.table import StoredCorpus
from wordlab.features.view_kinds import Encoded, kind_of
from wordlab.params.base import Profile
from wordlab.params.view import ViewParams
from wordlab.pipeline.stage_outputs import writing_parts
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import MODEL_PARTS, StudyPaths, corpus_folder, project_root
from wordlab.runtime.store import for_corpus
from wordlab.tasks.registry import TASKS
from wordlab.tasks.study import P, Study, encode_views

if TYPE_CHECKING:
    from wordlab.tasks.outcome import Outcome


class StoredViews(Mapping[str, Encoded]):
    """The views that the vectorize stage saved. Each is read when it is first asked for."""

    def __init__(self, settings: Mapping[str, ViewParams], folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._loaded: dict[str, Encoded] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._settings and (self._folder / str(name)).is_dir()

    def __getitem__(self, name: str) -> Encoded:
        if name not in self._loaded:
            self._loaded[name] = kind_of(self._settings[name]).load(self._folder / name)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._settings if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class StoredStudy(Study[P]):
    """A study whose corpus, views and results lie under a project's `root`."""

    corpus: StoredCorpus

    def __init__(self, name: str, params: P, root: Path = Path()) -> None:
        self.root, self.paths, self.task = root, StudyPaths(name, root), TASKS[params.task]
        corpus = StoredCorpus(corpus_folder(params.corpus, root))
        super().__init__(name, params, corpus, StoredViews(params.views, self.paths.counts))

    def cache(self) -> AbstractContextManager[None]:
        """While this is open, fits, vectors and figures are kept in the project's cache, as this corpus's."""
        return for_corpus(self.params.corpus, project_root() / self.root)

    def vectorize(self, profile: Profile) -> None:
        with self.cache(), atomic_folder(self.paths.counts) as out:
            for name, encoded in encode_views(self.params, self.corpus, profile):
                encoded.save(out / name)
                del encoded  # or it would be held while the next view is made

    def search(self) -> None:
        with self.cache():
            result = self.task.search(self)
        with atomic_folder(self.paths.search) as out:
            result.save(out)

    def train(self) -> None:
        with self.cache():
            result = self.task.train(self, self.search_result())
        with writing_parts(self.paths.model, MODEL_PARTS) as model_out, atomic_folder(self.paths.predictions) as out:
            result.save(model_out, out)

    def evaluate(self) -> "Outcome":
        with self.cache():
            return self.task.evaluate(self, self.search_result(), self.training_result())

    def search_result(self) -> Any:
        return self.task.search_result.load().load(self.paths.search)

    def training_result(self) -> Any:
        return self.task.training_result.load().load(self.paths.model, self.paths.predictions)
