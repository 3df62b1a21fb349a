"""Whether decision rules keep their promise on unseen rows of CLINC150, and what `wordlab score` calls drift.

The mirror must be a folder with clinc/data_full.json. This measures quality, not speed, and takes some minutes.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.false_promises import false_promises
from benchmarks.harness import Settings
from wordlab.corpora.table import CorpusInfo, InMemoryCorpus
from wordlab.model.text_model import TextModel
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.scoring import NewRows
from wordlab.tasks.supervised.selection.search import search
from wordlab.tasks.supervised.train import train

HEADER = "| Case | Result |\n| --- | --- |"
SEEDS = range(10)
UNSEEN_SHARE = 0.25
RARE_SHARE, RARE_ROWS = 0.03, 10_000
RARE_INTENTS = 5
FILE_SIZES, FILES = (5, 20, 100, 1000), 10
REPEATING_ROWS = 500
FEW_ROWS, FEW_INTENTS, FEW_ROWS_DRAWS = 400, 20, 50
ENTRY = {
    "task": "classify",
    "corpus": "clinc",
    "views": {"words": {"tokens": "punctuation", "ngrams": [1, 2]}},
    "model": {"view": "words", "contrast_alpha": 0.1},
    "search": {"grid": [{"kind": "svm", "contrast": 0.5, "C": 2}, {"kind": "multinomial_nb", "alpha": 0.03}]},
}

Rows = Sequence[Sequence[str]]  # text and label


def run(settings: Settings) -> Iterator[str]:
    parts = json.loads(Path(settings.mirror, "clinc/data_full.json").read_text("utf-8"))
    in_scope = [*parts["train"], *parts["val"], *parts["test"]]
    out_of_scope = [*parts["oos_train"], *parts["oos_val"], *parts["oos_test"]]
    intents = sorted({intent for _, intent in in_scope})[:RARE_INTENTS]
    rare, usual = ([row for row in in_scope if (row[1] in intents) == is_rare] for is_rare in (True, False))
    for case, result in chain(
        accuracy_rule(in_scope, out_of_scope, SEEDS),
        recall_rule(f"{RARE_INTENTS} intents as one class", rare, usual, SEEDS),
        recall_rule("out-of-scope queries", out_of_scope, in_scope, SEEDS),
        published_split(parts["train"], parts["test"], parts["oos_test"]),
        few_rows(in_scope),
        false_promises(),
    ):
        yield f"| {case} | {result} |"


def accuracy_rule(in_scope: Rows, out_of_scope: Rows, seeds: Sequence[int]) -> Iterator[tuple[str, str]]:
    accuracy, answered, declined, alarms, repeats, floods = [], [], [], [], [], []
    for seed in seeds:
        learnt, unseen = split(in_scope, seed)
        model = trained(learnt, {"min_accuracy": 0.98})
        answers, right = answers_and_labels(model, unseen)
        accuracy.append((answers == right)[answers != ""].mean())
        answered.append((answers != "").mean())
        declined.append((answers_and_labels(model, out_of_scope)[0] == "").mean())
        random = np.random.default_rng(seed)
        files = [random.choice(len(unseen), size, replace=False) for size in FILE_SIZES for _ in range(FILES)]
        alarms += [bool(drift(model, [unseen[row] for row in file])) for file in files]
        for _ in range(FILES):
            file = [unseen[row] for row in random.choice(len(unseen), REPEATING_ROWS, replace=False)]
            repeats.append(bool(drift(model, by_zipfs_law(file, random))))
            half = REPEATING_ROWS // 2
            floods.append(
                bool(drift(model, [*file[:half], *[out_of_scope[random.integers(len(out_of_scope))]] * half]))
            )
    yield "`min_accuracy: 0.98`: accuracy of the answers", kept(accuracy, 0.98)
    yield "In-scope rows answered", spread(answered)
    yield "Out-of-scope queries declined", spread(declined)
    yield (
        f"Files of {min(FILE_SIZES)} to {max(FILE_SIZES):,} unseen rows called drift",
        f"{sum(alarms)} of {len(alarms)}",
    )
    yield f"Files of {REPEATING_ROWS} rows that repeat by Zipf's law called drift", f"{sum(repeats)} of {len(repeats)}"
    yield "Files half filled by one out-of-scope query called drift", f"{sum(floods)} of {len(floods)}"


def by_zipfs_law(rows: Rows, random: np.random.Generator) -> Rows:
    """As many rows, drawn so that the commonest text is twice as common as the second, and so on."""
    chances = 1 / np.arange(1, len(rows) + 1)
    return [rows[row] for row in random.choice(len(rows), len(rows), p=chances / chances.sum())]


def few_rows(in_scope: Rows) -> Iterator[tuple[str, str]]:
    intents, accuracy, answered = sorted({intent for _, intent in in_scope}), [], []
    for seed in range(FEW_ROWS_DRAWS):
        random = np.random.default_rng(seed)
        chosen = set(random.choice(intents, FEW_INTENTS, replace=False))
        rows = [in_scope[row] for row in random.permutation(len(in_scope)) if in_scope[row][1] in chosen]
        answers, right = answers_and_labels(trained(rows[:FEW_ROWS], {"min_accuracy": 0.97}), rows[FEW_ROWS:])
        if (answers != "").any():
            accuracy.append((answers == right)[answers != ""].mean())
            answered.append((answers != "").mean())
    case = f"`min_accuracy: 0.97` on {FEW_ROWS} rows of {FEW_INTENTS} intents: goal proved"
    yield case, f"in {len(accuracy)} of {FEW_ROWS_DRAWS} samples"
    yield "Where it was proved: accuracy of the answers", kept(accuracy, 0.97)
    yield "Where it was proved: rows answered", spread(answered)


def recall_rule(name: str, rare: Rows, usual: Rows, seeds: Sequence[int]) -> Iterator[tuple[str, str]]:
    recall, precision = [], []
    for seed in seeds:
        random, count = np.random.default_rng(seed), round(RARE_SHARE * RARE_ROWS)
        rows = [(rare[row][0], "rare") for row in random.permutation(len(rare))[:count]]
        rows += [(usual[row][0], "usual") for row in random.permutation(len(usual))[: RARE_ROWS - count]]
        learnt, unseen = split(rows, seed)
        answers, right = answers_and_labels(trained(learnt, {"positive": "rare", "min_recall": 0.9}), unseen)
        recall.append((answers == "rare")[right == "rare"].mean())
        precision.append((right == "rare")[answers == "rare"].mean())
    yield f"`min_recall: 0.9` for {name}, {RARE_SHARE:.0%} of {RARE_ROWS:,} rows: recall", kept(recall, 0.9)
    yield "Its precision", spread(precision)


def published_split(learnt: Rows, test: Rows, out_of_scope: Rows) -> Iterator[tuple[str, str]]:
    model = trained(learnt, {"min_accuracy": 0.98})
    answers, right = answers_and_labels(model, test)
    accuracy, answered = (answers == right)[answers != ""].mean(), (answers != "").mean()
    yield "Published split, `min_accuracy: 0.98`", f"accuracy {accuracy:.4f}, answering {answered:.3f}"
    yield "Published split: drift in the test rows", ", ".join(drift(model, test)) or "none"
    yield "Published split: drift in the out-of-scope queries", ", ".join(drift(model, out_of_scope)) or "none"


def split(rows: Rows, seed: int) -> tuple[Rows, Rows]:
    shuffled = [rows[row] for row in np.random.default_rng(seed).permutation(len(rows))]
    unseen = round(UNSEEN_SHARE * len(rows))
    return shuffled[unseen:], shuffled[:unseen]


def trained(rows: Rows, decision: dict[str, Any]) -> TextModel:
    """By the pipeline's stages. They never meet the unseen rows."""
    table = [
        {"id": str(number), "text": text, "labels": [label], "split": "train"}
        for number, (text, label) in enumerate(rows)
    ]
    # With a test row the search is not nested, which spares two thirds of the fits.
    table.append({"id": "test", "text": "a stand-in", "labels": [rows[0][1]], "split": "test"})
    params = SupervisedStudy.model_validate(ENTRY | {"decision": decision})
    study = Study.of("clinc", params, InMemoryCorpus.from_rows(table, CorpusInfo()))
    return train(study, search(study)).model


def answers_and_labels(model: TextModel, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    texts, labels = zip(*rows, strict=True)
    return np.array(model.predict(texts)), np.array(labels)


def drift(model: TextModel, rows: Rows) -> list[str]:
    """The checks that flag these rows, without their labels."""
    report = NewRows(model, model.cleaned([text for text, _ in rows]), [None] * len(rows)).report()
    return [name.replace("_", " ") for name, check in report["drift"]["checks"].items() if check["drifted"]]


def spread(values: Sequence[float]) -> str:
    return f"{np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def kept(values: Sequence[float], goal: float) -> str:
    return f"{spread(values)}; kept in {sum(value >= goal for value in values)} of {len(values)} splits"
