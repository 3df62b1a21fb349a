"""Rows that were picked for being hard teach the model, and measure nothing."""

import numpy as np
import pyarrow as pa
import pytest

from tests.support.labelling import TELLING, corpus_of, study_of, tickets
from wordlab.corpora.table import MEASURES, InMemoryCorpus
from wordlab.tasks.supervised.evaluation.evaluate import evaluate
from wordlab.tasks.supervised.selection.search import search
from wordlab.tasks.supervised.train import train

TRUTH = tickets(240)
TEXTS = list(TRUTH)


def run(measuring, wrong=(), test=(), multilabel=False, **settings):
    """The first `measuring` rows measure. The rows in `wrong` get a wrong label, and stand for hard ones."""
    other = dict(zip(TELLING, np.roll(list(TELLING), 1).tolist(), strict=True))
    labels = {text: [other[TRUTH[text]] if row in wrong else TRUTH[text]] for row, text in enumerate(TEXTS)}
    corpus = corpus_of(TEXTS, labels, multilabel, test)
    table = corpus.table.append_column(MEASURES, pa.array(np.arange(len(TEXTS)) < measuring))
    study = study_of(InMemoryCorpus(table, corpus.about), **settings)
    trained = train(study, searched := search(study))
    return trained.model, evaluate(study, searched, trained)


def test_only_measuring_rows_give_the_score_the_threshold_and_the_reference():
    settings = {"wrong": range(200, 240), "decision": {"min_accuracy": 0.9}}
    model, outcome = run(100, **settings)
    assert outcome.metrics["rows"] == {"train": 240, "evaluated": 100, "groups": None}
    assert outcome.headline["accuracy"] > 0.95
    assert model.reference.metrics["accuracy"]["value"] == pytest.approx(outcome.headline["accuracy"], abs=1e-3)
    assert model.rule.attainable and list(outcome.metrics["systems"]) == ["random"]
    assert "learning_curve" not in outcome.tables and len(outcome.details["predictions"]) == 240

    model, outcome = run(240, **settings)
    assert outcome.headline["accuracy"] < 0.85 and not model.rule.attainable


def test_test_rows_still_give_the_headline():
    _, outcome = run(100, wrong=range(160, 200), test=TEXTS[200:])
    assert outcome.metrics["rows"]["evaluated"] == 40
    assert outcome.metrics["systems"]["cross_validation"]["ours"]["accuracy"]["value"] > 0.95


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("measuring", [1, 3])
def test_very_few_measuring_rows_give_a_model_and_no_interval(measuring, multilabel):
    _, outcome = run(measuring, multilabel=multilabel, decision={"positive": "login", "min_recall": 0.9})
    assert any("too few for an interval" in note for note in outcome.metrics["notes"])
