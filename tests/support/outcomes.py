"""Small made-up outcomes of every task, in the forms that evaluation hands to the report."""

import json

import numpy as np
import pandas as pd

from wordlab.tasks.outcome import Outcome


def frame(columns, rows):
    return pd.DataFrame(list(rows), columns=columns.split())


def estimate(value):
    return {"value": value, "low": value - 0.02, "high": value + 0.02}


def profile_tables():
    return {"lengths": frame("low high count", [(2**n, 2 ** (n + 1), 9 - abs(n - 4)) for n in range(9)])}


def classified(labels=("ham", "spam"), term="offer", text="a fine offer for you", accuracy=0.9):
    random = np.random.default_rng(0)
    scores = {"ours": accuracy, "published": 0.8, "majority": 0.5}
    grid = np.linspace(0, 1, 11)
    wrong = (1 - accuracy) / (len(labels) - 1)
    start = text.find(term)
    tables = profile_tables() | {
        "labels": frame("label count share", [(label, 100, 1 / len(labels)) for label in labels]),
        "learning_curve": frame(
            "system size part mean std metric",
            [
                (system, size, part, 0.99 if part == "train" else best - 3 / size, 0.01, "accuracy")
                for system, best in (("ours", accuracy), ("published", 0.8))
                for size in (20, 50, 120, 300)
                for part in ("train", "validation")
            ],
        ),
        "search": frame(
            "candidate score std weight alpha",
            [(0, 0.88, 0.01, 1.0, 1e-6), (1, 0.8512345678, 0.02, 0.0, 0.1)],
        ),
        "search_effects": frame(
            "parameter value best mean",
            [("alpha", 1e-6, 0.88, 0.87), ("alpha", 0.1, 0.85, 0.84), ("view", "words", 0.88, 0.86)],
        ),
        "confusion": frame(
            "actual predicted count share",
            [
                (a, b, round(100 * share), share)
                for a in labels
                for b in labels
                for share in [accuracy if a == b else wrong]
            ],
        ),
        "roc": frame("label fpr tpr", [(a, x, x ** (1 / (2 + n))) for n, a in enumerate(labels) for x in grid]),
        "precision_recall": frame(
            "label recall precision",
            [(a, x, 1 - x ** (2 + n) / 2) for n, a in enumerate(labels) for x in grid],
        ),
        "calibration": frame("confidence accuracy count", [(0.6, 0.55, 10), (0.8, 0.82, 40), (0.95, 0.96, 150)]),
        "coverage": frame(
            "threshold answered accuracy low high",
            [(1 - x / 2, x, 1 - x / 10, 0.9 - x / 20, 1 - x / 20) for x in grid[1:]],
        ),
        "goals": frame(
            "goal attainable threshold accuracy answered",
            [(0.9, True, 0.6, 0.92, 0.7), (0.95, True, 0.75, 0.96, 0.4), (0.99, False, np.nan, np.nan, 0.0)],
        ),
        "classes": frame("label precision recall f1 support", [(a, *random.uniform(0.7, 1, 3), 100) for a in labels]),
        "systems": frame(
            "system split metric value low high",
            [(system, "grouped", "accuracy", *estimate(value).values()) for system, value in scores.items()],
        ),
    }
    word_tables = {
        "words": frame("label term weight", [(a, term + "s" * n, 2 / (n + 1)) for a in labels for n in range(4)]),
        "narrow_words": frame("system label term weight groups", [("ours", labels[0], term, 2.0, 1)]),
        "groups": frame(
            "system group label score documents",
            [("ours", f"{term} {n}", labels[n % 2], n % 2 * 4 - 2 + random.normal(), 3) for n in range(30)],
        ),
    }
    if len(labels) > 2:
        del word_tables["groups"]
    shading = json.dumps([[start, start + len(term), 0.7]])
    details = {
        "passages": frame(
            "label term before match after",
            [(labels[0], term, text[:start], term, text[start + len(term) :])],
        ),
        "mistakes": frame("id actual predicted confidence text shading", [("7", *labels[:2], 0.97, text, shading)]),
        "suspects": frame("id split actual predicted confidence text", [("9", "train", *labels[:2], 0.99, text)]),
        "confused": frame(
            "id pair total count out_of actual predicted text",
            [("6", 1, 13, 10, 100, *labels[:2], text), ("7", 1, 13, 3, 100, labels[1], labels[0], text)],
        ),
        "class_mistakes": frame(
            "label taken_for times missed wrongly_given", [(a, labels[a == labels[0]], 4, 10, 9) for a in labels]
        ),
        "duplicates": frame("id other same_split", [("1", "2", False)]),
    }
    metrics = {
        "kind": "binary" if len(labels) == 2 else "multiclass",
        "metric": "accuracy",
        "split": "grouped",
        "rows": {"train": 300, "evaluated": 300, "groups": 30},
        "systems": {"grouped": {system: {"accuracy": estimate(value)} for system, value in scores.items()}},
        "paired": {
            "against": "published", "difference": 0.1, "low": 0.05, "high": 0.15, "p_value": 0.001,
            "verdict": "better",
        },
        "calibration": {"error": 0.02},
        "decision": {
            "rule": "min_accuracy", "goal": 0.95, "attainable": True, "summary": "It answers two in five.",
            "positive": None, "threshold": 0.75, "verdict": "kept",
            "judged_on": "held-out folds",
            "held_out": {"accuracy": estimate(0.96) | {"rows": 120}, "answered": estimate(0.4) | {"rows": 300}},
        },
        "audit": {"duplicate_rows": 2, "duplicate_clusters": 1, "leaked_rows": 0, "shared_groups": None},
        "errors": {"mistakes": 30, "suspects": 1, "shading": "held-out model"},
        "profile": {"documents": 300, "empty": 0, "words": {"mean": 20.0, "std": 5.0, "max": 400}},
    }  # fmt: skip
    return Outcome({"accuracy": accuracy}, metrics, tables, word_tables, details, {"extra.bin": b"\0"})


