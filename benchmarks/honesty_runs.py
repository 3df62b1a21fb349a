"""Takes a sample through counting, search and training in this process, as the stages would."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.honesty_samples import LABELS, REGRESS, Row, Setting
from wordlab.corpora.table import CorpusInfo, InMemoryCorpus
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import REPORTED, score
from wordlab.metrics.tallies import measurable
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.selection.search import search
from wordlab.tasks.supervised.train import train

VIEWS = {"words": {"tokens": "punctuation"}}


@dataclass
class Run:
    metric: str
    predictions: Predictions
    units: np.ndarray  # what evaluation resamples
    groups: np.ndarray  # what it would resample if it knew nothing of copies
    truth: dict[str, float]  # the saved model's scores on the other rows


def run_study(setting: Setting, rows: list[Row], others: list[Row], fold_seed: int = 0, **model: Any) -> Run:
    regress = setting.search is REGRESS
    params = SupervisedStudy(
        task="regress" if regress else "classify",
        corpus="sample",
        views=VIEWS,
        model=model,
        search=setting.search | {"seed": fold_seed},
    )
    numbered = (row | {"id": str(number)} for number, row in enumerate(rows))
    about = CorpusInfo(multilabel=setting.search is LABELS, private=True)
    study = Study.of("sample", params, InMemoryCorpus.from_rows(numbered, about))
    searched = search(study)
    held = HeldOut(study, searched, train(study, searched))
    headline = held.headline
    truth = _true_scores(held.trained.model, others, headline, held.metric) if others else {}
    return Run(held.metric, headline, held.units(headline), held.groups[headline.rows], truth)


def _true_scores(model: Any, others: list[Row], headline: Predictions, metric: str) -> dict[str, float]:
    answers, probabilities = model.answer([row["text"] for row in others])
    if headline.target.numeric:
        y_true, output = np.array([row["target"] for row in others]), Output(np.array(answers), np.array(answers))
    elif headline.target.is_multilabel:
        # The headline speaks only for the labels that it could measure.
        columns = np.flatnonzero(measurable(headline.y_true, headline.folds))
        y_true, y_pred = (
            np.array([[model.classes[column] in labels for column in columns] for labels in side], np.int8)
            for side in ([row["labels"] for row in others], answers)
        )
        output = Output(y_pred, probabilities[:, columns])
    else:
        numbers = {name: number for number, name in enumerate(model.classes)}
        y_true = np.array([numbers.get(row["labels"][0], len(numbers)) for row in others])
        output = Output(np.array([numbers[name] for name in answers]), probabilities)
    return {name: score(name, headline.kind, y_true, output) for name in {metric, *REPORTED[headline.kind]}}
