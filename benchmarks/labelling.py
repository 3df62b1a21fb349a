"""What chosen labels are worth, with each answer taken from the corpus's own labels.

A run spends 200 labels in rounds of ten, the random share included, through the code that `wordlab label` uses.
Every accuracy is that of the model which the pipeline then saves, so only the choice of rows differs.
"""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.isotonic import isotonic_regression
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import Settings
from benchmarks.labelling_tasks import POOL, Task, tasks
from wordlab.labelling.answers import Entry
from wordlab.labelling.labels import Labels
from wordlab.labelling.pool import Pool
from wordlab.labelling.progress import measure
from wordlab.labelling.session import Session
from wordlab.labelling.store import AnswerStore
from wordlab.runtime.blas import one_blas_thread

HEADER = """\
| Corpus | Classes | 200 chosen | 200 random | 400 random | Worth in random labels | Breaking ties \
| Breaking ties, quick model | Page's intervals that hold | Report's intervals that hold |
| --- | --: | --: | --: | --: | --: | --: | --: | --: | --: |"""
LABELS, ROUND, RUNS = 200, 10, 6
RANDOM_SIZES = (200, 300, 400, 600)


@dataclass
class Result:
    """Accuracies on the held-out rows, and whether intervals held them. Each has an entry for each run."""

    chosen: np.ndarray
    random: np.ndarray  # runs by RANDOM_SIZES
    ties: np.ndarray
    ties_by_quick_model: np.ndarray
    page_held: np.ndarray
    report_held: np.ndarray


def run(settings: Settings) -> Iterator[str]:
    results = []
    for task in tasks(settings.mirror):
        results.append(Result(*map(np.array, zip(*(one_run(task, seed) for seed in range(RUNS)), strict=True))))
        yield table_row(task.name, str(len(task.classes)), results[-1])
    together = Result(**{name: np.concatenate([vars(each)[name] for each in results]) for name in vars(results[0])})
    yield table_row("All, averaged", "", together)
    leads = (together.chosen - theirs for theirs in (together.ties, together.ties_by_quick_model))
    cells = [f"{lead.mean():+.3f} ± {lead.std(ddof=1) / len(lead) ** 0.5:.3f}" for lead in leads]
    yield f"| Our lead, ± its standard error | | | | | | {' | '.join(cells)} | | |"


def one_run(task: Task, seed: int) -> tuple:
    """The fields of a Result."""
    pool, order = task.pool(seed), np.random.default_rng(seed).permutation(POOL)
    with one_blas_thread():
        labels = label(task, pool)
        (page,) = measure(pool, labels, points=1).curve
        quick_accuracy = np.mean(pool.fit(labels).scores(pool.vectors[POOL:]).argmax(axis=1) == task.truth[POOL:])
        peers = [breaking_ties(task, pool, order, fit) for fit in (_logistic_regression, _QuickClassifier)]
    chosen = task.accuracy(labels.rows)
    report = task.without_test_rows(labels.rows, labels.rows[labels.measuring]).reference.metrics["accuracy"]
    random = [task.accuracy(order[:size]) for size in RANDOM_SIZES]
    held = page.low <= quick_accuracy <= page.high, report["low"] <= chosen <= report["high"]
    return chosen, random, *map(task.accuracy, peers), *held


def label(task: Task, pool: Pool) -> Labels:
    with tempfile.TemporaryDirectory() as folder:
        session = Session(pool, AnswerStore(Path(folder) / "answers.jsonl"))
        for _ in range(LABELS // ROUND):
            session.plan(ROUND)
            session.record(
                [
                    Entry(action="label", text=pool.file.keys[q.row], labels=(task.rows[q.row][1],), asked=q.asked)
                    for q in session.questions(ROUND)
                ]
            )
    return session.labels


def breaking_ties(task: Task, pool: Pool, order: np.ndarray, fit: Callable) -> np.ndarray:
    """small-text's rows. It spends no label on measuring, and takes random ones until it has two classes."""
    from small_text.query_strategies import BreakingTies

    rows = order[:ROUND]
    while len(rows) < LABELS:
        rest, y = order[~np.isin(order, rows)], task.truth[rows]
        if len(set(y)) < 2:
            rows = np.append(rows, rest[:ROUND])
        else:
            rows = np.append(
                rows, BreakingTies().query(fit(task, pool, rows), pool.vectors[:POOL], rest, rows, y, ROUND)
            )
    return rows


def _logistic_regression(task: Task, pool: Pool, rows: np.ndarray) -> LogisticRegression:
    return LogisticRegression(C=10).fit(pool.vectors[rows], task.truth[rows])


class _QuickClassifier:
    """Lends small-text our own quick model, which also knows the classes' names and the unlabelled rows."""

    def __init__(self, task: Task, pool: Pool, rows: np.ndarray) -> None:
        neither = np.zeros(len(rows), bool)
        self.model = pool.fit(Labels(task.classes, rows, [(task.rows[row][1],) for row in rows], 0, neither, neither))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(10 * self.model.scores(X), axis=1)


def table_row(name: str, classes: str, result: Result) -> str:
    random = dict(zip(RANDOM_SIZES, result.random.mean(axis=0), strict=True))
    ours = [f"{value:.3f}" for value in (result.chosen.mean(), random[200], random[400])]
    theirs = [f"{values.mean():.3f}" for values in (result.ties, result.ties_by_quick_model)]
    held = [f"{each.sum()} of {len(each)}" for each in (result.page_held, result.report_held)]
    return f"| {' | '.join([name, classes, *ours, worth(result), *theirs, *held])} |"


def worth(result: Result) -> str:
    """How many random labels give the same accuracy, read from their learning curve after it is made to rise."""
    curve, accuracy = isotonic_regression(result.random.mean(axis=0)), result.chosen.mean()
    if not curve[0] <= accuracy <= curve[-1]:
        return f"under {RANDOM_SIZES[0]}" if accuracy < curve[0] else f"over {RANDOM_SIZES[-1]}"
    return f"{round(np.exp(np.interp(accuracy, curve, np.log(RANDOM_SIZES))), -1):.0f}"
