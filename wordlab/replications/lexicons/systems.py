"""Scores sentiment lexicons on the rows that a study held out."""

from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import simplemma

from wordlab.features.views import count_view
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.params.features import View
from wordlab.replications.lexicons.scores import read_sentiwordnet, vader_scores
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track
from wordlab.runtime.workers import processes
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.params.study import SupervisedStudy

# About half a second of VADER on film reviews; a smaller job is not worth a process.
TEXTS_PER_TASK = 1000
POSITIVE_NAMES = ("positive", "pos", "good", "1", "+1", "true", "yes")


def lexicon_systems(held: HeldOut, names: Collection[str]) -> dict[str, Output]:
    return lexicon_outputs(held.study, held.headline, names)


def lexicon_outputs(
    study: Study[SupervisedStudy], predictions: Predictions, names: Collection[str]
) -> dict[str, Output]:
    """Answer the held-out rows with each named lexicon. SentiWordNet is left out unless it came with the corpus."""
    sign = _sign_of_second_class(study.name, predictions)
    rows, order = np.unique(predictions.rows, return_inverse=True)
    archive = study.corpus.side_file("sentiwordnet.zip")
    scores: dict[str, np.ndarray] = {}
    if "vader" in names:
        inputs = study.corpus.digest, rows
        scores |= memo.kept_arrays(__name__, inputs, lambda: {"vader": _vader(_texts(study, rows), len(rows))})
    if "sentiwordnet" in names and archive:
        scores["sentiwordnet"] = _sentiwordnet(_texts(study, rows), archive)
    return {name: _output(values[order], sign) for name, values in scores.items()}


def _output(positivity: np.ndarray, sign: int) -> Output:
    second = (positivity > 0) == (sign > 0)
    return Output(second.astype(int), np.column_stack([-sign * positivity, sign * positivity]))


def _sign_of_second_class(name: str, predictions: Predictions) -> int:
    positive = [label.lower() in POSITIVE_NAMES for label in predictions.classes]
    if predictions.kind != "binary" or sum(positive) != 1:
        raise WordlabError(
            f"studies.{name}.evaluate.lexicons needs two classes, one of them named "
            f"{', '.join(POSITIVE_NAMES[:-1])} or {POSITIVE_NAMES[-1]}. Rename the labels, or remove lexicons."
        )
    return 1 if positive[1] else -1


def _texts(study: Study[SupervisedStudy], rows: np.ndarray) -> Iterator[pa.Array]:
    start = 0
    for batch in study.corpus.batches():
        here = rows[(start <= rows) & (rows < start + len(batch))] - start
        start += len(batch)
        if len(here):
            yield batch.take(here)


def _vader(batches: Iterator[pa.Array], count: int) -> np.ndarray:
    tasks = (
        batch[start : start + TEXTS_PER_TASK].to_pylist()
        for batch in batches
        for start in range(0, len(batch), TEXTS_PER_TASK)
    )
    parts = processes(vader_scores, tasks) if count > TEXTS_PER_TASK else map(vader_scores, tasks)
    return np.fromiter(track(chain.from_iterable(parts), "Scoring with VADER", count), float)


def _sentiwordnet(batches: Iterator[pa.Array], archive: Path) -> np.ndarray:
    """The sum over a text's words, each looked up as it is written or else by its lemma."""
    lexicon = read_sentiwordnet(archive)
    counts = count_view(batches, View(stop_words="english"))
    weights = [
        lexicon[word] if word in lexicon else lexicon.get(simplemma.lemmatize(word, lang="en"), 0.0)
        for word in counts.terms.to_pylist()
    ]
    return counts.matrix @ np.array(weights, float)
