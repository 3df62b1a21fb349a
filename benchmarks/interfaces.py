"""Every stage, command and estimator on 100 film reviews, on 5,000 and on 50,000."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

import wordlab
from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import STAGES, empty_project, measure, stage, write_parquet

SIZES = (100, 5_000, 50_000)
HEADER = f"| Interface | {' | '.join(f'{size:,} texts' for size in SIZES)} |\n| --- |{' --: |' * len(SIZES)}"


def run(settings: Settings) -> Iterator[str]:
    texts, labels = data.texts(settings.mirror, "imdb"), data.corpus(settings.mirror, "imdb").rows["labels"].to_pylist()
    order = np.random.default_rng(0).permutation(len(texts))
    table = {"text": [texts[n] for n in order], "label": [labels[n][0] for n in order]}
    # The first pass only loads compiled code.
    _, *columns = (_commands(table, size) | _estimators(table, size) for size in (SIZES[0], *SIZES))
    for name in columns[0]:
        yield f"| {name} | {' | '.join(f'{column[name]:.3g} s' for column in columns)} |"


def _commands(table: dict[str, list[str]], size: int) -> dict[str, float]:
    with empty_project() as root:
        # Every size gets the entries that `add` writes for the middle one, so that the work is the same.
        file, text = root.parent / "texts.parquet", table["text"][0]
        write_parquet(file, [{name: values[: SIZES[1]] for name, values in table.items()}])
        measure(root, "wordlab", "add", "labelled", str(file), "--text", "text", "--label", "label", "--no-encoder")
        measure(root, "wordlab", "add", "bare", str(file), "--text", "text", "--no-encoder")
        write_parquet(file, [{name: values[:size] for name, values in table.items()}])
        seconds = {f"stage {verb}": stage(root, verb, "labelled")[0] for verb in ("read", *STAGES)}
        stage(root, "read", "bare")
        for task, name in (("topics", "bare"), ("clusters", "bare_clusters")):
            seconds[f"the four stages of {task}"] = sum(stage(root, verb, name)[0] for verb in STAGES)
        seconds["stage report"] = measure(root, "python", "-m", "wordlab.stages.report")[0]
        # Commands check a study's files against dvc.lock, so DVC must record what the stages wrote.
        measure(root, "dvc", "repro", "fingerprint")
        measure(root, "dvc", "commit", "--force", "--with-deps", "train@labelled")
        commands = {
            "predict": ["labelled", str(file)],
            "explain": ["labelled", text],
            "similar": ["labelled", "--text", text],
            "add": ["again", str(file), "--text", "text", "--label", "label", "--no-encoder"],
        }
        return seconds | {
            f"`wordlab {name}`": measure(root, "wordlab", name, *rest)[0] for name, rest in commands.items()
        }


def _estimators(table: dict[str, list[str]], size: int) -> dict[str, float]:
    texts, labels, seconds = table["text"][:size], table["label"][:size], {}
    counts = wordlab.Vectorizer().fit_transform(texts)
    weighted = TfidfTransformer().fit_transform(counts)
    inputs = {"Vectorizer": texts, "NBSVM": weighted, "LinearSVM": weighted, "Logistic": weighted}
    for name, X in (inputs | {"SpreadsheetNB": counts, "LDA": counts}).items():
        start = time.perf_counter()
        getattr(wordlab, name)().fit(X, labels)
        seconds[f"`{name}.fit`"] = time.perf_counter() - start
    return seconds
