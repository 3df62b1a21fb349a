"""How near the report's sentence on twice the labels comes to what twice the labels really give.

Each draw trains on ever larger samples of a real corpus's training rows, and scores each model on other training rows.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.honesty_samples import Row, prices, snippets, subjectivity
from wordlab.corpora.table import CorpusInfo, InMemoryCorpus
from wordlab.metrics.table import METRICS
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.curves import learning_curves
from wordlab.tasks.supervised.evaluation.forecast import forecast
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.selection.search import search
from wordlab.tasks.supervised.train import train

HEADER = """\
| Corpus | Metric | Rows, from 250 up to | Mean forecast | Mean true gain | Mean miss | Range held |
| --- | --- | --: | --: | --: | --: | --: |"""
SIZES = (250, 500, 1000, 2000, 4000, 8000, 16000)
SEEDS = range(100, 103)  # the forecast's constants were set on seeds below these, of the first five corpora
TRUTH_ROWS = 3000
OPENING = 600  # characters; the cost of a draw is what limits their number
CLASSIFY = {"search": {"grid": [{"kind": "svm", "C": [0.3, 2]}, {"kind": "multinomial_nb", "alpha": [0.03, 0.3]}]}}
RARE_CLASS = {"search": CLASSIFY["search"] | {"metric": "average_precision"}}
LABELS = {"search": {"grid": [{"kind": "logistic", "C": 4}, {"kind": "nb_logistic", "ratio": "documents"}]}}
REGRESS = {"task": "regress", "model": {"kind": "ridge", "log_target": True}, "search": {"grid": [{"alpha": [1, 3]}]}}


def training_rows(name: str) -> Callable[[str], list[Row]]:
    def read(mirror: str) -> list[Row]:
        rows = zip(data.corpus(mirror, name).rows.to_pylist(), data.texts(mirror, name), strict=True)
        return [{"text": text[:OPENING], "labels": row["labels"]} for row, text in rows if row["split"] == "train"]

    return read


def toxic_or_not(mirror: str) -> list[Row]:
    return [row | {"labels": [str("toxic" in row["labels"])]} for row in training_rows("toxic")(mirror)]


def intents(mirror: str) -> list[Row]:
    queries = json.loads(Path(mirror, "clinc/data_full.json").read_bytes())["train"]
    kept = sorted({intent for _, intent in queries})[::2]
    return [{"text": text, "labels": [intent]} for text, intent in queries if intent in kept]


CORPORA: dict[str, tuple[Callable[[str], list[Row]], dict[str, Any]]] = {
    "Review snippets": (snippets, CLASSIFY),
    "20 newsgroups": (training_rows("newsgroups"), CLASSIFY),
    "Toxic or not": (toxic_or_not, RARE_CLASS),
    "Prices": (prices, REGRESS),
    "75 intents": (intents, CLASSIFY),
    "Subjectivity": (subjectivity, CLASSIFY),
    "IMDB": (training_rows("imdb"), CLASSIFY),
    "Korean reviews": (training_rows("nsmc"), CLASSIFY),
    "6 toxic labels": (training_rows("toxic"), LABELS),
}


@dataclass
class Trained:
    rows: int
    metric: str
    curve: pd.DataFrame
    true_score: float


def draw(pool: list[Row], settings: dict[str, Any], seed: int) -> Iterator[Trained]:
    """A study of each size. Each has the rows of the one before, and all are scored on the same other rows."""
    shuffled = [pool[row] | {"id": str(row)} for row in np.random.default_rng(seed).permutation(len(pool))]
    sizes = [size for size in SIZES if size + TRUTH_ROWS <= len(pool)]
    others = [row | {"split": "test"} for row in shuffled[-TRUTH_ROWS:]]
    entry = {"task": "classify", "corpus": "sample", "views": {"words": {"tokens": "unicode_punctuation"}}} | settings
    params, about = SupervisedStudy.model_validate(entry), CorpusInfo(multilabel=settings is LABELS)
    for size in sizes:
        rows = [row | {"split": "train"} for row in shuffled[:size]]
        study = Study.of("sample", params, InMemoryCorpus.from_rows(rows + others, about))
        searched = search(study)
        curve = learning_curves(study, searched) if size < max(sizes) else pd.DataFrame()
        metric = searched.chosen["metric"]
        yield Trained(size, metric, curve, train(study, searched).headline.score(metric))


def run(settings: Settings) -> Iterator[str]:
    in_all = []
    for name, (read, entry) in CORPORA.items():
        pool, pairs = read(settings.mirror), []
        for seed in SEEDS:
            pairs += pairwise(draw(pool, entry, seed))
        results = [_judged(smaller, larger) for smaller, larger in pairs]
        in_all += results
        yield _row(name, METRICS[pairs[0][0].metric].display_name, f"{pairs[-1][0].rows:,}", results)
    yield _row("All", "", "", in_all)


def _judged(smaller: Trained, larger: Trained) -> tuple[float, float, bool]:
    """The forecast gain, the true one, and whether the forecast's range held it."""
    metric = METRICS[smaller.metric]
    expected, gain = forecast(smaller.curve, metric, smaller.rows), metric.gain(larger.true_score - smaller.true_score)
    assert expected is not None
    return expected.gain, gain, expected.low <= gain <= expected.high


def _row(name: str, metric: str, most_rows: str, results: list[tuple[float, float, bool]]) -> str:
    expected, gained, held = np.array(results).T
    figures = [f"{values.mean():.3f}" for values in (expected, gained, np.abs(expected - gained))]
    return f"| {' | '.join([name, metric, most_rows, *figures, f'{held.sum():.0f} of {len(held)}'])} |"
