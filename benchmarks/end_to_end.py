"""From raw newsgroup posts to a trained model, and from raw posts to answers."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fasttext
import numpy as np
from joblib import Parallel, delayed
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

import wordlab
from benchmarks import data
from benchmarks.agreement import close
from benchmarks.harness import Peer, Settings, race
from wordlab.model.text_model import TextModel
from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.layout import corpus_folder
from wordlab.runtime.workers import thread_count
from wordlab.tasks.supervised.params.study import SupervisedStudy

SINGLE_TEXTS = 1000


def run(settings: Settings) -> Iterator[str]:
    corpus, texts = data.corpus(settings.mirror, "newsgroups"), data.texts(settings.mirror, "newsgroups")
    labels = np.array([labels[0] for labels in corpus.rows["labels"].to_pylist()])
    first_test = corpus.rows["split"].to_pylist().index("test")
    learn, test, y, y_true = texts[:first_test], texts[first_test:], labels[:first_test], labels[first_test:]
    with tempfile.TemporaryDirectory() as folder:
        yield from training(learn, y, test, y_true, Path(folder), settings.rounds)
        for ngrams in ((1, 1), (1, 2)):
            model = saved_model(corpus.folder, ngrams, Path(folder) / str(ngrams[1]))
            pipeline = make_pipeline(TfidfVectorizer(ngram_range=ngrams, sublinear_tf=True), LinearSVC()).fit(learn, y)
            yield from scoring(f"words 1-{ngrams[1]}", model, pipeline, test, settings.rounds)


def training(
    learn: list[str], y: np.ndarray, test: list[str], y_true: np.ndarray, folder: Path, rounds: int
) -> Iterator[str]:
    def ours() -> Pipeline:
        steps = wordlab.Vectorizer(dtype=np.float32), TfidfTransformer(sublinear_tf=True), wordlab.LinearSVM()
        return make_pipeline(*steps).fit(learn, y)

    # fastText splits on spaces only. It gets our tokens, ready in a file, and is not timed for that.
    words = TfidfVectorizer().build_analyzer()
    lines = (f"__label__{label} {' '.join(words(text))}\n" for label, text in zip(y, learn, strict=True))
    (file := folder / "train.txt").write_text("".join(np.random.default_rng(0).permutation(np.array([*lines], object))))

    def check(pipeline: Pipeline, model: fasttext.FastText._FastText) -> str:
        found = [best[0].removeprefix("__label__") for best in model.predict([" ".join(words(t)) for t in test])[0]]
        own, other = pipeline.score(test, y_true), (found == y_true).mean()
        assert own > other
        return f"accuracy: ours {own:.3f}, theirs {other:.3f}"

    theirs = partial(fasttext.train_supervised, str(file), epoch=50, lr=1.0, thread=thread_count(), verbose=0)
    peer = Peer("fastText, 50 epochs", theirs, check)
    yield from race("raw text to a model", data.describe(learn, len(learn)), ours, [peer], rounds)


def saved_model(corpus: Path, ngrams: tuple[int, int], root: Path) -> TextModel:
    corpus_folder("posts", root).parent.mkdir(parents=True)
    corpus_folder("posts", root).symlink_to(corpus)
    params = SupervisedStudy(task="classify", corpus="posts", views={"words": {"ngrams": ngrams}}, model={"tol": 1e-6})
    study = StoredStudy("posts", params, root)
    study.vectorize("full")
    study.search()
    study.train()
    model = wordlab.load(study.paths.model)
    model.cleaning = {}  # the posts are stripped already, and the peer does no cleaning
    return model


def scoring(name: str, model: TextModel, pipeline: Pipeline, test: list[str], rounds: int) -> Iterator[str]:
    def theirs(texts: list[str]) -> np.ndarray:
        return model.blend.answer([pipeline.decision_function(texts)])[1]

    def in_processes() -> np.ndarray:
        step = -(-len(test) // thread_count())
        parts = Parallel(-1)(
            delayed(pipeline.decision_function)(test[at : at + step]) for at in range(0, len(test), step)
        )
        return model.blend.answer([np.vstack(parts)])[1]

    same = partial(close, what="probabilities", within=0.01)
    peers = [
        Peer("Pipeline", partial(theirs, test), same),
        Peer("Pipeline, all cores", in_processes, same, in_process=False),
    ]
    yield from race(
        f"scoring in batch, {name}", data.describe(test, len(test)), partial(model.predict_proba, test), peers, rounds
    )

    few = test[:SINGLE_TEXTS]
    # One text at a time, scikit-learn would copy its transposed weights on every call.
    pipeline[-1].coef_ = np.asfortranarray(pipeline[-1].coef_)
    peer = Peer("Pipeline", lambda: [theirs([text]) for text in few], same)
    size = data.describe(few, len(test))
    yield from race(
        f"scoring one by one, {name}", size, lambda: [model.predict_proba([text]) for text in few], [peer], rounds
    )
