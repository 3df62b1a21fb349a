"""Encoding beside sentence-transformers, and learning from 200 labels beside SetFit with the same encoder.

The peers need PyTorch, so they are best kept in an environment of their own: pip install sentence-transformers setfit
"""

import json
import math
import os
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

import wordlab
from benchmarks import data
from benchmarks.defaults import Rows, sentiment_set, write_rows
from benchmarks.harness import Peer, Settings, race
from benchmarks.projects import ENVIRONMENT, empty_project, measure, stage
from wordlab.features.encoders.catalogue import E5_SMALL
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER

MODEL = E5_SMALL.name
LABELS, HELD_OUT = 200, 1000
PATIENCE = 50  # SetFit is stopped at so many times our time, unless --whole is given


def run(settings: Settings) -> Iterator[str]:
    yield from encoding(settings)
    yield from few_labels(settings)


def encoding(settings: Settings) -> Iterator[str]:
    queries = [text for text, _ in json.loads((Path(settings.mirror) / "clinc/data_full.json").read_text())["train"]]
    peer = SentenceTransformer(MODEL, device="cpu", prompts={"query": "query: "}, default_prompt_name="query")
    # Beyond the model's limit the two would read different tokens, and could not be compared.
    reviews = [text for text in data.texts(settings.mirror, "imdb")[::500] if len(peer.tokenizer(text).input_ids) < 500]
    for kind, texts in (("queries", queries[::30]), ("reviews", reviews[:32])):
        for precision, least_cosine in (("int8", 0.99), ("float32", 0.9999)):
            encoder = ENCODER.encoder(EncoderView(encoder=MODEL, precision=precision))

            def check(ours: np.ndarray, theirs: np.ndarray, least: float = least_cosine) -> str:
                cosine = (ours * theirs).sum(axis=1).min()
                assert cosine >= least, cosine
                return f"lowest cosine {cosine:.5f}"

            theirs = Peer("sentence-transformers", lambda texts=texts: peer.encode(texts), check)
            work, size = f"encoding in {precision}", f"{len(texts)} {kind}"
            yield from race(work, size, lambda e=encoder, texts=texts: e.encode(texts), [theirs], settings.rounds)


def few_labels(settings: Settings) -> Iterator[str]:
    rows = random.Random(0).sample(sentiment_set(settings.mirror, "CR"), LABELS + HELD_OUT)
    train, test = rows[:LABELS], rows[LABELS:]
    ours, our_accuracy = _ours(train, test)
    theirs, their_accuracy, progress = _setfit(train, test, math.inf if settings.whole else PATIENCE * ours)
    peer = f"SetFit (one run, {progress})"
    check = f"accuracy: ours {our_accuracy:.3f}, theirs {their_accuracy:.3f}"
    times = f"{ours:.1f} s | {theirs:,.0f} s | {theirs / ours:.1f}x"
    yield f"| a file to a model | {LABELS} rows of CR | {peer} | {times} | | | {check} |"


def _ours(train: Rows, test: Rows) -> tuple[float, float]:
    """From `wordlab add` to the saved model, with an empty cache of vectors and fits."""
    with empty_project() as root:
        ENVIRONMENT.pop("WORDLAB_CACHE", None)
        options = "--text", "text", "--label", "label", "--encoder", MODEL
        seconds = measure(root, "wordlab", "add", "mine", write_rows(root.parent / "rows.parquet", train), *options)[0]
        seconds += sum(stage(root, verb, "mine")[0] for verb in ("read", "vectorize", "search", "train"))
        return seconds, _accuracy(wordlab.load(root / "data/models/mine").predict([text for text, _ in test]), test)


def _setfit(train: Rows, test: Rows, time_limit: float) -> tuple[float, float, str]:
    """The seconds, the accuracy, and how far its default training got."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments
    from transformers import TrainerCallback

    class Stopwatch(TrainerCallback):
        def on_step_end(self, args, state, control, **_):
            self.progress = f"{state.global_step:,} of its {state.max_steps:,} steps"
            control.should_training_stop |= time.perf_counter() - start > time_limit

    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        model = SetFitModel.from_pretrained(MODEL)
        rows = Dataset.from_dict({"text": [f"query: {text}" for text, _ in train], "label": [y for _, y in train]})
        arguments = TrainingArguments(output_dir=folder, report_to="none", show_progress_bar=False, save_strategy="no")
        Trainer(model, arguments, rows, callbacks=[stopwatch := Stopwatch()]).train()
    seconds = time.perf_counter() - start
    return seconds, _accuracy(list(model.predict([f"query: {text}" for text, _ in test])), test), stopwatch.progress


def _accuracy(y_pred: list[str], test: Rows) -> float:
    return float(np.mean([answer == label for answer, (_, label) in zip(y_pred, test, strict=True)]))
