"""Runs whose held-out rows are given directly, in place of DVC's cache."""

from types import SimpleNamespace

import numpy as np
import pytest

from wordlab.compare import pairing
from wordlab.compare.alignment import LOG_SCALE
from wordlab.compare.changes import Change, paired
from wordlab.compare.held_out import HeldOutRows
from wordlab.compare.pairing import Pairing
from wordlab.compare.row_changes import examples
from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import METRICS

PRICES = np.arange(1.0, 601.0)


@pytest.fixture(autouse=True)
def rows_are_at_hand(monkeypatch):
    monkeypatch.setattr(pairing, "held_out_rows", lambda run, study, split: run.held_out[split])


def held_out(folder, rows, split, y_true, y_pred, texts=PRICES):
    folder.mkdir()
    write_corpus(folder, ({"id": str(n), "text": f"item {text:g}"} for n, text in enumerate(texts)), CorpusInfo())
    predictions = Predictions("regression", [], split, rows, y_true, rows % 3, {"ours": Output(y_pred, y_pred)})
    return HeldOutRows(predictions, rows, folder / "table.parquet")


def run(digest, scale="target", **by_split):
    metrics = {"split": next(iter(by_split)), "digest": digest, "scale": scale}
    return SimpleNamespace(held_out=by_split, metrics=lambda _: metrics | {"bootstrap": {"resamples": 100, "seed": 0}})


def off_by(folder, error, rows=slice(None), split="random"):
    return held_out(folder, np.arange(600)[rows], split, PRICES[rows], PRICES[rows] + error)


def test_a_run_on_the_log_scale_is_scored_on_the_scale_of_the_first(tmp_path):
    logged = held_out(tmp_path / "b", np.arange(600), "random", np.log1p(PRICES), np.log1p(PRICES + 2))
    both = Pairing.between(run("d", random=off_by(tmp_path / "a", 5)), run("d", LOG_SCALE, random=logged), "prices")
    change = paired(Change("ours", "rmse", None, None), both, METRICS["rmse"])
    assert (change.a, change.b, change.verdict) == (5, 2, "better") and "scale of the first" in both.notes[0]
    quoted = examples(both, "ours", np.array([400, 7]))
    assert [(each.text, round(each.a), round(each.b)) for each in quoted] == [
        ("item 401", 406, 403),
        ("item 8", 13, 10),
    ]


def test_runs_that_share_no_test_rows_are_paired_on_their_training_rows(tmp_path):
    a = run("a", random=off_by(tmp_path / "a", 1, slice(500)))
    test, training = off_by(tmp_path / "b", 1, slice(500, 600), "given"), off_by(tmp_path / "c", 1, slice(500))
    both = Pairing.between(a, run("b", given=test, cross_validation=training), "prices")
    assert len(both.new.rows) == 500 and "cross-validated" in both.notes[0]


def test_five_shared_rows_are_too_few(tmp_path):
    a, b = off_by(tmp_path / "a", 1, slice(300)), off_by(tmp_path / "b", 1, slice(295, 600))
    assert Pairing.between(run("a", random=a), run("b", random=b), "prices") is None


def test_a_run_that_keeps_groups_apart_is_not_paired_with_one_that_does_not(tmp_path):
    a, b = off_by(tmp_path / "a", 1), off_by(tmp_path / "b", 2, split="grouped")
    assert Pairing.between(run("a", random=a), run("b", grouped=b), "prices") is None
