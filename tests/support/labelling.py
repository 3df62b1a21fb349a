"""Invented tickets to label, as a corpus in memory."""

import hashlib
import random

import pyarrow as pa

from wordlab.corpora.table import CorpusInfo, InMemoryCorpus
from wordlab.labelling.answers import Entry
from wordlab.labelling.session import Session
from wordlab.labelling.store import AnswerStore
from wordlab.labelling.vectors import pool_of
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy

TELLING = {
    "billing": ["billing", "invoice", "charge", "refund", "price", "receipt"],
    "delivery": ["delivery", "parcel", "courier", "late", "shipping", "address"],
    "login": ["login", "password", "locked", "account", "reset", "username"],
}
FILLER = [
    first + second
    for first in ("ba", "ke", "mi", "no", "ru", "so", "ta")
    for second in ("lam", "dor", "vin", "pes", "gul")
]
STUDY = {
    "task": "classify",
    "corpus": "tickets",
    "views": {"words": {"tokens": "unicode"}},
    "search": {"grid": [{"kind": "svm", "C": 0.1}]},
}


def tickets(count, seed=0):
    """Each text's class, by the text."""
    chance, found = random.Random(seed), {}
    while len(found) < count:
        name = chance.choice(list(TELLING))
        words = chance.sample(FILLER, 5) + chance.sample(TELLING[name], 2)
        found[" ".join(chance.sample(words, len(words)))] = name
    return found


def key(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def corpus_of(texts, labels=(), multilabel=False, test=()):
    """`labels` gives the file's own labels, by the text."""
    rows = []
    for number, text in enumerate(texts):
        names = dict(labels).get(text)
        split = "test" if text in test else None if names is not None else "score"
        rows.append({"id": str(number), "text": text, "labels": names, "split": split, "text_key": key(text)})
    about = CorpusInfo(private=True, classes=list(TELLING), multilabel=multilabel)
    return InMemoryCorpus.from_rows(rows, about, [pa.field("text_key", pa.string())])


def study_of(corpus, **settings):
    return Study.of("tickets", SupervisedStudy.model_validate(STUDY | settings), corpus)


def session_of(corpus, folder, **options):
    return Session(pool_of(study_of(corpus)), AnswerStore(folder / "tickets.jsonl"), **options)


def answer(session, corpus, truth, count, at_once=10):
    """Label so many rows as a person who knows the `truth` would, and return the questions."""
    asked = []
    while len(asked) < count:
        session.plan(at_once)
        if not (questions := session.questions(min(at_once, count - len(asked)))):
            break
        texts = corpus.texts(question.row for question in questions)
        session.record([label(text, truth[text], each.asked) for text, each in zip(texts, questions, strict=True)])
        asked += questions
    return asked


def label(text, names, asked="chosen"):
    return Entry(action="label", text=key(text), labels=(names,) if isinstance(names, str) else names, asked=asked)