def regressed():
    outcome = classified(("higher", "lower"))
    tables = {
        "residuals": frame("predicted residual count", [(x, y, 9 - 4 * abs(y)) for x in (1.0, 2.0) for y in (-1, 0, 1)])
    }
    systems = {"random": {"ours": {"rmse": estimate(0.5)}, "majority": {"rmse": estimate(0.7)}}}
    metrics = {"kind": "regression", "metric": "rmse", "split": "random", "systems": systems}
    return Outcome(
        {"rmse": 0.5},
        metrics,
        tables,
        {"words": outcome.word_tables["words"].assign(weight=12_345_678.9)},
        {"passages": outcome.details["passages"]},
    )


def topics(term="engine", text="the engine is loud"):
    methods = ("ours", "published")
    tables = profile_tables() | {
        "sweep": frame(
            "topics method modularity diversity nmi",
            [
                (k, m, 0.1 + k / 200 + n / 50, 1 - k / 90, 0.5 - n / 9)
                for n, m in enumerate(methods)
                for k in (4, 8, 16)
            ],
        ),
        "methods": frame(
            "method coherence diversity stability nmi",
            [("ours", 0.2, 0.9, 0.8, 0.55), ("published", 0.1, 0.8, 0.6, 0.3)],
        ),
        "topic_sizes": frame("topic theme documents share", [(0, 0, 6, 0.6), (1, 0, 4, 0.4)]),
    }
    words = frame(
        "method topic rank term weight",
        [(m, topic, n + 1, term + "s" * n, 1 / (n + 1)) for m in methods for topic in (0, 1) for n in range(4)],
    )
    metrics = {
        "systems": {"ours": {"nmi": 0.55, "seeds": 5}, "published": {"nmi": 0.3, "seeds": 1}},
        "intervals": {"nmi": {"low": 0.54, "high": 0.56}},
    }
    metrics |= {"topics": 2, "themes": 1}
    theme_words = frame("theme rank term weight", [(0, n + 1, term + "s" * n, 1 / (n + 1)) for n in range(4)])
    typical = frame("topic id weight text", [(0, "3", 0.9, text), (1, "4", 0.8, text)])
    return Outcome(
        {"nmi": 0.55}, metrics, tables, {"topic_words": words, "theme_words": theme_words}, {"typical": typical}
    )


def clusters(term="hotel"):
    ids = [f"{term}_{n}" for n in range(6)]
    tables = {"silhouette": frame("k silhouette merit", [(2**n, 0.1 + n / 50, 9 - abs(n - 4)) for n in range(1, 9)])}
    word_tables = {
        "cluster_terms": frame(
            "cluster rank term weight",
            [(c, n + 1, term + "s" * n, 1 / (n + 1)) for c in (0, 1) for n in range(3)],
        ),
        "map": frame("id cluster x y", [(name, n % 2, n % 2 + n / 9, n / 5) for n, name in enumerate(ids)]),
        "similarity": frame(
            "a b cosine", [(a, b, 1 / (1 + abs(m - n))) for m, a in enumerate(ids) for n, b in enumerate(ids)]
        ),
    }
    members = frame("cluster id", [(n % 2, name) for n, name in enumerate(ids)])
    details = {"members": members, "typical": frame("cluster id text", [(1, ids[1], "a quiet room")])}
    return Outcome({"silhouette": 0.2}, {"systems": {"ours": {"silhouette": 0.2}}}, tables, word_tables, details)


def baselines():
    rows = [(m, s, 0.8 + n / 50, 0.01) for n, m in enumerate(("MNB-uni", "NBSVM-bi")) for s in ("RT-s", "CR")]
    return Outcome({"accuracy": 0.81}, {}, {"baselines": frame("method set accuracy std", rows)})
