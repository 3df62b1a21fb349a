"""From 2,000 texts to a fitted model: `TextClassifier` beside sentence-transformers with `LogisticRegressionCV`.

Each side is a whole Python process, from its imports to its fitted model, with the encoder's files already downloaded.
The peer needs PyTorch: pip install sentence-transformers
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.defaults import Rows, sentiment_set
from benchmarks.harness import Settings
from benchmarks.projects import ENVIRONMENT

HEADER = """\
| Texts | Encoder | Ours | Peer's | Ratio | Our accuracy | Peer's accuracy |
| --- | --- | --: | --: | --: | --: | --: |"""
TRAINING, SCORED = 2000, 1000

_START = "import json, sys, time; texts, labels, new, view = json.load(open(sys.argv[1]))\n"
_END = "fitted = time.time(); print(json.dumps([fitted, view, list(predict(new))]))"
OURS = """
import wordlab
model = wordlab.TextClassifier().fit(texts, labels)
view, predict = model.settings_["views"]["meaning"], model.predict
"""
PEER = """
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegressionCV
encoder = SentenceTransformer(view["encoder"], device="cpu")
encoder.max_seq_length = min(encoder.max_seq_length, view["max_tokens"])
def encode(texts):
    return encoder.encode(texts, prompt="query: " if "/e5-" in view["encoder"] else None)
model = LogisticRegressionCV().fit(encode(texts), labels)
def predict(texts):
    return model.predict(encode(texts)).tolist()
"""


def run(settings: Settings) -> Iterator[str]:
    for name, rows in corpora(settings.mirror):
        sample = random.Random(0).sample(rows, TRAINING + SCORED)
        yield _row(name, sample[:TRAINING], sample[TRAINING:], settings.rounds)


def corpora(mirror: str) -> Iterator[tuple[str, Rows]]:
    """Only training rows, of which some are held back for scoring."""
    queries = json.loads((Path(mirror) / "clinc/data_full.json").read_text("utf-8"))["train"]
    yield "CLINC150 queries, 150 intents", [(text, label) for text, label in queries]
    yield "Film snippets (RT-s), 2 classes", sentiment_set(mirror, "RT-s")


def _row(name: str, train: Rows, scored: Rows, rounds: int) -> str:
    ours, theirs = [], []
    for number in range(rounds):
        new = [text for text, _ in scored] if number == 0 else [scored[0][0]]  # once is enough for the accuracy
        ours.append(_process(OURS, train, new, None))
        theirs.append(_process(PEER, train, new, ours[0][1]))
    seconds = [f"{median(own for own, _, _ in runs):.1f} s" for runs in (ours, theirs)]
    ratio = median(peer[0] / own[0] for own, peer in zip(ours, theirs, strict=True))
    right = [
        sum(answer == label for answer, (_, label) in zip(runs[0][2], scored, strict=True)) for runs in (ours, theirs)
    ]
    encoder = ours[0][1]["encoder"].rpartition("/")[2]
    return f"| {' | '.join([name, encoder, *seconds, f'{ratio:.1f}x', *(f'{n / len(scored):.3f}' for n in right)])} |"


def _process(script: str, train: Rows, new: list[str], view: dict | None) -> tuple[float, dict, list[str]]:
    """The seconds until the model was fitted, the encoder's settings, and the answers for `new`."""
    # With no cache of their own, neither run finds vectors or fits that the one before it made.
    environment = {key: value for key, value in ENVIRONMENT.items() if not key.startswith("WORDLAB_CACHE")}
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.json")
        rows.write_text(json.dumps([[text for text, _ in train], [label for _, label in train], new, view]))
        start = time.time()
        command = [sys.executable, "-W", "ignore", "-c", _START + script + _END, rows]
        fitted, view, answers = json.loads(subprocess.check_output(command, cwd=folder, env=environment))
    return fitted - start, view, answers
