"""Every stage, command and estimator on 100 film reviews, on 5,000 and on 50,000.

The rows with an encoder read only the first words of each review, and leave out the largest size.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from ruamel.yaml import YAML
from sklearn.feature_extraction.text import TfidfTransformer

import wordlab
from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import STAGES, empty_project, measure, stage, write_parquet
from wordlab.features.encoders.catalogue import MINILM

SIZES = (100, 5_000, 50_000)
HEADER = f"| Interface | {' | '.join(f'{size:,} texts' for size in SIZES)} |\n| --- |{' --: |' * len(SIZES)}"
NAMING_CELLS = 1
ENCODED_CHARACTERS = 100
LABELLED = ("--text", "text", "--label", "label")
Table = dict[str, list[str]]
Times = dict[str, float]


def run(settings: Settings) -> Iterator[str]:
    parts = {"stages": _stages, "topics": _topics, "encoder": _encoder, "models": _models, "estimators": _estimators}
    chosen = settings.chosen(parts)
    texts, labels = data.texts(settings.mirror, "imdb"), data.corpus(settings.mirror, "imdb").rows["labels"].to_pylist()
    order = np.random.default_rng(0).permutation(len(texts))
    table = {"text": [texts[n] for n in order], "label": [labels[n][0] for n in order]}
    for part in chosen:
        # The first pass only loads compiled code.
        _, *columns = (part(table, size) for size in (SIZES[0], *SIZES))
        for name in columns[0]:
            yield f"| {name} | {' | '.join(f'{column[name]:.3g} s' if name in column else '' for column in columns)} |"


@contextmanager
def _project(table: Table, size: int, *options: str) -> Iterator[tuple[Path, str]]:
    """A project with the study `mine`, and its file. Every size gets the entry that `add` writes for the middle one."""
    with empty_project() as root:
        file = root.parent / "texts.parquet"
        write_parquet(file, [{name: values[: SIZES[1]] for name, values in table.items()}])
        measure(root, "wordlab", "add", "mine", str(file), *options)
        write_parquet(file, [{name: values[:size] for name, values in table.items()}])
        yield root, str(file)


def _stages(table: Table, size: int) -> Times:
    with _project(table, size, *LABELLED, "--no-encoder") as (root, file):
        seconds = {f"stage {verb}": stage(root, verb, "mine")[0] for verb in ("read", *STAGES)}
        seconds["stage report"] = measure(root, "python", "-m", "wordlab.stages.report")[0]
        # Commands check a study's files against dvc.lock, so DVC must record what the stages wrote.
        measure(root, "dvc", "repro", "fingerprint")
        measure(root, "dvc", "commit", "--force", "--with-deps", "train@mine")
        commands = {
            "predict": ["mine", file],
            "explain": ["mine", table["text"][0]],
            "similar": ["mine", "--text", table["text"][0]],
            "add": ["again", file, *LABELLED, "--no-encoder"],
        }
        return seconds | {
            f"`wordlab {name}`": measure(root, "wordlab", name, *rest)[0] for name, rest in commands.items()
        }


def _topics(table: Table, size: int) -> Times:
    with _project(table, size, "--text", "text", "--no-encoder") as (root, _):
        params = YAML().load(root / "params.yaml")
        words = dict(params["studies"]["mine"]["views"]["words"])
        params["studies"]["groups"] = {"task": "clusters", "corpus": "mine", "views": {"words": words}}
        YAML().dump(params, root / "params.yaml")
        stage(root, "read", "mine")
        return {
            f"the four stages of {task}": sum(stage(root, verb, name)[0] for verb in STAGES)
            for task, name in (("topics", "mine"), ("clusters", "groups"))
        }


def _encoder(table: Table, size: int) -> Times:
    if size > SIZES[1]:
        return {}
    table, seconds = table | {"text": [text[:ENCODED_CHARACTERS] for text in table["text"]]}, {}
    for task, options in (("topics", ("--text", "text")), ("a classifier", LABELLED)):
        with _project(table, size, *options, "--encoder", MINILM.name) as (root, file):
            stage(root, "read", "mine")
            seconds[f"the four stages of {task}, with an encoder"] = sum(stage(root, v, "mine")[0] for v in STAGES)
            predicting, _ = measure(root, "wordlab", "predict", "data/models/mine", file)
            seconds[f"`wordlab predict` by {task}, with an encoder"] = predicting
    return seconds


def _models(table: Table, size: int) -> Times:
    texts, labels, seconds = table["text"][:size], table["label"][:size], {}
    counts = wordlab.Vectorizer().fit_transform(texts)
    weighted = TfidfTransformer().fit_transform(counts)
    inputs = {"Vectorizer": texts, "NBSVM": weighted, "LinearSVM": weighted, "Logistic": weighted}
    for name, X in (inputs | {"SpreadsheetNB": counts, "LDA": counts}).items():
        seconds[f"`{name}.fit`"] = _seconds(getattr(wordlab, name)().fit, X, labels)
    return seconds


def _estimators(table: Table, size: int) -> Times:
    texts, labels, seconds = table["text"][:size], table["label"][:size], {}
    targets = {"TextClassifier": labels, "TextRegressor": np.log(list(map(len, texts))), "TopicModel": None}
    for name, y in targets.items():
        estimator = getattr(wordlab, name)(encoder=None)
        seconds[f"`{name}.fit`"] = _seconds(estimator.fit, texts, y)
        seconds[f"`{name}.predict`"] = _seconds(estimator.predict, texts)
    return seconds


def _seconds(function: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start
