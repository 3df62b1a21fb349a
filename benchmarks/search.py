"""The books grid and learning curves, from raw text, beside scikit-learn's."""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pyarrow as pa
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import GridSearchCV, PredefinedSplit, learning_curve
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from benchmarks import data
from benchmarks.agreement import close
from benchmarks.harness import Peer, Settings, race
from wordlab.features.views import count_view
from wordlab.model.candidate import Candidate
from wordlab.params.features import View
from wordlab.tasks.supervised.evaluation.curve_samples import Sample
from wordlab.tasks.supervised.evaluation.curves import candidate_points
from wordlab.tasks.supervised.fits import Fitter
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.grid import GridScores
from wordlab.tasks.supervised.splits.folds import assign_folds
from wordlab.tasks.supervised.targets import Targets

FOLDS = 5
GRID_BOOKS = 40  # GridSearchCV tokenises them 240 times
STOP_WORDS, MIN_DF, SUBLINEAR, IDF, C = (None, "english"), (1, 3), (False, True), (False, True), (0.1, 1, 10)
CANDIDATES = [
    Candidate(stop_words=stop, min_df=df, tf="log" if log else "count", idf="smooth" if idf else "none", C=c, tol=1e-6)
    for stop, df, log, idf, c in product(STOP_WORDS, MIN_DF, SUBLINEAR, IDF, C)
]


def run(settings: Settings) -> Iterator[str]:
    rows, every_text = data.corpus(settings.mirror, "books").rows.to_pylist(), data.texts(settings.mirror, "books")
    labelled = [number for number, row in enumerate(rows) if row["labels"]]

    def books(count: int) -> tuple[list[str], np.ndarray, np.ndarray]:
        chosen = np.random.default_rng(0).permutation(labelled)[:count]
        y = np.array([rows[number]["labels"] == ["british"] for number in chosen], int)
        authors = np.unique([rows[number]["group"] for number in chosen], return_inverse=True)[1]
        return [every_text[number] for number in chosen], y, assign_folds(y, authors, FOLDS, seed=0)

    sample = books(len(labelled) if settings.whole else GRID_BOOKS)
    same = partial(close, what="240 fold scores", within=1e-9)
    peers = [
        Peer("GridSearchCV", partial(their_grid, *sample, False), same, in_process=False, slow=True),
        Peer("GridSearchCV, memory=", partial(their_grid, *sample, True), same, in_process=False, slow=True),
    ]
    size = data.describe(sample[0], len(labelled))
    yield from race("books grid, 48 x 5 folds", size, partial(our_grid, *sample), peers, settings.rounds)

    sample = books(len(labelled))
    same = partial(close, what="50 scores", within=1e-9)
    peers = [Peer("learning_curve", partial(their_curve, *sample), same, in_process=False, slow=True)]
    size = data.describe(sample[0], len(labelled))
    yield from race("learning curve, 5 sizes x 5 folds", size, partial(our_curve, *sample), peers, settings.rounds)


def problem(texts: list[str], y: np.ndarray) -> Problem:
    nothing = np.arange(0)
    targets = Targets("binary", ["american", "british"], [], y, None, np.arange(len(y)), nothing, nothing)
    return Problem({"words": View()}, {"words": count_view([pa.array(texts, pa.large_string())], View())}, targets)


def pipeline(memory: str | None = None) -> Pipeline:
    # Named so that GridSearchCV, which sorts its keys, takes the candidates in our order.
    steps = [("a", CountVectorizer()), ("b", TfidfTransformer(sublinear_tf=True)), ("c", LinearSVC(random_state=0))]
    return Pipeline(steps, memory=memory)


def our_grid(texts: list[str], y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    grid = GridScores(problem(texts, y), CANDIDATES, folds, nested=False)
    right = [[(grid.of_fold(n, fold)[:, 0] > 0) == y[folds == fold] for fold in range(FOLDS)] for n in grid.usable]
    return np.array([[fold.mean() for fold in candidate] for candidate in right])


def their_grid(texts: list[str], y: np.ndarray, folds: np.ndarray, cached: bool) -> np.ndarray:
    grid = [
        {"a__stop_words": [stop], "a__min_df": MIN_DF, "b__sublinear_tf": SUBLINEAR, "b__use_idf": IDF, "c__C": C}
        for stop in STOP_WORDS
    ]
    with tempfile.TemporaryDirectory() as folder:
        search = GridSearchCV(
            pipeline(folder if cached else None), grid, cv=PredefinedSplit(folds), n_jobs=-1, refit=False
        )
        results = search.fit(texts, y).cv_results_
    return np.column_stack([results[f"split{fold}_test_score"] for fold in range(FOLDS)])


def sizes(folds: np.ndarray) -> np.ndarray:
    return (len(folds) - np.bincount(folds).max()) // np.array([16, 8, 4, 2, 1])


def our_curve(texts: list[str], y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    samples = []
    for size, fold in product(sizes(folds), range(FOLDS)):
        fitting = np.flatnonzero(folds != fold)[:size]
        samples.append(Sample(size, fitting, {"train": fitting, "validation": np.flatnonzero(folds == fold)}))
    points = candidate_points(Fitter(problem(texts, y)), {"svm": Candidate(tol=1e-6)}, samples, "accuracy")
    return np.array([value for *_, value in points]).reshape(-1, FOLDS, 2).transpose(2, 0, 1)


def their_curve(texts: list[str], y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    return np.array(
        learning_curve(pipeline(), texts, y, train_sizes=sizes(folds), cv=PredefinedSplit(folds), n_jobs=-1)[1:]
    )
