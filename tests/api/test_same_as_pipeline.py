"""On the same rows, an estimator gives the very model and scores that `wordlab add` and the stages give."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wordlab
from tests.support.encoders import tiny_encoder
from tests.support.in_process import run_stages
from tests.support.own_project import wordlab as command
from tests.support.supervised import made_rows
from tests.support.themes import themed_texts

pytestmark = pytest.mark.slow


@pytest.fixture
def frame(tmp_path, monkeypatch):
    rows = made_rows(120, ("cat", "dog", "eel"))
    frame = pd.DataFrame({"review": [f" {row['text']} &amp; more" for row in rows]})
    frame["mood"] = [row["labels"][0].title() if number % 7 else row["labels"][0] for number, row in enumerate(rows)]
    frame["price"] = [ord(row["labels"][0][0]) / 8 for row in rows]
    frame["author"] = [f"author{number % 20}" for number in range(len(rows))]
    frame.loc[3, "review"] = frame.loc[8, "mood"] = None
    frame.to_csv(tmp_path / "rows.csv", index=False)
    tiny_encoder(tmp_path / "encoder")
    command("init", tmp_path / "project", "--empty")
    monkeypatch.chdir(tmp_path / "project")
    return frame


def by_the_pipeline(*options):
    command("add", "mine", "../rows.csv", "--text", "review", *options)
    run_stages("mine", ("read", "vectorize", "search", "train", "evaluate"))
    return wordlab.load("data/models/mine"), json.loads(Path("metrics/mine.json").read_text("utf-8"))


def test_a_classifier_with_an_encoder_and_groups(frame, tmp_path):
    saved, metrics = by_the_pipeline("--label", "mood", "--group", "author", "--encoder", str(tmp_path / "encoder"))
    model = wordlab.TextClassifier(encoder=tmp_path / "encoder").fit(frame["review"], frame["mood"], frame["author"])
    assert model.predict(frame["review"]).tolist() == saved.predict(frame["review"])
    assert np.array_equal(model.predict_proba(frame["review"]), saved.predict_proba(frame["review"]))
    assert model.scores_ == metrics["systems"][metrics["split"]]["ours"]


def test_a_regressor(frame):
    saved, metrics = by_the_pipeline("--target", "price", "--no-encoder")
    model = wordlab.TextRegressor(encoder=None).fit(frame["review"], frame["price"])
    assert np.array_equal(model.predict(frame["review"]), saved.predict(frame["review"]), equal_nan=True)
    assert model.scores_ == metrics["systems"][metrics["split"]]["ours"]


def test_a_topic_model(frame):
    texts = themed_texts(90)[0]
    pd.DataFrame({"review": texts}).to_csv("../rows.csv", index=False)
    saved, _ = by_the_pipeline("--no-encoder")
    assert wordlab.TopicModel(encoder=None).fit(texts).predict(texts).tolist() == saved.predict(texts)
