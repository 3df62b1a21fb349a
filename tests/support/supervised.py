"""Small made-up corpora, and a way to take them through counting, search and training in this process."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import corpus_folder
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.params.study import SupervisedStudy

VIEWS = {"words": {"ngrams": [1, 2]}, "chars": {"tokens": "char_wb", "ngrams": [2, 3], "min_df": 2}}
GRID = [{"view": ["words", "chars"], "C": [0.3, 3], "contrast": 0.5}, {"kind": ["nbsvm", "multinomial_nb"]}]


def made_rows(count=120, classes=("cat", "dog"), seed=0, test_share=0.0, multilabel=False):
    """Each text mixes filler with words of its own labels."""
    random = np.random.default_rng(seed)
    rows = []
    for number in range(count):
        labels = (
            [name for name in classes if random.random() < 0.35] if multilabel else [classes[number % len(classes)]]
        )
        words = [f"w{word}" for word in random.integers(0, 80, 12)]
        words += [f"{name}{word}" for name in labels for word in random.integers(0, 6, 2)]
        split = None if not test_share else "test" if number >= count * (1 - test_share) else "train"
        text = " ".join(random.permutation(words))
        rows.append({"id": str(number), "text": text, "labels": labels, "split": split})
    return rows


def problem(classes):
    rows = made_rows(220, [f"class{chr(97 + number)}" for number in range(classes)])
    X = TfidfVectorizer(dtype=np.float32).fit_transform([row["text"] for row in rows])
    y = np.arange(len(rows)) % classes
    y[::9] = 0  # some wrong labels, so that the classes overlap
    return X, y


def counted(root, rows, about=None, extra=(), **settings):
    defaults = {"task": "classify", "corpus": "made", "views": VIEWS, "search": {"grid": GRID}}
    study = StoredStudy("made", SupervisedStudy(**defaults | settings), root)
    with atomic_folder(corpus_folder("made", root)) as folder:
        write_corpus(folder, rows, about or CorpusInfo(), extra)
    study.vectorize("quick")
    return study


def searched(study):
    study.search()
    return study


def trained(root, rows, about=None, extra=(), **settings):
    study = searched(counted(root, rows, about, extra, **settings))
    study.train()
    return study


def held_out(study):
    return HeldOut(study, study.search_result(), study.training_result())


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
