"""Opens a project's study for labelling. It needs no stage to have run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wordlab.corpora.own.corpus import build
from wordlab.corpora.own.table_columns import TEXT_KEY
from wordlab.corpora.table import Corpus, InMemoryCorpus, StoredCorpus
from wordlab.features.view_kinds import kind_of
from wordlab.labelling.pool import Pool
from wordlab.labelling.session import Session
from wordlab.labelling.store import AnswerStore
from wordlab.labelling.vectors import guiding_view, pool_of
from wordlab.pipeline import git
from wordlab.pipeline.stage_settings import Settings
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import answers_file, corpus_folder
from wordlab.runtime.store import for_corpus
from wordlab.runtime.terminal import remark
from wordlab.tasks.load import load_params
from wordlab.tasks.schema import Params
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy


@contextmanager
def open_session(root: Path, name: str, random_share: float) -> Iterator[tuple[Session, Corpus]]:
    params = load_params(root / "params.yaml")
    study = params.study(name)
    spec = params.own_corpora.get(study.corpus)
    if not (isinstance(study, SupervisedStudy) and study.task == "classify" and spec and spec.has_classes):
        raise WordlabError(
            f"Study {name} does not classify a corpus of your own, so there is nothing to label. "
            "Add one with its classes: wordlab add NAME FILE --classes billing,delivery,login"
        )
    store = AnswerStore(root / answers_file(study.corpus))
    if left_out := store.only_in_journal():
        remark(f"Restored {left_out:,} answers that the checked-out version of {answers_file(study.corpus)} lacked.")
    store.add()
    git.start_tracking(root, answers_file(study.corpus))  # an experiment holds only the files that git tracks
    with for_corpus(study.corpus, root):
        corpus = _current_table(root, params, study.corpus)
        yield Session(_pool(name, study, corpus, params), store, random_share), corpus


def _pool(name: str, study: SupervisedStudy, corpus: Corpus, params: Params) -> Pool:
    """Only one view is made. An encoder's vectors are cached, so the pipeline will not make them again."""
    views = {key: view for key, view in study.views.items() if view.profile in (None, params.profile)}
    view = views[guide := guiding_view(views)]
    return pool_of(Study(name, study, corpus, {guide: kind_of(view).encode(corpus.batches(view.column), view)}))


def _current_table(root: Path, params: Params, name: str) -> InMemoryCorpus:
    """As the user's file is now. A colleague who lacks the file labels the table that `dvc pull` fetched."""
    if missing := Settings(root).missing_input(name, root):
        stored = StoredCorpus(corpus_folder(name, root))
        if not (stored.folder / "table.parquet").exists() or TEXT_KEY not in stored.column_names:
            raise WordlabError(
                f"There is no {missing}. Put it back, or fetch the table that was read from it: dvc pull"
            )
        return stored.in_memory()
    with TemporaryDirectory() as folder:
        build(params.own_corpora[name], root, Path(folder))
        return StoredCorpus(Path(folder)).in_memory()
