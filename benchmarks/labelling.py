"""What chosen labels are worth, with each answer taken from the corpus's own labels.

A run spends 200 labels in rounds of ten, the random share included, through the code that `wordlab label` uses.
Every row of the table scores the same model, the one that guides labelling, so only the choice of rows differs.
The exception is the last column, where small-text also fits its usual logistic regression.
"""

import hashlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.isotonic import isotonic_regression

from benchmarks.harness import Settings
from benchmarks.labelling_tasks import Task, tasks
from wordlab.labelling.answers import Entry
from wordlab.labelling.labels import FileLabels, Labels
from wordlab.labelling.pool import Pool
from wordlab.labelling.progress import measure
from wordlab.labelling.quick_model import QuickModel
from wordlab.labelling.session import Session
from wordlab.labelling.store import AnswerStore
from wordlab.runtime.blas import one_blas_thread

HEADER = """\
| Corpus | Classes | 200 chosen | 200 random | 400 random | Worth in random labels | Intervals that hold \
| Breaking ties | Breaking ties, its own model |
| --- | --: | --: | --: | --: | --: | --: | --: | --: |"""
LABELS, ROUND, RUNS = 200, 10, 20
RANDOM_SIZES = (100, 200, 300, 400, 600, 1000)


@dataclass
class Result:
    """Accuracies on the held-out rows, with one entry for each run."""

    chosen: np.ndarray
    held: np.ndarray  # whether the interval that the page shows held that accuracy
    random: np.ndarray  # runs by RANDOM_SIZES
    ties: np.ndarray
    ties_alone: np.ndarray


def run(settings: Settings) -> Iterator[str]:
    results = []
    for task in tasks(settings.mirror):
        with one_blas_thread():
            results.append(compare(task, RUNS))
        yield table_row(task.name, str(len(task.classes)), results[-1])
    together = {name: np.concatenate([vars(result)[name] for result in results]) for name in vars(results[0])}
    yield table_row("All, averaged", "", Result(**together))


def compare(task: Task, runs: int) -> Result:
    chosen, held, random, ties, ties_alone = [], [], [], [], []
    for seed in range(runs):
        trial = Trial(task, seed)
        labels = trial.label(LABELS).labels
        chosen.append(trial.accuracy(labels.rows))
        (point,) = measure(trial.pool, labels, points=1).curve
        held.append(point.low <= chosen[-1] <= point.high)
        order = np.random.default_rng(seed).permutation(len(task.pool))
        random.append([trial.accuracy(order[:size]) for size in RANDOM_SIZES])
        ties.append(trial.breaking_ties(order[:ROUND], own_model=False))
        ties_alone.append(trial.breaking_ties(order[:ROUND], own_model=True))
    return Result(*map(np.array, (chosen, held, random, ties, ties_alone)))


def table_row(name: str, classes: str, result: Result) -> str:
    random = dict(zip(RANDOM_SIZES, result.random.mean(axis=0), strict=True))
    ours = [f"{value:.3f}" for value in (result.chosen.mean(), random[200], random[400])]
    theirs = [f"{values.mean():.3f}" for values in (result.ties, result.ties_alone)]
    held = f"{result.held.sum()} of {len(result.held)}"
    return f"| {' | '.join([name, classes, *ours, worth(result), held, *theirs])} |"


def worth(result: Result) -> str:
    """How many random labels give the same accuracy, read from their learning curve after it is made to rise."""
    curve, accuracy = isotonic_regression(result.random.mean(axis=0)), result.chosen.mean()
    if not curve[0] <= accuracy <= curve[-1]:
        return f"under {RANDOM_SIZES[0]}" if accuracy < curve[0] else f"over {RANDOM_SIZES[-1]:,}"
    return f"{round(np.exp(np.interp(accuracy, curve, np.log(RANDOM_SIZES))), -1):,.0f}"


class Trial:
    """One run on one task. The seed changes the texts' digests, and with them which rows are drawn at random."""

    def __init__(self, task: Task, seed: int) -> None:
        self.task, mean = task, task.pool.mean(axis=0)
        vectors, names, self.held_out = (_unit(each - mean) for each in (task.pool, task.names, task.held_out))
        keys = [hashlib.sha256(f"{seed} {text}".encode()).hexdigest()[:16] for text in task.texts]
        copies = np.unique(keys, return_inverse=True)[1]
        rows_of: dict[str, list[int]] = {}
        for row, key in enumerate(keys):
            rows_of.setdefault(key, []).append(row)
        self.pool = Pool(FileLabels(keys, task.classes, {}, rows_of), False, vectors, lambda _: names, copies, copies)

    def label(self, count: int) -> Session:
        with tempfile.TemporaryDirectory() as folder:
            session = Session(self.pool, AnswerStore(Path(folder) / "answers.jsonl"))
            for _ in range(count // ROUND):
                session.plan(ROUND)
                session.record([self._answer(each.row, each.asked) for each in session.questions(ROUND)])
        return session

    def _answer(self, row: int, asked: str) -> Entry:
        label = self.task.classes[self.task.pool_labels[row]]
        return Entry(action="label", text=self.pool.file.keys[row], labels=(label,), asked=asked)

    def model(self, rows: np.ndarray) -> QuickModel:
        names = [(self.task.classes[number],) for number in self.task.pool_labels[rows]]
        neither = np.zeros(len(rows), bool)
        return self.pool.fit(Labels(self.task.classes, rows, names, 0, neither, neither))

    def accuracy(self, rows: np.ndarray) -> float:
        return float(np.mean(self.model(rows).scores(self.held_out).argmax(axis=1) == self.task.held_out_labels))

    def breaking_ties(self, rows: np.ndarray, own_model: bool) -> float:
        """It spends no label on measuring. Its start is random, and is prolonged until it holds two classes."""
        from scipy.special import softmax
        from sklearn.linear_model import LogisticRegression
        from small_text.query_strategies import BreakingTies

        X, y = self.pool.vectors, self.task.pool_labels
        while len(rows) < LABELS:
            rest = np.setdiff1d(np.arange(len(X)), rows)
            if len(set(y[rows])) < 2:
                rows = np.append(rows, rest[:ROUND])
                continue
            if own_model:
                classifier = LogisticRegression(C=10).fit(X[rows], y[rows])
            else:
                classifier = _Scored(softmax(10 * self.model(rows).scores(X), axis=1))
            rows = np.append(rows, BreakingTies().query(classifier, X, rest, rows, y[rows], n=ROUND))
        if own_model:
            return LogisticRegression(C=10).fit(X[rows], y[rows]).score(self.held_out, self.task.held_out_labels)
        return self.accuracy(rows)


@dataclass
class _Scored:
    """Stands for our model before small-text, which asks only for the pool's probabilities."""

    probabilities: np.ndarray

    def predict_proba(self, _: np.ndarray) -> np.ndarray:
        return self.probabilities


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
