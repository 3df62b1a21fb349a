"""Invented studies that a model gets wholly right, so that a test can plant each mistake."""

import numpy as np
import pyarrow as pa

from tests.support.supervised import trained
from wordlab.corpora.table import SCHEMA


def invented_rows(count, classes=("cats", "dogs"), test_share=0.0, seed=0):
    """Each text is filler around three words of its class, such as `catsword2`."""
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        label = classes[number % len(classes)]
        words = [f"filler{n}" for n in random.integers(200, size=12)]
        words[3:3] = [f"{label}word{n}" for n in random.integers(4, size=3)]
        split = ("test" if number >= count * (1 - test_share) else "train") if test_share else None
        rows.append({"id": f"doc{number}", "text": " ".join(words), "labels": [label], "split": split})
    return rows


def trained_study(root, rows, about=None, evaluate=None, **settings):
    extra = [pa.field(name, pa.string()) for name in rows[0] if name not in SCHEMA.names]
    quick = {"resamples": 200, "curve": {"points": 2, "repeats": 1}} | (evaluate or {})
    return trained(root, rows, about, extra, **{"views": {"words": {}}, "search": {}, "evaluate": quick} | settings)
